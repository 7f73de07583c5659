// The order of blocks in a grouped product. Each thread works it out from the
// offsets in device memory, so one launch serves any routing.

#ifndef WEFT_MATMUL_GLOBAL_GROUP_WALK_H_
#define WEFT_MATMUL_GLOBAL_GROUP_WALK_H_

#include <cstdint>

#include "weft/matmul/global/arguments.h"
#include "weft/matmul/global/block_order.h"
#include "weft/platform/language.h"

namespace weft {

struct Range {
  int begin = 0;
  int end = 0;
};

// A place is one cluster's part of out. They are numbered without gaps, group
// by group, so that blocks that take them in turn stay equally busy.
template <class Arch, int kPlaceRows, int kPlaceCols>
class GroupWalk {
 public:
  WEFT_DEVICE explicit GroupWalk(const GroupArguments& groups)
      : groups_(groups) {}

  // Finds the place of number `index`, whose row and column count elements, and
  // its group's range. Returns false if it lies past the last group. Numbers
  // count from the group last found, so this lowers `index` as it goes.
  WEFT_DEVICE bool Find(int64_t& index, Place& place, Range& range) {
    while (PassOver<kLoadsInFlight>(index)) {
    }
    while (PassOver<1>(index)) {
    }
    if (group_ == groups_.count) return false;
    range = RangeOf(group_, end_);
    // Bands of rows, each walked down first, so that a wave shares both inputs.
    const Coord extent = PlacesOf(range);
    const unsigned band_places = kBandRows * static_cast<unsigned>(extent.col);
    const int first_row =
        extent.row <= kBandRows
            ? 0
            : static_cast<unsigned>(index) / band_places * kBandRows;
    const unsigned rest = index - first_row * extent.col;
    const unsigned rows = Min(kBandRows, extent.row - first_row);
    place = {group_, int64_t{first_row + rest % rows} * kPlaceRows,
             int64_t{rest / rows} * kPlaceCols};
    if (groups_.along == Along::kRows) place.row += range.begin;
    if (groups_.along == Along::kCols) place.col += range.begin;
    return true;
  }

 private:
  static constexpr int kLoadsInFlight = 8;
  static constexpr int kBandRows = 16;

  // Whatever the offsets hold, ranges lie within the axis and never overlap.
  WEFT_DEVICE Range RangeOf(int group, int earliest) const {
    const int32_t* at = groups_.offsets + group * groups_.stride;
    const int begin = Max(earliest, Min(Arch::LoadGlobal(at), groups_.extent));
    return {begin, Max(begin, Min(Arch::LoadGlobal(at + groups_.to_end),
                                  groups_.extent))};
  }

  WEFT_DEVICE Coord PlacesOf(Range range) const {
    const unsigned length = range.end - range.begin;
    Coord places = groups_.places;
    if (groups_.along == Along::kRows) places.row = CeilDiv(length, kPlaceRows);
    if (groups_.along == Along::kCols) places.col = CeilDiv(length, kPlaceCols);
    return places;
  }

  // Leaves the next kCount groups behind, if the place lies past them all.
  template <int kCount>
  WEFT_DEVICE bool PassOver(int64_t& index) {
    if (groups_.count - group_ < kCount) return false;
    int end = end_;
    int place = static_cast<int>(index);
    WEFT_UNROLL
    for (int i = 0; i < kCount; ++i) {
      const Range range = RangeOf(group_ + i, end);
      const Coord extent = PlacesOf(range);
      place -= extent.row * extent.col;
      end = range.end;
    }
    if (place < 0) return false;
    group_ += kCount;
    end_ = end;
    index = place;
    return true;
  }

  const GroupArguments& groups_;

  int group_ = 0;  // Those before it have been left behind.
  int end_ = 0;    // Of the last of them.
};

}  // namespace weft

#endif  // WEFT_MATMUL_GLOBAL_GROUP_WALK_H_
