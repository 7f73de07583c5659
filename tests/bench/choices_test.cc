// What the planner makes of real shapes on sm90, and whether the simulator's
// counts bear its model out.

#include <algorithm>
#include <cstdint>
#include <iostream>
#include <string>
#include <vector>

#include "gtest/gtest.h"
#include "weft/bench/input/shapes_file.h"
#include "weft/bench/measure.h"
#include "weft/matmul/kernels/entry.h"

namespace weft::bench {
namespace {

class Choices : public testing::Test {
 protected:
  Row Planned(const Product& product) const {
    return Measure(rig_, product, {.plan_only = true}).at(0);
  }

  Row Simulated(const Product& product) {
    if (rig_.workspace.bytes() == 0) {
      EXPECT_TRUE(rig_.PrepareToRun().ok());
    }
    const Row row = Measure(rig_, product, {}).at(0);
    EXPECT_EQ(row.outcome, Outcome::kOk) << row.note;
    return row;
  }

  Rig rig_ = Rig::Open("sim:sm90", std::cerr).value();
  const std::vector<Product> products_ =
      ReadShapesFile("bench/shapes.csv").value().products;
};

TEST_F(Choices, EveryProductOfSomeSizeIsOnWgmma) {
  int checked = 0;
  for (const Product& product : products_) {
    if (std::min(product.m, product.n) < 64 ||
        2 * MultiplyAdds(product) < 1e9 ||
        product.shape_class == "small_batched") {
      continue;
    }
    EXPECT_EQ(Planned(product).instruction, "wgmma") << Label(product);
    ++checked;
  }
  EXPECT_GT(checked, 30);
}

TEST_F(Choices, EveryInferenceProductIsOnWgmma) {
  const Shapes shapes = ReadShapesFile("bench/inference_shapes.csv").value();
  for (const Product& product : shapes.products) {
    EXPECT_EQ(Planned(product).instruction, "wgmma") << Label(product);
  }
}

TEST_F(Choices, NineInTenLargeProductsKeepTheChipBusy) {
  int large = 0;
  std::vector<std::string> idle;
  for (const Product& product : products_) {
    if (std::min(product.m, product.n) < 256 ||
        2 * MultiplyAdds(product) < 8e9) {
      continue;
    }
    ++large;
    if (Planned(product).modelled_busy < 0.8) idle.push_back(Label(product));
  }
  EXPECT_GT(large, 20);
  EXPECT_LE(10 * std::ssize(idle), large) << testing::PrintToString(idle);
}

// The count of instructions gives the count of tiles, and so of the tiles that
// the busiest multiprocessor takes. All the others wait for that one.
TEST_F(Choices, ModelledBusyIsWhatTheSimulatorCounts) {
  const int multiprocessors = rig_.device->info().multiprocessors;
  int splits = 0;
  for (const Product& product : {Product{.m = 1000, .n = 2500, .k = 136},
                                 {.m = 197, .n = 768, .k = 2048},
                                 {.m = 13, .n = 1000, .k = 4096},
                                 {.m = 64, .n = 64, .k = 16384},
                                 {.batch = 150, .m = 100, .n = 120, .k = 64}}) {
    const Row row = Simulated(product);
    ASSERT_EQ(row.instruction, "wgmma") << row.kernel;
    Shape block;
    Shape tile;
    Registered<CatalogueEntry>::ForEach([&](const CatalogueEntry& entry) {
      if (entry.kernel->info.name.c_str() != row.kernel) return;
      block = entry.spec.blueprint.block;
      tile = entry.spec.TileShape();
    });
    const int parts = row.tactic.cluster_parts * row.tactic.workspace_parts;
    splits += parts > 1 ? 1 : 0;
    const int64_t steps = CeilDiv(product.k, block.k);
    const int64_t issued =
        row.counts.value().matrix_instructions * tile.m * tile.n * tile.k;
    const int64_t step_size = int64_t{block.m} * block.n * block.k;
    const int64_t tiles = issued / (steps * step_size) * parts;
    const int64_t offered =
        RoundUp(tiles, multiprocessors) * CeilDiv(steps, parts) * step_size;
    EXPECT_NEAR(row.modelled_busy.value(),
                MultiplyAdds(product) / static_cast<double>(offered), 1e-9)
        << ShapeText(product);
  }
  EXPECT_GE(splits, 2);
}

// Each block of weight rows reads the tokens again, and out is written once.
// What is left is the weights.
TEST_F(Choices, SkinnyProductsReadEachWeightOnceInWholeSectors) {
  for (const bool trans_b : {true, false}) {
    for (const int64_t m : {1, 8, 16, 32, 64, 128}) {
      // Many rows by small weights wait only for latency, and may read again.
      const int64_t n = m < 64 ? 1024 : 4096;
      const int64_t k = m < 64 ? 2048 : 4096;
      const Row row = Simulated({.m = m, .n = n, .k = k, .trans_b = trans_b});
      int64_t weight_rows = 0;
      Registered<CatalogueEntry>::ForEach([&](const CatalogueEntry& entry) {
        if (entry.kernel->info.name.c_str() != row.kernel) return;
        const Shape block = entry.spec.blueprint.block;
        weight_rows = row.tactic.swapped == true ? block.m : block.n;
      });
      const int64_t reads = 2 * k * (n + m * n / weight_rows);
      const int64_t outputs = m * n;
      const sim::Counts counts = row.counts.value();
      ASSERT_EQ(row.tactic.workspace_parts, 1) << row.kernel;
      EXPECT_EQ(counts.global_bytes, reads + 2 * outputs) << row.kernel;
      EXPECT_LE(counts.global_sectors, reads / sim::kSectorBytes + outputs)
          << row.kernel;
    }
  }
}

}  // namespace
}  // namespace weft::bench
