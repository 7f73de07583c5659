// Holds wgmma's registers and descriptors, and the layout of a loaded box, to
// NVIDIA's tables.

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "gtest/gtest.h"
#include "weft/platform/nvidia/fragments.h"
#include "weft/tests/probes/layout_tables.h"
#include "weft/tests/probes/matrix_trials.h"
#include "weft/tests/probes/swizzle.h"

namespace weft::probes {
namespace {

using WgmmaFacts = nvidia::WgmmaFragments<Bf16, 8>;

// The table has 32 columns, and wider sums repeat it.
Placement ReadWgmmaSums(int columns) {
  const Placement narrow = ReadPlacement("nv_wgmma_m64n32_acc", "C");
  return Place(kWarpgroupThreads, columns / 2, [&](int thread, int i) {
    return narrow.at(thread * 16 + i % 16) + Coord{0, i / 16 * 32};
  });
}

template <class T>
Placement LhsFacts() {
  return Place(kWarpgroupThreads, 16 / sizeof(T),
               nvidia::WgmmaFragments<T, 8>::LhsCoord);
}

TEST_F(Tables, WgmmaRegisterFacts) {
  EXPECT_EQ(LhsFacts<Bf16>(), ReadPlacement("nv_wgmma_m64k16_a_f16", "A"));
  EXPECT_EQ(LhsFacts<int8_t>(), ReadPlacement("nv_wgmma_m64k32_a_8bit", "A"));
  EXPECT_EQ(LhsFacts<Tf32>(), ReadPlacement("nv_wgmma_m64k8_a_tf32", "A"));
  EXPECT_EQ(WgmmaSums(256), ReadWgmmaSums(256));
}

// One row of the descriptor table, with its tile's bytes taken a unit at a
// time, so that one type of wgmma can read the tiles of every type.
struct Step {
  TableRow row;
  bool transposed = false;
  int swizzle_bytes = 0;
  WgmmaOperand operand;

