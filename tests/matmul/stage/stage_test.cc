// Stage layouts, and the order of events in the partition loop.

#include <gtest/gtest.h>

#include <set>
#include <string>

#include "weft/matmul/stage/cursor.h"
#include "weft/matmul/stage/events.h"
#include "weft/matmul/stage/layout.h"
#include "weft/matmul/stage/partition.h"
#include "weft/matmul/tile/tile.h"
#include "weft/platform/architecture.h"

namespace weft {
namespace {

constexpr StageLayout LayoutOf(Major major, StageFormat format) {
  return {2, {128, 64}, {16, 16}, 2, major, format};
}

TEST(StageLayout, GivesEachElementItsOwnPlace) {
  for (int choice = 0; choice < 2 * 4 * 5; ++choice) {
    const int swizzle = choice / 8 < 2 ? 0 : 8 << choice / 8;
    const StageLayout layout =
        LayoutOf(static_cast<Major>(choice % 2),
                 {static_cast<Arrangement>(choice / 2 % 4), swizzle,
                  choice / 8 == 1 ? 16 : 0});
    std::set<int> offsets;
    for (int i = 0; i < 128 * 64; ++i) {
      const Coord at = {i / 64, i % 64};
      const int offset = layout.Map().OffsetOf(at);
      ASSERT_LT(offset, layout.Bytes()) << choice;
      ASSERT_EQ(layout.Map().CoordAt(offset), at) << choice;
      offsets.insert(offset);
    }
    EXPECT_EQ(offsets.size(), 128 * 64) << choice;
  }
}

TEST(StageLayout, OrdersTilesByRowColumnOrOwner) {
  const auto tile_index = [](Arrangement arrangement) {
    return LayoutOf(Major::kK, {arrangement}).Map().OffsetOf({5 * 16, 16}) /
           512;
  };
  EXPECT_EQ(tile_index(Arrangement::kTiledByRow), 5 * 4 + 1);
  EXPECT_EQ(tile_index(Arrangement::kTiledByColumn), 1 * 8 + 5);
  EXPECT_EQ(tile_index(Arrangement::kTiledByOwner), 16 + 1 * 4 + 1);
}

TEST(StageCursor, ReachesWhatTheLayoutSays) {
  constexpr StageLayout kLayout = LayoutOf(Major::kMn, {.swizzle_bytes = 128});
  for (int i = 0; i < 128 * 64; ++i) {
    const Coord origin = {i / 64 & 0x4A, i & 0x0B};
    const Coord delta = {i / 64 & ~0x4A, i & 0x34};
    ASSERT_EQ(StageCursor<kLayout>(origin).At({1024}, delta).bytes,
              1024 + kLayout.Map().OffsetOf(origin + delta));
  }
}

// A 1 x 1 x 1 tile whose operands are their own addresses.
struct AddressTile : TileDefaults {
  struct Reader {
    using Fragment = int;
    static Coord LaneOrigin(int /*thread*/) { return {}; }
    static int Load(const auto& source) {
      return static_cast<int>(source.At({}).bytes);
    }
  };
  using Lhs = Reader;
  using Rhs = Reader;
  using Sum = int;
  using Sums = Array<int, 1>;
  static constexpr Shape kShape = {1, 1, 1};
  static constexpr int kSums = 1;
  static constexpr int kSumRun = 1;

  static Coord SumCoord(int /*thread*/, int /*i*/) { return {}; }
  static void Multiply(int lhs, int rhs, Sums& sums) { sums[0] += lhs * rhs; }
};

struct Tracer {
  void operator()(event::Begin /*event*/) const { trace += "Begin"; }
  template <int kCurrent, int kTotal>
  void operator()(event::LhsLoaded<kCurrent, kTotal> /*event*/) const {
    Add("L", kCurrent, kTotal, totals.m);
  }
  template <int kCurrent, int kTotal>
  void operator()(event::RhsLoaded<kCurrent, kTotal> /*event*/) const {
    Add("R", kCurrent, kTotal, totals.n);
  }
  template <int kCurrent, int kTotal>
  void operator()(event::TileCompleted<kCurrent, kTotal> /*event*/) const {
    Add("T", kCurrent, kTotal, totals.k);
  }
  void operator()(event::Finish /*event*/) const { trace += " Finish"; }

  void Add(const char* letter, int current, int total, int expected) const {
    EXPECT_EQ(total, expected) << letter;
    trace.append(" ").append(letter).append(std::to_string(current));
  }

  std::string& trace;
  Shape totals;  // Of lhs loads, rhs loads and tiles.
};

// Multiplies 2 x kDepth by 3 x kDepth, and checks the sums as well.
template <Buffering kBuffering, int kDepth>
std::string Trace() {
  Partition<AddressTile, StageLayout{1, {2, kDepth}, {1, 1}},
            StageLayout{1, {3, kDepth}, {1, 1}}, PartitionPlan{kBuffering}>
      partition(0, 0);
  std::string trace;
  partition.Multiply({{10}, {100}},
                     Tracer{trace, {2 * kDepth, 3 * kDepth, 6 * kDepth}});
  partition.Finish().ForEach([](Coord at, int sum) {
    for (int k = 0; k < kDepth; ++k) {
      sum -= (10 + at.row * kDepth + k) * (100 + at.col * kDepth + k);
    }
    EXPECT_EQ(sum, 0);
  });
  return trace;
}

TEST(Partition, WithOneRhsFragment) {
  EXPECT_EQ((Trace<Buffering::kOneRhs, 1>()),
            "Begin L0 L1 R0 T0 T1 R1 T2 T3 R2 T4 T5 Finish");
}

TEST(Partition, WithTwoRhsFragments) {
  EXPECT_EQ((Trace<Buffering::kTwoRhs, 1>()),
            "Begin L0 L1 R0 R1 T0 T1 R2 T2 T3 T4 T5 Finish");
}

TEST(Partition, WithASliceAheadCountsAcrossK) {
  EXPECT_EQ((Trace<Buffering::kSliceAhead, 2>()),
            "Begin L0 L1 R0 R1 R2 T0 T1 T2 T3 T4 T5 "
            "L2 L3 R3 R4 R5 T6 T7 T8 T9 T10 T11 Finish");
}

}  // namespace
}  // namespace weft
