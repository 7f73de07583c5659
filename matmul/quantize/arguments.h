// What a launch passes to the kernels that quantize, and how they share work.
//
// A team of threads takes one tile, which lies under one scale. Each thread
// holds a few pieces of it in registers, from the load until the scale is
// known.

#ifndef WEFT_MATMUL_QUANTIZE_ARGUMENTS_H_
#define WEFT_MATMUL_QUANTIZE_ARGUMENTS_H_

#include <cstdint>

#include "weft/matmul/global/divisor.h"
#include "weft/matmul/global/view.h"
#include "weft/platform/language.h"

namespace weft::quantize {

// A piece is this many neighbours along k.
inline constexpr int kPieceElements = 8;

struct KernelShape {
  constexpr int elements() const { return threads * pieces * kPieceElements; }

  const char* name;
  int threads;
  int pieces;  // Of each thread.
  int resident_blocks;
};

// Both take any grid.
inline constexpr KernelShape kNarrow = {"quantize_narrow", 256, 4, 3};
inline constexpr KernelShape kWide = {"quantize_wide", 512, 8, 1};

struct Arguments {
  PointerView in;
  PointerView out;
  PointerView scales;
  // Whether every piece is whole, contiguous and aligned.
  bool loads_vectors = false;
  bool stores_vectors = false;
  bool scales_are_given = false;
  // An element's row and column, shifted right by these, are its scale's.
  Coord scale_shift;

  // Tiles are numbered along k, then m, then the batch.
  int64_t tiles = 0;
  Divisor tiles_across;
  Divisor tiles_down;
  Coord tile_shift;  // From a tile's place to that of its first element.

  // A team has 2^team_shift threads, in rows of 2^team_row_shift.
  int team_shift = 0;
  int team_row_shift = 0;
  Coord step;           // From one of a thread's pieces to its next.
  int64_t in_step = 0;  // The same, in elements.
  int64_t out_step = 0;
  // How many times the team must fill its registers to see the whole tile.
  int64_t rounds = 1;
};

}  // namespace weft::quantize

#endif  // WEFT_MATMUL_QUANTIZE_ARGUMENTS_H_
