// The index arithmetic of the global layer: division, batches, block orders.

#include <gtest/gtest.h>

#include <cstdint>
#include <random>
#include <set>
#include <string>
#include <tuple>

#include "weft/matmul/global/block_order.h"
#include "weft/matmul/global/chiplet_order.h"
#include "weft/matmul/global/divisor.h"
#include "weft/matmul/global/view.h"

namespace weft {
namespace {

TEST(Divisor, AgreesWithDivisionAtEveryMagnitude) {
  std::mt19937_64 random(1);
  const auto draw = [&] {
    return static_cast<int64_t>(random() >> (1 + random() % 63));
  };
  for (int trial = 0; trial < 20000; ++trial) {
    const int64_t value = Max<int64_t>(1, draw());
    const int64_t multiple = draw() / value * value;
    for (const int64_t dividend :
         {draw(), multiple, Max<int64_t>(0, multiple - 1), INT64_MAX}) {
      const auto [quotient, remainder] = Divisor(value).Divide(dividend);
      ASSERT_EQ(quotient, dividend / value) << dividend << " / " << value;
      ASSERT_EQ(remainder, dividend % value);
    }
  }
}

TEST(BatchLayout, SkipsTheAxesOnWhichAnOperandBroadcasts) {
  // An operand of [4, 1, 2] against an out of [4, 3, 2].
  const BatchLayout layout = {
      .rank = 3,
      .axes = {{{Divisor(2), 100}, {Divisor(3), 0}, {Divisor(4), -7}}}};
  const int64_t batch = (3 * 3 + 2) * 2 + 1;
  EXPECT_EQ(layout.OffsetOf(batch), 100 - 3 * 7);
  const auto at = layout.MapCoordOf(batch);
  EXPECT_EQ(std::tuple(at[0], at[1], at[2]), std::tuple(1, 3, 0));
}

std::string Walk(const BlockOrder& order) {
  std::string walk;
  for (int i = 0; i < order.size(); ++i) {
    walk +=
        std::to_string(order.At(i).row) + std::to_string(order.At(i).col) + " ";
  }
  return walk;
}

TEST(BlockOrder, WalksRowsColumnsAndBands) {
  EXPECT_EQ(Walk(BlockOrder::ByRow({1, 2, 3})), "00 01 02 10 11 12 ");
  EXPECT_EQ(Walk(BlockOrder::ByColumn({1, 2, 3})), "00 10 01 11 02 12 ");
  EXPECT_EQ(Walk(BlockOrder::Snake({1, 3, 3}, 2)),
            "00 10 01 11 02 12 22 21 20 ");
}

TEST(BlockOrder, VisitsEachBlockOnceAndNoOther) {
  for (int size = 0; size < 9 * 5 * 10; ++size) {
    const BlockOrder::Extent extent = {2, 1 + size % 9, 1 + size / 9 % 5};
    const BlockOrder order = BlockOrder::Snake(extent, 1 + size / 45);
    std::set<std::tuple<int64_t, int64_t, int64_t>> seen;
    for (int i = 0; i < order.size(); ++i) {
      const auto [batch, row, col] = order.At(i);
      ASSERT_TRUE(batch < 2 && row < extent.rows && col >= 0 &&
                  col < extent.cols);
      seen.insert({batch, row, col});
    }
    ASSERT_EQ(seen.size(), 2 * extent.rows * extent.cols);
  }
}

TEST(ChipletOrder, GivesEachChipletRunsAndVisitsEachPlaceOnce) {
  for (const int size : {1, 7, 8, 100, 256, 257, 700}) {
    std::set<int64_t> seen;
    for (int block = 0; block < size; ++block) {
      seen.insert(GroupedByChiplet<8>(block, size));
    }
    EXPECT_EQ(std::ssize(seen), size);
    EXPECT_EQ(*seen.begin(), 0);
    EXPECT_EQ(*seen.rbegin(), size - 1);
  }
  // Chiplet 3 runs blocks 3, 11, ... The second round has 80 places.
  for (int turn = 0; turn < kChipletRun + 10; ++turn) {
    EXPECT_EQ(GroupedByChiplet<8>(3 + 8 * turn, 336),
              turn < kChipletRun ? 96 + turn : 286 + turn - kChipletRun);
  }
}

}  // namespace
}  // namespace weft