  int Offset(Coord at) const {
    return operand.offsets.at(std::ranges::find(operand.elements, at) -
                              operand.elements.begin());
  }
};

std::map<std::string, std::vector<Step>> ReadTiles(int unit = 2) {
  std::map<std::string, std::vector<Step>> tiles;
  for (const TableRow& row : ReadTable("wgmma_smem_desc")) {
    const bool transposed = row.Text("major") == "MN";
    tiles[row.Text("case")].push_back(
        {row,
         transposed,
         row["swizzle_bytes"],
         {.form = transposed ? 'n' : 'k',
          .descriptor = std::stoull(row.Text("desc_hex"), nullptr, 16)}});
  }
  for (auto& [name, steps] : tiles) {
    const int size = steps[0].row["elem_bits"] / 8;
    for (const TableRow& row : ReadTable("wgmma_smem_" + name)) {
      WgmmaOperand& operand = steps.at(row["step"]).operand;
      for (int byte = row["k"] * size % unit; byte < size; byte += unit) {
        operand.elements.push_back(
            {row["mn"], (row["k"] * size + byte) / unit});
        operand.offsets.push_back(row["byte_offset"] + byte);
      }
    }
  }
  return tiles;
}

// The operand's first 64 rows as an lhs, placed behind any rhs.
WgmmaOperand AsLhs(const WgmmaOperand& rhs) {
  constexpr int kBase = 17 * 1024;
  WgmmaOperand lhs = {.form = rhs.form == 'n' ? 'm' : 'k',
                      .descriptor = rhs.descriptor + kBase / 16};
  for (size_t i = 0; i < rhs.elements.size(); ++i) {
    if (rhs.elements[i].row >= 64) continue;
    lhs.elements.push_back(rhs.elements[i]);
    lhs.offsets.push_back(rhs.offsets[i] + kBase);
  }
  return lhs;
}

TEST_F(Tables, WgmmaDecodesDescriptors) {
  const WgmmaOperand registers = {'r',
                                  ReadPlacement("nv_wgmma_m64k16_a_f16", "A")};
  for (const auto& [name, steps] : ReadTiles()) {
    SCOPED_TRACE(name);
    const int columns = steps[0].row["inst_mn"];
    const Product product = Product::Random({64, columns, 16});
    WgmmaSetup setup = {.sums = ReadWgmmaSums(columns)};
    for (const Step& step : steps) {
      setup.rhs = step.operand;
      setup.lhs = registers;
      Expect(WgmmaTrial(setup, product));
      if (columns < 64) continue;
      setup.lhs = AsLhs(step.operand);
      Expect(WgmmaTrial(setup, product));
    }
  }
}

// The tables' 8-bit tiles are too short for an lhs, so this one is unswizzled.
WgmmaOperand ByteLhs() {
  constexpr int kBase = 17 * 1024;
  WgmmaOperand lhs = {
      .elements = Place(64, 32, [](int m, int k) { return Coord{m, k}; }),
      .descriptor = WgmmaFacts::Descriptor(0, 128, 1024) + kBase / 16};
  for (const auto [m, k] : lhs.elements) {
    lhs.offsets.push_back(kBase + k / 16 * 1024 + m * 16 + k % 16);
  }
  return lhs;
}

TEST_F(Tables, ByteWgmmaDecodesDescriptors) {
  int tiles = 0;
  for (const auto& [name, steps] : ReadTiles(/*unit=*/1)) {
    if (steps[0].row["elem_bits"] != 8) continue;
    SCOPED_TRACE(name);
    ++tiles;
    const int columns = steps[0].row["inst_mn"];
    for (const Step& step : steps) {
      for (const DType dtype : {DType::kE4m3, DType::kI8}) {
        Expect(
            WgmmaTrial({dtype, ByteLhs(), step.operand, ReadWgmmaSums(columns)},
                       Product::Random({64, columns, 32})));
      }
    }
  }
  EXPECT_EQ(tiles, std::ssize(kSwizzles));
}

// The distances come from where the elements lie, not from the descriptor.
TEST_F(Tables, KernelsEncodeDescriptors) {
  for (const auto& [name, steps] : ReadTiles()) {
    for (const Step& step : steps) {
      const int start = step.Offset({0, 0});
      const int width = PanelBytes(step.swizzle_bytes) / 2;
      int group =
          step.Offset(step.transposed ? Coord{0, 8} : Coord{8, 0}) - start;
      int panel =
          step.Offset(step.transposed ? Coord{width, 0} : Coord{0, 8}) - start;
      if (step.transposed && step.swizzle_bytes == 0) std::swap(group, panel);
      EXPECT_EQ(WgmmaFacts::Descriptor(step.swizzle_bytes, group, panel) +
                    WgmmaFacts::DescriptorStart(start),
                step.operand.descriptor)
          << name << " step " << step.row["step"];
    }
  }
}

// Loads a whole tile as one box, from a tensor of dense swizzle-wide panels.
Trial LoadTile(const std::vector<Step>& steps) {
  const bool transposed = steps[0].transposed;
  const int width = PanelBytes(steps[0].swizzle_bytes) / 2;
  const int slices = steps[0].row[transposed ? "tile_k" : "tile_mn"];
  const int items =
      static_cast<int>(steps.size() * steps[0].operand.offsets.size());
  const int panels = items / slices / width;
  const Bytes tensor = RandomBytes(2 * items);
  Bytes image(tensor.size());
  const Bytes input = Join({image, tensor});
  for (const Step& step : steps) {
    for (size_t i = 0; i < step.operand.offsets.size(); ++i) {
      const Coord at =
          step.operand.elements[i] + Coord{0, 16 * step.row["step"]};
      const int slice = transposed ? at.col : at.row;
      const int along = transposed ? at.row : at.col;
      const int item = (along / width * slices + slice) * width + along % width;
      CopyBytes(image, step.operand.offsets[i], tensor, 2 * item, 2);
    }
  }
  const int64_t bytes = std::ssize(tensor);
  return {.kernel = "load_box",
          .label = steps[0].row.Text("case"),
          .arguments = {bytes, 0, bytes},
          .input = input,
          .map = TensorMapSpec{.element_bytes = 2,
                               .rank = kMaxTensorMapRank,
                               .extents = {width, slices, panels, 1, 1},
                               .stride_bytes = {0, bytes / panels / slices,
                                                bytes / panels, bytes, bytes},
                               .box = {width, slices, panels, 1, 1},
                               .swizzle_bytes = steps[0].swizzle_bytes},
          .map_offset = 2 * items,
          .expected = image};
}

TEST_F(Tables, BoxesLandAsWgmmaReadsThem) {
  for (const auto& [name, steps] : ReadTiles()) {
    // Boxes stack along the axis that is not contiguous.
    if (!steps[0].transposed || absl::EndsWith(name, "_kfirst")) {
      Expect(LoadTile(steps));
    }
  }
}

}  // namespace
}  // namespace weft::probes
