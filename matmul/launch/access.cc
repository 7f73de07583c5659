#include "weft/matmul/launch/access.h"

#include <cstdint>

#include "weft/matmul/global/blueprint.h"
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

// Whether the packed writer makes out's type from such inputs.
bool PacksOut(const Product& product) {
  const DType input = product.dtypes[kLhs];
  const DType out = product.dtypes[kOut];
  return BytesOf(out) == 2 && (out == input || BytesOf(input) == 1);
}

// Whether every two neighbouring sums find their acc in one aligned word.
bool IsInPairs(const Product& product, const void* acc) {
  int64_t elements = product.m.strides[kAcc] | product.n.extent;
  const OperandBatch batch = product.BatchOf(kAcc);
  for (int axis = 0; axis < batch.rank; ++axis) elements |= batch.strides[axis];
  return product.dtypes[kAcc] == product.dtypes[kOut] &&
         product.n.strides[kAcc] == 1 && product.Half() == 0 &&
         product.GroupedAlong() != Along::kCols && elements % 2 == 0 &&
         AlignmentOf(acc) >= 4;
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
    fits_map = fits_map && FitsMap(batch.extents[axis], stride_bytes);
    ++map_rank;
  }
  const int vector_bytes = LargestPowerOfTwoIn(bits);
  return {.contiguous = true,
          .vector_bytes = vector_bytes,
          .line_stride_bytes = lines.line_stride * element_bytes,
          .mappable = fits_map && vector_bytes >= kTensorMapAlignment &&
                      map_rank <= kMaxTensorMapRank,
          .map_rank = map_rank};
}

void AllowForHalvesAndGroups(const Product& product, Role input, Major major,
                             Access& access) {
  if (const int half = product.HalfOf(input); half != 0) {
    access.is_paired = true;
    access.half_bytes = half * access.line_stride_bytes;
    // The halves take one of a map's axes.
    access.mappable = access.mappable && FitsMap(half, access.half_bytes) &&
                      ++access.map_rank <= kMaxTensorMapRank;
  }
  // A group may start at any element, and a map cannot end k where it ends.
  const Along grouped = product.GroupedAlong();
  const bool cuts_lines =
      grouped == (major == Major::kK ? Along::kDepth : Product::RowsOf(input));
  if (cuts_lines) {
    access.vector_bytes =
        Min(access.vector_bytes, BytesOf(product.dtypes[input]));
  }
  if (cuts_lines || grouped == Along::kDepth) access.mappable = false;
}

void AllowForAnyBatch(const View& view, Access& access) {
  int map_rank = access.is_paired ? 3 : 2;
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

Finish FinishOf(const Product& product, Major lines, Activation activation,
                const void* acc) {
  const Axis& across = lines == Major::kK ? product.m : product.n;
  if (!PacksOut(product) || across.strides[kBias] != 0 ||
      LinesOf(product, kOut, lines).element_stride != 1) {
    return Finish::kByElement;
  }
  if (activation == Activation::kNone && product.gate == Gate::kNone &&
      !product.used[kAcc]) {
    return Finish::kPlain;
  }
  return product.GatedAlong() != Along::kRows &&
                 (!product.used[kAcc] || IsInPairs(product, acc))
             ? Finish::kFused
             : Finish::kByElement;
}

// A tensor-map store clips a line only at a multiple of 16 bytes.
bool IsPackable(const Product& product, Major lines, const Access& out,
                bool mapped) {
  const Role along = lines == Major::kK ? kRhs : kLhs;
  const int64_t line_bytes =
      product.rows(along).extent * (product.gate == Gate::kNone ? 2 : 1);
  return PacksOut(product) &&
         product.GroupedAlong() != Product::RowsOf(along) &&
         out.vector_bytes == kWidestAccessBytes &&
         line_bytes % kWidestAccessBytes == 0 && (out.mappable || !mapped);
}

Accesses::Accesses(const Product& product, const Addresses& addresses)
    : out(AccessOf(product, kOut, Major::kK, addresses[kOut])) {
  for (const Role role : {kLhs, kRhs}) {
    for (const Major major : {Major::kK, Major::kMn}) {
      Access& access = inputs[role][static_cast<int>(major)];
      access = AccessOf(product, role, major, addresses[role]);
      AllowForHalvesAndGroups(product, role, major, access);
      if (product.is_packed() && role == product.weights()) {
        access = {.form = Form::kSlabs, .contiguous = true};
      } else if (product.packing.is_reordered) {
        access.form = Form::kUnordered;
      }
    }
  }
}

}  // namespace weft::launch
