// The writer for any output. It turns each strip so that a lane holds part of
// one column: a warp's accesses are then neighbours whatever their alignment.
// Its loops are rolled, so the epilogue's code is there only once.

#ifndef WEFT_MATMUL_GLOBAL_ELEMENT_WRITER_H_
#define WEFT_MATMUL_GLOBAL_ELEMENT_WRITER_H_

#include "weft/matmul/global/strips.h"
#include "weft/matmul/stage/cursor.h"
#include "weft/matmul/stage/layout.h"
#include "weft/platform/language.h"
#include "weft/platform/shared_memory.h"

namespace weft {

// The whole warp calls this. `write(at, sums)` receives an Array of sums that
// run down from `at` in the block, and must check the edges of out itself.
template <class Arch, StageLayout kStrip, class Sums, class Write>
WEFT_DEVICE void WriteByElement(const Sums& sums, SharedAddress scratch,
                                Write write) {
  using Sum = typename Sums::Sum;
  using Cut = Strips<Arch, Sums, kStrip>;
  constexpr int kRun = Min<int>(Sums::kRun, 16 / sizeof(Sum));
  constexpr int kLanesDown = Arch::kWarpSize / Cut::kCols;
  constexpr int kHeight =
      Max(1, Min<int>(64 / sizeof(Sum), Cut::kRows / kLanesDown));
  const int lane = Cut::LaneOf(sums);

  WEFT_ROLLED
  for (int strip = 0; strip < Cut::kCount; ++strip) {
    // Registers cannot be indexed, so each strip has its own stores.
    WEFT_UNROLL
    for (int each = 0; each < Cut::kCount; ++each) {
      if (each != strip) continue;
      Cut::template Stage<kRun>(sums, each, scratch,
                                [&](int first) WEFT_INLINE {
                                  return sums.template RunAt<kRun>(first);
                                });
    }
    Arch::SyncWarp();
    WEFT_ROLLED
    for (Coord at = {lane / Cut::kCols * kHeight, lane % Cut::kCols};
         at.row < Cut::kRows; at.row += kLanesDown * kHeight) {
      const StageCursor<kStrip> cursor(at);
      Array<Sum, kHeight> column;
      WEFT_UNROLL
      for (int i = 0; i < kHeight; ++i) {
        column[i] = Arch::template LoadShared<Sum>(cursor.At(scratch, {i, 0}));
      }
      write(Cut::OriginOf(sums, strip) + at, column);
    }
    Arch::SyncWarp();
  }
}

}  // namespace weft

#endif  // WEFT_MATMUL_GLOBAL_ELEMENT_WRITER_H_
