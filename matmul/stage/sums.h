// The sums of one partition, and where in the block each of them belongs.

#ifndef WEFT_MATMUL_STAGE_SUMS_H_
#define WEFT_MATMUL_STAGE_SUMS_H_

#include "weft/matmul/tile/tile.h"
#include "weft/platform/language.h"

namespace weft {

// A thread's sums are numbered tile by tile, and tile (i, j) is i * kCols + j.
template <class Tile, int kRows, int kCols>
class PartitionSums {
 public:
  using Sum = typename Tile::Sum;
  static constexpr int kCount = kRows * kCols * Tile::kSums;
  static constexpr int kRun = Tile::kSumRun;
  static constexpr int kTileRows = kRows;
  static constexpr int kColumns = kCols * Tile::kShape.n;

  // Starts at zero. Row i of tiles stands at row (i + rotation) % kRows.
  WEFT_DEVICE PartitionSums(Coord origin, int thread, int rotation)
      : origin_(origin), thread_(thread), rotation_(rotation) {
    WEFT_UNROLL
    for (int t = 0; t < kRows * kCols; ++t) Tile::Open(tiles_[t]);
  }

  WEFT_DEVICE typename Tile::Sums& TileAt(int i, int j) {
    return tiles_[i * kCols + j];
  }
  WEFT_DEVICE int RowOf(int i) const {
    return (i + rotation_) % kRows * kTileHeight;
  }

  // Follows the last multiply, and comes before any use of a sum.
  WEFT_DEVICE void Close() {
    WEFT_UNROLL
    for (int t = 0; t < kRows * kCols; ++t) Tile::Close(tiles_[t]);
  }

  WEFT_DEVICE bool HoldsResults() const { return Tile::HoldsResults(thread_); }
  WEFT_DEVICE Sum Get(int index) const {
    return tiles_[index / Tile::kSums][index % Tile::kSums];
  }
  template <int kLength>
  WEFT_DEVICE Vector<Sum, kLength> RunAt(int first) const {
    Vector<Sum, kLength> run;
    WEFT_UNROLL
    for (int i = 0; i < kLength; ++i) run[i] = Get(first + i);
    return run;
  }
  WEFT_DEVICE void Set(int index, Sum value) {
    tiles_[index / Tile::kSums][index % Tile::kSums] = value;
  }

  // A sum's place in the block is that of the same sum in its warp's first
  // lane, plus the lane's offset.
  WEFT_DEVICE Coord CoordOf(int index, int first_thread) const {
    const int tile = index / Tile::kSums;
    return origin_ + Coord{RowOf(tile / kCols), tile % kCols * kTileWidth} +
           Tile::SumCoord(first_thread, index % Tile::kSums);
  }
  WEFT_DEVICE Coord CoordOf(int index) const { return CoordOf(index, thread_); }
  // How far sum `index` of `lane` is from sum 0 of lane 0, within a tile row.
  static WEFT_DEVICE Coord OffsetOf(int lane, int index) {
    return Coord{0, index / Tile::kSums % kCols * kTileWidth} +
           Tile::SumCoord(lane, index % Tile::kSums);
  }
  // For matrix tiles: which of the thread's own rows and columns a sum is in.
  static constexpr int kHeldRows = kRows * Tile::kSumRows;
  static WEFT_DEVICE Coord HeldPlace(int index) {
    const int tile = index / Tile::kSums;
    return HeldPlaceOf<Tile>({tile / kCols, tile % kCols}, index % Tile::kSums);
  }
  WEFT_DEVICE int thread() const { return thread_; }

  // Calls `visit(coord, sum)` for each result that this thread holds.
  template <class Visitor>
  WEFT_DEVICE void ForEach(Visitor visit) const {
    if (!HoldsResults()) return;
    WEFT_UNROLL
    for (int i = 0; i < kCount; ++i) visit(CoordOf(i), Get(i));
  }

 private:
  static constexpr int kTileHeight = Tile::kShape.m;
  static constexpr int kTileWidth = Tile::kShape.n;

  Array<typename Tile::Sums, kRows * kCols> tiles_ = {};
  Coord origin_;
  int thread_;
  int rotation_;
};

}  // namespace weft

#endif  // WEFT_MATMUL_STAGE_SUMS_H_
