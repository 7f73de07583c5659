// A warp's sums, cut into strips of one shape that go through its scratch.

#ifndef WEFT_MATMUL_GLOBAL_STRIPS_H_
#define WEFT_MATMUL_GLOBAL_STRIPS_H_

#include "weft/matmul/stage/cursor.h"
#include "weft/matmul/stage/layout.h"
#include "weft/platform/language.h"

namespace weft {

// A thread's sums in a strip are consecutive, and lie alike in every strip.
// With Major::kMn, `kStrip` holds one transposed.
template <class Arch, class Sums, StageLayout kStrip, Major kMajor = Major::kK>
struct Strips {
  static constexpr int kRows = Oriented(kMajor, kStrip.extent).row;
  static constexpr int kCols = Oriented(kMajor, kStrip.extent).col;
  static constexpr int kPitchBytes = kStrip.PitchBytes();
  static constexpr int kCount = Sums::kTileRows * Sums::kColumns / kCols;
  static constexpr int kSums = Sums::kCount / kCount;

  static WEFT_DEVICE int LaneOf(const Sums& sums) {
    return sums.thread() & (Arch::kWarpSize - 1);
  }

  // The strip's first element, within the block.
  static WEFT_DEVICE Coord OriginOf(const Sums& sums, int strip) {
    return sums.CoordOf(strip * kSums, sums.thread() - LaneOf(sums));
  }

  // Stores the strip at `to` in runs, after `convert(first sum's index)` has
  // made a Vector of each.
  template <int kRun, class Converter>
  static WEFT_DEVICE void Stage(const Sums& sums, int strip, SharedAddress to,
                                Converter convert) {
    if (!sums.HoldsResults()) return;
    const StageCursor<kStrip> cursor(Sums::OffsetOf(LaneOf(sums), 0));
    WEFT_UNROLL
    for (int i = 0; i < kSums; i += kRun) {
      Arch::StoreShared(cursor.At(to, Sums::OffsetOf(0, i)),
                        convert(strip * kSums + i));
    }
  }
};

}  // namespace weft

#endif  // WEFT_MATMUL_GLOBAL_STRIPS_H_
