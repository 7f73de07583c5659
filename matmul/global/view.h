// Batches of matrices in global memory, as kernels receive them.

#ifndef WEFT_MATMUL_GLOBAL_VIEW_H_
#define WEFT_MATMUL_GLOBAL_VIEW_H_

#include <cstdint>

#include "weft/matmul/global/divisor.h"
#include "weft/matmul/global/pairing.h"
#include "weft/matmul/tile/major.h"
#include "weft/platform/language.h"
#include "weft/platform/numeric.h"
#include "weft/platform/tensor_map.h"

namespace weft {

inline constexpr int kMaxBatchAxes = 6;
// The row or column stride of an operand that is read by vectors is below this.
inline constexpr int64_t kMaxDenseStrideBytes = int64_t{1} << 31;

// Turns out's flat batch index into an operand's place.
struct BatchLayout {
  struct Axis {
    Divisor extent;      // Out's.
    int64_t stride = 0;  // In elements; 0 where the operand broadcasts.
  };

  // First, so that a kernel with no batch reads one line of its arguments.
  int rank = 0;
  // Innermost first. Outer axes on which the operand broadcasts are left out.
  Array<Axis, kMaxBatchAxes> axes = {};

  WEFT_HOST_DEVICE int64_t OffsetOf(int64_t batch) const {
    int64_t offset = 0;
    ForEachDigit(batch, [&](int64_t digit, int64_t stride)
                            WEFT_INLINE { offset += digit * stride; });
    return offset;
  }

  // The coordinates on a tensor map's three batch axes, which are the axes that
  // do not broadcast, in order, and then axes of extent 1.
  WEFT_HOST_DEVICE Array<int32_t, 3> MapCoordOf(int64_t batch) const {
    Array<int32_t, 3> at = {};
    int axis = 0;
    ForEachDigit(batch, [&](int64_t digit, int64_t stride) WEFT_INLINE {
      if (stride == 0) return;
      const auto value = static_cast<int32_t>(digit);
      at = {axis == 0 ? value : at[0], axis == 1 ? value : at[1],
            axis == 2 ? value : at[2]};
      ++axis;
    });
    return at;
  }

 private:
  template <class Visitor>
  WEFT_HOST_DEVICE void ForEachDigit(int64_t batch, Visitor visit) const {
    WEFT_ROLLED
    for (int i = 0; i < rank; ++i) {
      const auto [rest, digit] = axes[i].extent.Divide(batch);
      visit(digit, axes[i].stride);
      batch = rest;
    }
  }
};

struct PointerView {
  void* data = nullptr;  // Null for an acc or bias that is absent.
  DType dtype = DType::kF32;
  int64_t rows = 0;
  int64_t cols = 0;
  int64_t row_stride = 0;  // In elements.
  int64_t col_stride = 0;
  BatchLayout batch;
  // No two blocks need the same elements, so they may be the first to leave L2.
  bool is_read_once = false;
  // For a shifted copy: the offsets of the lowest element, and of one past the
  // highest.
  int64_t span_begin = 0;
  int64_t span_end = 0;
  // If not 0, an input's rows alternate between its first `half` and the rest.
  int half = 0;

  WEFT_HOST_DEVICE int64_t OffsetOf(int64_t row, int64_t col) const {
    return row * row_stride + col * col_stride;
  }
  // Within a line, and from one to the next. Lines are rows for Major::kK.
  WEFT_HOST_DEVICE int64_t StrideAlong(Major lines) const {
    return lines == Major::kK ? col_stride : row_stride;
  }
  WEFT_HOST_DEVICE int64_t StrideAcross(Major lines) const {
    return lines == Major::kK ? row_stride : col_stride;
  }
};

// A view with a rank-5 map of the same memory. The map's axes are the major
// one, the other, and those of BatchLayout::MapCoordOf. Its box is Spec::BoxOf
// or Spec::PackedStrip, with the swizzle of that stage or strip. Where rows
// alternate, an axis of extent 2 for the halves comes second.
struct MappedView {
  const PointerView& view;
  const TensorMap& map;
};

}  // namespace weft

#endif  // WEFT_MATMUL_GLOBAL_VIEW_H_
