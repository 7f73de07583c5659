#include "weft/matmul/quantize/tiling.h"

#include <bit>
#include <cstdint>

namespace weft::quantize {
namespace {

// Fewer would store less than a 32-byte sector together.
constexpr int kFewestThreads = 4;

// Rounds up. Of kAll it is 63, which shifts any index to 0.
int Log2(int64_t value) {
  return static_cast<int>(std::bit_width(static_cast<uint64_t>(value - 1)));
}

// `view` on the batch axes of `in`.
PointerView Bind(const View& view, const View& in) {
  PointerView bound = {.data = const_cast<void*>(view.data),
                       .dtype = view.dtype,
                       .rows = view.ExtentFromEnd(2),
                       .cols = view.ExtentFromEnd(1),
                       .row_stride = view.StrideFromEnd(2),
                       .col_stride = view.StrideFromEnd(1)};
  for (int back = 3; back <= in.shape.rank(); ++back) {
    if (in.ExtentFromEnd(back) == 1) continue;
    bound.batch.axes[bound.batch.rank++] = {Divisor(in.ExtentFromEnd(back)),
                                            view.StrideFromEnd(back)};
  }
  return bound;
}

bool HasWholePieces(const View& view) {
  const int bytes = BytesOf(view.dtype);
  uint64_t starts = reinterpret_cast<uintptr_t>(view.data);
  for (int back = 2; back <= view.shape.rank(); ++back) {
    starts |= view.StrideFromEnd(back) * bytes;
  }
  return view.StrideFromEnd(1) == 1 &&
         view.ExtentFromEnd(1) % kPieceElements == 0 &&
         starts % Min(16, kPieceElements * bytes) == 0;
}

// A tile of one row takes `rounds`, and a square one fits its team exactly.
void FormTeams(Scale::Block tile, const KernelShape& kernel,
               Arguments& arguments) {
  const int64_t pieces = tile.rows * CeilDiv(tile.cols, kPieceElements);
  arguments.team_shift = Log2(Min<int64_t>(
      kernel.threads,
      Max<int64_t>(kFewestThreads, CeilDiv(pieces, kernel.pieces))));
  const int threads = 1 << arguments.team_shift;
  arguments.rounds = CeilDiv(pieces, threads * kernel.pieces);
  if (tile.rows == 1) {
    arguments.team_row_shift = arguments.team_shift;
    arguments.step = {0, threads * kPieceElements};
  } else {
    arguments.team_row_shift = Log2(tile.cols / kPieceElements);
    arguments.step = {threads >> arguments.team_row_shift, 0};
  }
  // A step longer than the matrix is never taken, and might overflow.
  const int64_t rows = Min<int64_t>(arguments.step.row, arguments.in.rows);
  const int64_t cols = Min<int64_t>(arguments.step.col, arguments.in.cols);
  arguments.in_step = arguments.in.OffsetOf(rows, cols);
  arguments.out_step = arguments.out.OffsetOf(rows, cols);
}
static_assert(kFewestThreads * kNarrow.pieces * kPieceElements == kScaleBlock);
static_assert(kWide.elements() % (kScaleBlock * kScaleBlock) == 0);

}  // namespace

Tiling Tile(const Job& job) {
  const int64_t rows = job.in.ExtentFromEnd(2);
  const int64_t cols = job.in.ExtentFromEnd(1);
  // With no maximum to find, the smallest tile serves every block.
  Scale::Block tile =
      job.scales_are_given ? Scale::Block{1, kScaleBlock} : job.block;
  if (tile.cols == Scale::kAll) tile.cols = cols;

  Tiling tiling = {
      .kernel = tile.rows * tile.cols <= kNarrow.elements() ? &kNarrow : &kWide,
      .arguments = {
          .in = Bind(job.in, job.in),
          .out = Bind(job.out, job.in),
          .scales = Bind(job.scales, job.in),
          .loads_vectors = HasWholePieces(job.in),
          .stores_vectors = HasWholePieces(job.out),
          .scales_are_given = job.scales_are_given,
          .scale_shift = {Log2(job.block.rows), Log2(job.block.cols)},
          .tiles = CeilDiv(cols, tile.cols) * CeilDiv(rows, tile.rows),
          .tiles_across = Divisor(CeilDiv(cols, tile.cols)),
          .tiles_down = Divisor(CeilDiv(rows, tile.rows)),
          .tile_shift = {Log2(tile.rows), Log2(tile.cols)}}};
  for (int back = 3; back <= job.in.shape.rank(); ++back) {
    tiling.arguments.tiles *= job.in.ExtentFromEnd(back);
  }
  FormTeams(tile, *tiling.kernel, tiling.arguments);
  return tiling;
}

}  // namespace weft::quantize
