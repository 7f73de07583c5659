#include "weft/matmul/launch/access.h"

#include <cstdint>

#include "weft/matmul/global/view.h"
#include "weft/platform/tensor_map.h"
#include "weft/runtime/rules.h"

namespace weft::launch {
namespace {

int LargestPowerOfTwoIn(uint64_t bits) {
  bits |= kWidestAccessBytes;
  return static_cast<int>(bits & -bits);
}

bool FitsMap(int64_t extent, int64_t stride_bytes) {
  return extent <= kMaxMappedExtent && stride_bytes > 0 &&
         stride_bytes < kTensorMapStrideLimit;
}

}  // namespace

Lines LinesOf(const Product& product, Role role, Major major) {
  const bool by_row = major == Major::kK;
  const Axis& along = by_row ? product.cols(role) : product.rows(role);
  const Axis& across = by_row ? product.rows(role) : product.cols(role);
  return {.length = along.extent,
          .count = across.extent,
          .element_stride = along.extent == 1 ? 1 : along.strides[role],
          .line_stride = across.extent == 1
                             ? RoundUp(along.extent, kWidestAccessBytes)
                             : across.strides[role]};
}

int AlignmentOf(const void* address) {
  return LargestPowerOfTwoIn(reinterpret_cast<uintptr_t>(address));
}

Access AccessOf(const Product& product, Role role, Major major,
                const void* address) {
  const Lines lines = LinesOf(product, role, major);
  if (!product.used[role] || lines.element_stride != 1) return {};
  const int element_bytes = BytesOf(product.dtypes[role]);
  if (lines.line_stride <= 0 ||
      lines.line_stride >= kMaxDenseStrideBytes / element_bytes) {
    return {.contiguous = true};
  }
  // The driver's manual does not promise maps whose lines overlap.
  bool fits_map = lines.length <= Min(kMaxMappedExtent, lines.line_stride) &&
                  FitsMap(lines.count, lines.line_stride * element_bytes);
  uint64_t bits = AlignmentOf(address) | (lines.line_stride * element_bytes);
  int map_rank = 2;
  const OperandBatch batch = product.BatchOf(role);
  for (int axis = 0; axis < batch.rank; ++axis) {
    const int64_t stride_bytes = batch.strides[axis] * element_bytes;
    if (stride_bytes == 0) continue;
    bits |= stride_bytes;
    fits_map = fits_map && FitsMap(batch.extents[axis], stride_bytes) &&
               ++map_rank <= kMaxTensorMapRank;
  }
  const int vector_bytes = LargestPowerOfTwoIn(bits);
  return {.contiguous = true,
          .vector_bytes = vector_bytes,
          .line_stride_bytes = lines.line_stride * element_bytes,
          .mappable = fits_map && vector_bytes >= kTensorMapAlignment};
}

void AllowForAnyBatch(const View& view, Access& access) {
  int map_rank = 2;
  for (int axis = 0; axis < view.shape.rank() - 2; ++axis) {
    const int64_t stride_bytes =
        view.strides[axis] % (INT64_MAX / 8) * BytesOf(view.dtype);
    if (stride_bytes == 0) continue;
    access.vector_bytes =
        Min(access.vector_bytes, LargestPowerOfTwoIn(stride_bytes));
    access.mappable =
        access.mappable && access.vector_bytes >= kTensorMapAlignment &&
        FitsMap(1, stride_bytes) && ++map_rank <= kMaxTensorMapRank;
  }
}

// A tensor-map store clips a line only at a multiple of 16 bytes.
bool IsPackable(const Product& product, const Access& out, bool mapped) {
  const DType dtype = product.dtypes[kOut];
  return dtype == product.dtypes[kLhs] && BytesOf(dtype) == 2 &&
         out.vector_bytes == kWidestAccessBytes &&
         product.n.extent * 2 % kWidestAccessBytes == 0 &&
         (out.mappable || !mapped);
}

Accesses::Accesses(const Product& product, const Addresses& addresses)
    : out(AccessOf(product, kOut, Major::kK, addresses[kOut])) {
  for (const Role role : {kLhs, kRhs}) {
    inputs[role] = {AccessOf(product, role, Major::kK, addresses[role]),
                    AccessOf(product, role, Major::kMn, addresses[role])};
  }
}

}  // namespace weft::launch
