// The writer for any output. It turns each strip so that a lane holds part of
// one column: a warp's accesses are then neighbours whatever their alignment.
// For a gate it may hold part of a row instead. The loops are rolled, so the
// epilogue's code is there only once.

#ifndef WEFT_MATMUL_GLOBAL_ELEMENT_WRITER_H_
#define WEFT_MATMUL_GLOBAL_ELEMENT_WRITER_H_

#include "weft/matmul/global/strips.h"
#include "weft/matmul/stage/cursor.h"
#include "weft/matmul/stage/layout.h"
#include "weft/platform/language.h"
#include "weft/platform/shared_memory.h"

namespace weft {

template <class Arch, class Sum, int kCount, int kPitchBytes>
WEFT_DEVICE Array<Sum, kCount> LoadRun(SharedAddress first, bool along_row) {
  using Piece = Vector<Sum, Min<int>(kCount, 16 / sizeof(Sum))>;
  if (along_row) {
    Array<Piece, kCount / Piece::kSize> pieces;
    WEFT_UNROLL
    for (int i = 0; i < pieces.kSize; ++i) {
      pieces[i] = Arch::template LoadShared<Piece>(first + i * sizeof(Piece));
    }
    return BitCast<Array<Sum, kCount>>(pieces);
  }
  Array<Sum, kCount> run;
  WEFT_UNROLL
  for (int i = 0; i < kCount; ++i) {
    run[i] = Arch::template LoadShared<Sum>(first + i * kPitchBytes);
  }
  return run;
}

// The whole warp calls this. `write(at, sums)` receives an Array of sums that
// run from `at` in the block, and must check the edges of out itself.
template <class Arch, StageLayout kStrip, class Sums, class Write>
WEFT_DEVICE void WriteByElement(const Sums& sums, SharedAddress scratch,
                                Write write, bool along_rows = false) {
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
    const Coord origin = Cut::OriginOf(sums, strip);
    Arch::SyncWarp();
    WEFT_ROLLED
    for (unsigned index = lane; index < Cut::kRows * Cut::kCols / kHeight;
         index += Arch::kWarpSize) {
      const Coord at = along_rows
                           ? AddressMap::ToCoord(index * kHeight / Cut::kCols,
                                                 index * kHeight % Cut::kCols)
                           : AddressMap::ToCoord(index / Cut::kCols * kHeight,
                                                 index % Cut::kCols);
      write(origin + at,
            LoadRun<Arch, Sum, kHeight, Cut::kPitchBytes>(
                scratch + StageCursor<kStrip>::OffsetOf(at), along_rows));
    }
    Arch::SyncWarp();
  }
}

}  // namespace weft

#endif  // WEFT_MATMUL_GLOBAL_ELEMENT_WRITER_H_
