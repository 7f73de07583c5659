// The partition loop: one warp or warpgroup multiplies its tiles of a stage. It
// is fully unrolled, and has no bounds check and no barrier.

#ifndef WEFT_MATMUL_STAGE_PARTITION_H_
#define WEFT_MATMUL_STAGE_PARTITION_H_

#include <type_traits>

#include "weft/matmul/stage/events.h"
#include "weft/matmul/stage/layout.h"
#include "weft/matmul/stage/partition_plan.h"
#include "weft/matmul/stage/slab_source.h"
#include "weft/matmul/stage/sums.h"
#include "weft/matmul/stage/tile_source.h"
#include "weft/platform/language.h"
#include "weft/platform/shared_memory.h"

namespace weft {

struct Stages {
  SharedAddress lhs;
  SharedAddress rhs;
};

template <class Tile, StageLayout kLhs, StageLayout kRhs, PartitionPlan kPlan>
class Partition {
 public:
  // In tiles.
  static constexpr int kRows = kLhs.extent.row / kLhs.owners / Tile::kShape.m;
  static constexpr int kCols = kRhs.extent.row / kRhs.owners / Tile::kShape.n;
  static constexpr int kSlices =
      kLhs.extent.col / kPlan.depth_splits / Tile::kShape.k;
  static constexpr int kTiles = kRows * kCols * kSlices;

  static constexpr bool kIsAsynchronous = Tile::kIsAsynchronous;
  using Sums = PartitionSums<Tile, kRows, kCols>;

  // Partitions are numbered along m, then n, then k. `thread` counts within
  // this one.
  WEFT_DEVICE Partition(int index, int thread)
      : rotation_(kPlan.scheduler == Scheduler::kRotated
                      ? index % (kDown * kAcross)
                      : 0),
        lhs_(Coord{OriginOf(index).row, FirstDepthOf(index)} +
             Tile::Lhs::LaneOrigin(thread)),
        rhs_(Coord{OriginOf(index).col, FirstDepthOf(index)} +
             Tile::Rhs::LaneOrigin(thread)),
        sums_(OriginOf(index), thread, rotation_) {}

  // For a tile that must be told more before its first multiply.
  WEFT_DEVICE Tile& tile() { return tile_; }
  WEFT_DEVICE const Sums& sums() const { return sums_; }

  // Adds one stage's product. The stage is free once this has been retired.
  template <class Listener = event::Ignore>
  WEFT_DEVICE void Multiply(Stages stages, Listener listener = {}) {
    listener(event::Begin{});
    tile_.BeginStage();
    Repeat<kSlices>([&](auto slice) WEFT_INLINE {
      if constexpr (kPlan.buffering == Buffering::kSliceAhead) {
        LoadAheadOfMultiply<slice>(stages, listener);
      } else {
        LoadAndMultiply<slice>(stages, listener);
      }
    });
    tile_.EndStage();
    listener(event::Finish{});
  }

  // The two halves of that, for a pipeline that puts barriers between them.
  template <int kSlice, class Listener = event::Ignore>
  WEFT_DEVICE auto LoadSlice(Stages stages, Listener&& listener = {}) const {
    Slice slice;
    slice.lhs = LoadLhs<kSlice>(stages, listener);
    Repeat<kCols>([&](auto j) WEFT_INLINE {
      slice.rhs[j] = LoadRhs<kSlice, j>(stages, listener);
    });
    return slice;
  }
  template <int kFirst, int kLast, class Fragments>
  WEFT_DEVICE void MultiplyColumns(const Fragments& slice) {
    event::Ignore ignore;
    Repeat<kLast - kFirst>([&](auto j) WEFT_INLINE {
      MultiplyColumn<0, kFirst + j>(slice.lhs, slice.rhs[kFirst + j], ignore);
    });
  }

  // Waits until only the newest kPending calls of Multiply read their stage.
  template <int kPending>
  WEFT_DEVICE void Retire() {
    Tile::template Retire<kPending>();
  }

  // Follows Retire<0>, and completes the sums.
  WEFT_DEVICE Sums& Finish() {
    if constexpr (kPlan.buffering == Buffering::kSliceAhead) {
      event::Ignore ignore;
      MultiplySlice<0>(held_, ignore);
    }
    sums_.Close();
    return sums_;
  }

 private:
  static constexpr bool kWholeDepth = kPlan.depth_splits == 1;
  using RhsSource = TileSource<kRhs, kWholeDepth>;
  using LhsSource = std::conditional_t<kLhs.weights == WeightFormat::kNone,
                                       TileSource<kLhs, kWholeDepth>,
                                       SlabSource<kLhs.weights>>;
  using LhsFragments =
      Array<typename Tile::template Prepared<typename Tile::Lhs>, kRows>;
  using RhsFragment = typename Tile::Rhs::Fragment;
  struct Slice {
    LhsFragments lhs;
    Array<RhsFragment, kCols> rhs;
  };

