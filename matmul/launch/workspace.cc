#include "weft/matmul/launch/workspace.h"

#include <cstdint>

#include "weft/matmul/global/view.h"
#include "weft/runtime/rules.h"

namespace weft::launch {
namespace {

// Long lines start on a cache line, where that costs little padding.
int64_t PitchBytes(int64_t line_bytes) {
  constexpr int kCacheLineBytes = 128;
  return line_bytes >= 8 * kCacheLineBytes
             ? RoundUp(line_bytes, kCacheLineBytes)
             : RoundUp(line_bytes, kWidestAccessBytes);
}

}  // namespace

Repacked::Repacked(const Product& product, Role input, Major major) {
  const Lines source = LinesOf(product, input, major);
  const int64_t matrices = product.MatricesOf(input);
  pitch_bytes = PitchBytes(source.length * BytesOf(product.dtypes[input]));
  lines = source.count;
  bytes =
      static_cast<double>(pitch_bytes) * static_cast<double>(lines * matrices);
  access.contiguous = true;
  if (pitch_bytes >= kMaxDenseStrideBytes) return;
  access.vector_bytes = kWidestAccessBytes;
  access.line_stride_bytes = pitch_bytes;
  // Six batch axes hold at most three runs that do not broadcast.
  access.mappable =
      Max(source.length, Max(lines, matrices)) <= kMaxMappedExtent &&
      bytes < static_cast<double>(kTensorMapStrideLimit);
}

void UseRepacked(Product& product, Role input, Major major) {
  const Repacked copy(product, input, major);
  Axis& outer = input == kLhs ? product.m : product.n;
  int64_t stride = copy.pitch_bytes / BytesOf(product.dtypes[input]);
  (major == Major::kK ? product.k : outer).strides[input] = 1;
  (major == Major::kK ? outer : product.k).strides[input] = stride;
  stride *= copy.lines;
  for (int index = 0; index < product.batch_rank; ++index) {
    Axis& axis = product.batch[index];
    if (axis.strides[input] == 0) continue;
    axis.strides[input] = stride;
    stride *= axis.extent;
  }
}

}  // namespace weft::launch
