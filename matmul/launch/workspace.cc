#include "weft/matmul/launch/workspace.h"

#include <cstdint>

#include "weft/matmul/global/view.h"
#include "weft/matmul/tile/promoted_tile.h"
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

Repacked::Repacked(const Product& product, Role input, Major along, Form form)
    : major(along),
      dtype(form == Form::kTerms ? DType::kBf16 : product.dtypes[input]) {
  const Lines source = LinesOf(product, input, major);
  length = product.packing.is_reordered ? product.packing.depth : source.length;
  if (form == Form::kTerms) length = kTerms * RoundUp(length, kTermDepth);
  const int64_t matrices = product.MatricesOf(input);
  pitch_bytes = form == Form::kTerms ? length * BytesOf(dtype)
                                     : PitchBytes(length * BytesOf(dtype));
  lines = source.count;
  bytes =
      static_cast<double>(pitch_bytes) * static_cast<double>(lines * matrices);
  access.form = form;
  access.contiguous = true;
  if (pitch_bytes >= kMaxDenseStrideBytes) return;
  access.vector_bytes = kWidestAccessBytes;
  access.line_stride_bytes = pitch_bytes;
  // Six batch axes hold at most three runs that do not broadcast.
  access.map_rank = 2 + Min(3, product.BatchOf(input).rank);
  access.mappable = Max(length, Max(lines, matrices)) <= kMaxMappedExtent &&
                    bytes < static_cast<double>(kTensorMapStrideLimit);
  AllowForHalvesAndGroups(product, input, major, access);
}

void UseRepacked(Product& product, Role input, const Repacked& copy) {
  const Major major = copy.major;
  product.dtypes[input] = copy.dtype;
  if (major == Major::kK) product.k.extent = copy.length;
  Axis& outer = product.rows(input);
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