  static constexpr int kDown = kLhs.owners;
  static constexpr int kAcross = kRhs.owners;
  static constexpr int kTileWidth = Tile::kShape.n;
  static constexpr int kTileDepth = Tile::kShape.k;

  static WEFT_DEVICE Coord OriginOf(int index) {
    constexpr int kHeight = kRows * Tile::kShape.m;
    return {index % kDown * kHeight,
            index / kDown % kAcross * kCols * kTileWidth};
  }
  static WEFT_DEVICE int FirstDepthOf(int index) {
    return index / (kDown * kAcross) * kSlices * kTileDepth;
  }

  // With two rhs fragments, the multiplies trail the loads by one column.
  template <int kSlice, class Listener>
  WEFT_DEVICE void LoadAndMultiply(Stages stages, Listener& listener) {
    constexpr int kLag = kPlan.buffering == Buffering::kTwoRhs ? 1 : 0;
    const LhsFragments lhs = LoadLhs<kSlice>(stages, listener);
    Array<RhsFragment, 1 + kLag> rhs;
    Repeat<kCols + kLag>([&](auto j) WEFT_INLINE {
      if constexpr (j < kCols) {
        rhs[j % rhs.kSize] = LoadRhs<kSlice, j>(stages, listener);
      }
      if constexpr (j >= kLag) {
        MultiplyColumn<kSlice, j - kLag>(lhs, rhs[(j - kLag) % rhs.kSize],
                                         listener);
      }
    });
  }

  // The multiplies trail by a whole slice. A stage's last slice thus waits in
  // registers across the pipeline's barrier, and hides the next stage's first
  // loads. The slice held at the start is all zeros.
  template <int kSlice, class Listener>
  WEFT_DEVICE void LoadAheadOfMultiply(Stages stages, Listener& listener) {
    const Slice next = LoadSlice<kSlice>(stages, listener);
    MultiplySlice<kSlice>(held_, listener);
    held_ = next;
  }

  template <int kSlice, class Listener>
  WEFT_DEVICE LhsFragments LoadLhs(Stages stages, Listener& listener) const {
    LhsFragments lhs;
    Repeat<kRows>([&](auto i) WEFT_INLINE {
      lhs[i] = tile_.Prepare(Tile::Lhs::Load(
          LhsSource{lhs_, stages.lhs, {sums_.RowOf(i), DepthOf(kSlice)}}));
      listener(event::LhsLoaded<kSlice * kRows + i, kSlices * kRows>{});
    });
    return lhs;
  }

  template <int kSlice, int kCol, class Listener>
  WEFT_DEVICE RhsFragment LoadRhs(Stages stages, Listener& listener) const {
    const RhsFragment rhs = Tile::Rhs::Load(
        RhsSource{rhs_, stages.rhs, {kCol * kTileWidth, DepthOf(kSlice)}});
    listener(event::RhsLoaded<kSlice * kCols + kCol, kSlices * kCols>{});
    return rhs;
  }

  template <int kSlice, class Listener>
  WEFT_DEVICE void MultiplySlice(const Slice& slice, Listener& listener) {
    Repeat<kCols>([&](auto j) WEFT_INLINE {
      MultiplyColumn<kSlice, j>(slice.lhs, slice.rhs[j], listener);
    });
  }

  template <int kSlice, int kCol, class Listener>
  WEFT_DEVICE void MultiplyColumn(const LhsFragments& lhs,
                                  const RhsFragment& rhs, Listener& listener) {
    Repeat<kRows>([&](auto i) WEFT_INLINE {
      if constexpr (Tile::kPromotes) {
        tile_.Multiply(lhs[i], rhs, sums_.TileAt(i, kCol), {i, kCol});
      } else {
        tile_.Multiply(lhs[i], rhs, sums_.TileAt(i, kCol));
      }
      listener(
          event::TileCompleted<(kSlice * kCols + kCol) * kRows + i, kTiles>{});
    });
  }

  WEFT_DEVICE int DepthOf(int slice) const {
    return (slice + rotation_) % kSlices * kTileDepth;
  }

  int rotation_;
  Tile tile_;
  typename LhsSource::Cursor lhs_;
  typename RhsSource::Cursor rhs_;
  Sums sums_;
  Slice held_ = {};
};

}  // namespace weft

#endif  // WEFT_MATMUL_STAGE_PARTITION_H_
