// Views say where a tensor's elements are in device memory. The last two axes
// are rows and columns, and those before them are batch axes.

#ifndef WEFT_MATMUL_VIEW_H_
#define WEFT_MATMUL_VIEW_H_

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <type_traits>

#include "weft/matmul/global/packing.h"
#include "weft/platform/numeric.h"

namespace weft {

inline constexpr int kMaxRank = 8;

// One integer for each axis, copied from braces or from any container or span.
// A rank above kMaxRank is remembered, so that a call can report it.
class Extents {
 public:
  Extents() = default;
  template <std::integral... Integers>
  Extents(Integers... values) {
    (Append(static_cast<int64_t>(values)), ...);
  }
  template <class Range>
    requires requires(const Range& range) { std::begin(range); }
  Extents(const Range& values) {
    for (const std::integral auto value : values) {
      Append(static_cast<int64_t>(value));
    }
  }

  void Append(int64_t value) {
    if (rank_ < kMaxRank) values_[rank_] = value;
    ++rank_;
  }

  int rank() const { return rank_; }
  int64_t& operator[](int axis) { return values_[axis]; }
  int64_t operator[](int axis) const { return values_[axis]; }
  const int64_t* begin() const { return values_; }
  const int64_t* end() const { return values_ + Min(rank_, kMaxRank); }

  friend bool operator==(const Extents&, const Extents&) = default;

 private:
  int rank_ = 0;
  int64_t values_[kMaxRank] = {};
};

struct View {
  bool empty() const {
    for (const int64_t extent : shape) {
      if (extent == 0) return true;
    }
    return false;
  }
  // Axes as broadcasting sees them: 1 is the last, those past the first have
  // extent 1, and the stride of any axis of extent 1 is 0.
  int64_t ExtentFromEnd(int back) const {
    return back <= shape.rank() ? shape[shape.rank() - back] : 1;
  }
  int64_t StrideFromEnd(int back) const {
    return ExtentFromEnd(back) == 1 ? 0 : strides[shape.rank() - back];
  }

  DType dtype = DType::kF32;
  const void* data = nullptr;  // The element whose indices are all 0.
  Extents shape;
  Extents strides;  // In elements.
  // Set for packed weights, which read as a k x n matrix of `dtype`. Only their
  // batch axes have strides. See weights.h.
  Packing packing = {};
};

// A view that may be written. A pointer to const does not make one.
struct MutableView : View {
  void* mutable_data() const { return const_cast<void*>(data); }
};

inline View Strided(DType dtype, const void* data, const Extents& shape,
                    const Extents& strides) {
  return {dtype, data, shape, strides};
}
inline MutableView Strided(DType dtype, void* data, const Extents& shape,
                           const Extents& strides) {
  return {{dtype, data, shape, strides}};
}
inline MutableView Strided(DType dtype, std::nullptr_t, const Extents& shape,
                           const Extents& strides) {
  return {{dtype, nullptr, shape, strides}};
}

// The strides of a tensor with no gaps, whose matrices follow one another.
inline Extents DenseStrides(const Extents& shape, bool column_major = false) {
  const int rank = Min(shape.rank(), kMaxRank);
  Extents strides = shape;
  uint64_t stride = 1;  // Wraps for a shape that a call will refuse.
  for (int step = 0; step < rank; ++step) {
    const bool swapped = column_major && rank >= 2 && step < 2;
    const int axis = rank - 1 - (swapped ? 1 - step : step);
    strides[axis] = static_cast<int64_t>(stride);
    stride *= shape[axis];
  }
  return strides;
}

template <class T>
auto RowMajor(T* data, const Extents& shape) {
  return Strided(kDTypeOf<std::remove_const_t<T>>, data, shape,
                 DenseStrides(shape));
}

template <class T>
auto ColMajor(T* data, const Extents& shape) {
  return Strided(kDTypeOf<std::remove_const_t<T>>, data, shape,
                 DenseStrides(shape, /*column_major=*/true));
}

}  // namespace weft

#endif  // WEFT_MATMUL_VIEW_H_
