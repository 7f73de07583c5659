// A window for architectures whose loads check an offset against a range. Each
// vector's offset is worked out once, and lies outside the range if its row
// does not exist. A step moves only the range, which the whole warp shares, so
// the main loop has no branch and no per-lane arithmetic for its loads.

#ifndef WEFT_MATMUL_GLOBAL_RANGE_WINDOW_H_
#define WEFT_MATMUL_GLOBAL_RANGE_WINDOW_H_

#include <cstdint>

#include "weft/matmul/global/view.h"
#include "weft/matmul/global/window.h"
#include "weft/matmul/stage/layout.h"
#include "weft/matmul/tile/major.h"
#include "weft/platform/global_range.h"
#include "weft/platform/language.h"

namespace weft {

// The view is dense, and one step's slices span at most kMaxRangeBytes. Every
// word is wholly in the range or wholly outside, on any target's reading.
template <class Arch, class T, StageLayout kLayout>
class RangeWindow : public PointerWindow<Arch, T, kLayout, /*kDense=*/true> {
  using Base = PointerWindow<Arch, T, kLayout, true>;

 public:
  WEFT_DEVICE RangeWindow(const PointerView& view, BlockRows block)
      : Base(view, block),
        corner_(reinterpret_cast<const char*>(Base::AddressOf({}, true))),
        slice_bytes_(sizeof(T) * (kAlongK ? view.row_stride : view.col_stride)),
        rows_(Base::Clamp(view.rows - block.first_row, kLayout.extent.row)),
        half_(kAlongK ? view.half : 0) {}

  WEFT_DEVICE void MoveTo(Coord origin) {
    Base::MoveTo(origin);
    origin_ = origin;
  }
  WEFT_DEVICE void Advance() {
    Base::Advance();
    corner_ -= BytesTo({0, kLayout.extent.col});
  }

  // Read gives zeros for a vector of 8 bytes or more that does not exist.
  WEFT_DEVICE bool Reaches(Coord /*at*/) const { return true; }

  template <int kCount>
  WEFT_DEVICE Vector<T, kCount> Read(Coord at) const {
    if constexpr (kCount * sizeof(T) < 8) {
      return Base::template Read<kCount>(at);
    } else {
      return Arch::template LoadRange<Vector<T, kCount>>(Range(), OffsetOf(at));
    }
  }

  WEFT_DEVICE GlobalRange Range() const {
    return {corner_, Base::IsSpent() ? 0 : kMaxRangeBytes};
  }
  WEFT_DEVICE uint32_t OffsetOf(Coord at, bool exists = true) const {
    return exists && origin_.row + at.row < rows_ ? BytesTo(origin_ + at)
                                                  : kMaxRangeBytes;
  }

 private:
  static constexpr Major kMajor = kLayout.major;
  static constexpr bool kAlongK = kMajor == Major::kK;

  WEFT_DEVICE uint32_t BytesTo(Coord at) const {
    const Coord oriented = Oriented(kMajor, at);
    return Unpaired(oriented.row, half_) * slice_bytes_ +
           oriented.col * sizeof(T);
  }

  const char* corner_;
  uint32_t slice_bytes_;
  int rows_;
  int half_;
  Coord origin_;
};

}  // namespace weft

#endif  // WEFT_MATMUL_GLOBAL_RANGE_WINDOW_H_
