// A tile is one multiply-accumulate, by one warp or warpgroup. Every kind has
//
//   kShape, kThreads      its extent, and how many threads share it
//   Lhs, Rhs              readers of its operands; see fragment_reader.h
//   Sum, Sums, kSums      what one thread accumulates, read as sums[i]
//   SumCoord(thread, i)   where that lies in the tile
//   kSumRun               how many consecutive sums are neighbours in a row
//   kSumRows              how many rows take such runs in turn
//   Multiply(lhs, rhs, sums)
//
// and the members below, which only some need to replace.

#ifndef WEFT_MATMUL_TILE_TILE_H_
#define WEFT_MATMUL_TILE_TILE_H_

#include "weft/platform/language.h"

namespace weft {

struct TileDefaults {
  // Whether multiplies run on after Multiply returns, still reading the stage.
  static constexpr bool kIsAsynchronous = false;

  // Whether Multiply also takes the tile's place among the partition's.
  static constexpr bool kPromotes = false;
  static constexpr int kSumRows = 1;

  // What is done to an lhs fragment once, before it meets any rhs.
  template <class Reader>
  using Prepared = typename Reader::Fragment;
  template <class Fragment>
  static WEFT_DEVICE Fragment Prepare(const Fragment& lhs) {
    return lhs;
  }

  // Come before and after the multiplies of one stage.
  static WEFT_DEVICE void BeginStage() {}
  static WEFT_DEVICE void EndStage() {}
  // Waits for the multiplies of all stages but the newest kPending.
  template <int kPending>
  static WEFT_DEVICE void Retire() {}

  // Hand the sums to the multiplies, and take them back once those retired.
  template <class Sums>
  static WEFT_DEVICE void Open(Sums& /*sums*/) {}
  template <class Sums>
  static WEFT_DEVICE void Close(Sums& /*sums*/) {}

  // Whether a thread's closed sums are results, and no other's copies of them.
  static WEFT_DEVICE bool HoldsResults(int /*thread*/) { return true; }
};

// A thread's sums in matrix tiles form a grid. Returns which of its rows and
// columns hold sum `i` of the tile at `place` in the partition.
template <class Tile>
WEFT_DEVICE constexpr Coord HeldPlaceOf(Coord place, int i) {
  const int run = i / Tile::kSumRun;
  return {place.row * Tile::kSumRows + run % Tile::kSumRows,
          place.col * Tile::kSums / Tile::kSumRows +
              run / Tile::kSumRows * Tile::kSumRun + i % Tile::kSumRun};
}

}  // namespace weft

#endif  // WEFT_MATMUL_TILE_TILE_H_
