// A window is the part of an operand that a block loads next, seen from one
// thread. Jobs reach global memory only through these members, so a type that
// has them can gather rows or change values on their way in.
//
// A window moves from the last step to the first. Only the last can be ragged
// in k, so the first fill takes care of that and the main loop never has to.

#ifndef WEFT_MATMUL_GLOBAL_WINDOW_H_
#define WEFT_MATMUL_GLOBAL_WINDOW_H_

#include <cstdint>
#include <type_traits>

#include "weft/matmul/global/view.h"
#include "weft/matmul/stage/layout.h"
#include "weft/matmul/tile/major.h"
#include "weft/platform/language.h"

namespace weft {

// The rows of an operand that one block multiplies, and for how many steps.
struct BlockRows {
  int64_t batch = 0;
  int64_t first_row = 0;
  int steps = 0;
  int first_step = 0;
  // Steps count from the start of this part of k, and read nothing past it.
  int64_t first_k = 0;
  int64_t end_k = INT64_MAX;
};

// With kDense, the view has stride 1 along the layout's major axis, and its
// other stride is below kMaxDenseStrideBytes.
template <class Arch, class T, StageLayout kLayout, bool kDense>
class PointerWindow {
 public:
  WEFT_DEVICE PointerWindow(const PointerView& view, BlockRows block)
      : start_(static_cast<const T*>(view.data)),
        span_(start_ + view.span_begin),
        span_bytes_((view.span_end - view.span_begin) * int64_t{sizeof(T)}),
        row_bytes_(Bytes(kDense && !kAlongK ? 1 : view.row_stride)),
        k_bytes_(Bytes(kDense && kAlongK ? 1 : view.col_stride)),
        half_(kAlongK || !kDense ? view.half : 0),
        steps_left_(block.steps) {
    const int64_t first_k =
        block.first_k + int64_t{block.first_step + block.steps - 1} * kDepth;
    const int rows = Clamp(view.rows - block.first_row, kRows);
    at_ = Shift(
        start_ + view.batch.OffsetOf(block.batch),
        Unpaired(block.first_row, half_) * row_bytes_ + first_k * k_bytes_);
    last_row_ = rows - 1;
    left_ = {block.steps > 0 ? rows : 0,
             Clamp(Min(view.cols, block.end_k) - first_k, kDepth)};
  }

  // Makes `origin` the point from which every `at` below is measured.
  WEFT_DEVICE void MoveTo(Coord origin) {
    at_ = Locate(origin);
    is_odd_ ^= origin.row & 1;
    last_row_ -= origin.row;
    left_ = {left_.row - origin.row, left_.col - origin.col};
  }

  // Goes to the next step. Past the final one the window is empty, and all its
  // addresses are the operand's first.
  WEFT_DEVICE void Advance() {
    const bool remains = --steps_left_ > 0;
    at_ = remains ? Shift(at_, -int64_t{kDepth} * k_bytes_) : start_;
    row_bytes_ = remains ? row_bytes_ : 0;
    k_bytes_ = remains ? k_bytes_ : 0;
    left_ = {remains ? left_.row : 0, kDepth};
  }
  WEFT_DEVICE bool IsSpent() const { return steps_left_ <= 0; }

  // How many of the `count` elements from `at` along the major axis exist.
  WEFT_DEVICE int Count(Coord at, int count) const {
    const Coord left = {left_.row - at.row, left_.col - at.col};
    const int across = kAlongK ? left.row : left.col;
    return across > 0 ? Max(0, Min(count, kAlongK ? left.col : left.row)) : 0;
  }
  // After the first fill this cheaper test will do. A vector that passes it may
  // end in the gap after a slice: inside the operand's span, and multiplied
  // only into sums that are never written.
  WEFT_DEVICE bool Reaches(Coord at) const { return at.row < left_.row; }

  template <int kCount>
  WEFT_DEVICE Vector<T, kCount> Read(Coord at) const {
    return Arch::LoadGlobal(
        reinterpret_cast<const Vector<T, kCount>*>(Locate(at)));
  }

  // Whether `count` elements from `first` all lie within the operand's span.
  WEFT_DEVICE bool Spans(const T* first, int count) const {
    const auto offset =
        static_cast<int64_t>(reinterpret_cast<uintptr_t>(first) -
                             reinterpret_cast<uintptr_t>(span_));
    return offset >= 0 && offset <= span_bytes_ - count * int64_t{sizeof(T)};
  }

  // Whether the span holds all that is left of this step from the origin on,
  // and `bytes` more on either side.
  WEFT_DEVICE bool HasMargin(int bytes) const {
    return Spans(Shift(Locate({Min(0, last_row_), 0}), -bytes), 1) &&
           Spans(Shift(Locate({last_row_, kDepth}), bytes), 1);
  }

  // For copies that bypass registers, which need a valid address even for a
  // vector that does not exist. The second is cheaper, after the first fill.
  WEFT_DEVICE const T* AddressOf(Coord at, bool exists) const {
    return exists ? Locate(at) : start_;
  }
  WEFT_DEVICE const T* NearestAddress(Coord at, int count) const {
    const int last_row = last_row_ & -(kAlongK ? 1 : count);
    return Locate({Min(at.row, last_row), at.col});
  }

 protected:
  static WEFT_DEVICE int Clamp(int64_t left, int most) {
    return static_cast<int>(Max<int64_t>(0, Min<int64_t>(left, most)));
  }

 private:
  // With 32 bits, an address is one multiply-add away.
  using Stride = std::conditional_t<kDense, int32_t, int64_t>;
  static constexpr bool kAlongK = kLayout.major == Major::kK;
  static constexpr int kRows = kLayout.extent.row;
  static constexpr int kDepth = kLayout.extent.col;

  static WEFT_DEVICE Stride Bytes(int64_t elements) {
    return static_cast<Stride>(elements * int64_t{sizeof(T)});
  }
  static WEFT_DEVICE const T* Shift(const T* pointer, int64_t bytes) {
    return reinterpret_cast<const T*>(reinterpret_cast<const char*>(pointer) +
                                      bytes);
  }
  WEFT_DEVICE const T* Locate(Coord at) const {
    const int rows =
        Unpaired(at.row + is_odd_, half_) - Unpaired(is_odd_, half_);
    return Shift(at_, int64_t{rows} * row_bytes_ + int64_t{at.col} * k_bytes_);
  }

  const T* start_;
  const T* span_;
  int64_t span_bytes_;
  const T* at_;
  Stride row_bytes_;
  Stride k_bytes_;
  int half_;
  int is_odd_ = 0;  // The origin's row.
  int last_row_;
  Coord left_;
  int steps_left_;
};

}  // namespace weft

#endif  // WEFT_MATMUL_GLOBAL_WINDOW_H_
