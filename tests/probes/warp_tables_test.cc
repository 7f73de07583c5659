// Holds each warp-wide matrix instruction to its vendor's table, both as it is
// simulated and as kernels believe it to be.

#include <algorithm>
#include <map>
#include <string>
#include <utility>

#include "absl/strings/match.h"
#include "gtest/gtest.h"
#include "weft/tests/probes/layout_tables.h"
#include "weft/tests/probes/matrix_trials.h"

namespace weft::probes {
namespace {

// The table of an instruction, or of one that its manual lays out alike.
std::string TableOf(const std::string& architecture, const MmaType& type) {
  const bool is_fp8 = IsFp8(type.operands);
  if (absl::StartsWith(architecture, "sm")) {
    if (is_fp8) return "nv_mma_m16n8k32_e4m3";
    return "nv_mma_m" + std::to_string(type.shape.m) + "n8k" +
           std::to_string(type.shape.k) + "_" +
           (type.name == "i8" ? "s8" : type.name);
  }
  if (architecture == "gfx1100") return "amd_rdna3_w32_wmma_f32_16x16x16_f16";
  if (architecture == "gfx1201") {
    return BytesOf(type.operands) == 1 ? "amd_rdna4_w32_wmma_i32_16x16x16_iu8"
                                       : "amd_rdna4_w32_wmma_f32_16x16x16_f16";
  }
  if (is_fp8) return "amd_cdna3_mfma_f32_16x16x32_fp8_fp8";
  if (type.name == "f64") return "amd_cdna3_mfma_f64_16x16x4_f64";
  if (type.name == "f32") return "amd_cdna3_mfma_f32_16x16x4_f32";
  if (type.shape.k == 16) return "amd_cdna3_mfma_f32_16x16x16_f16";
  if (type.shape.k != 32) return "";  // There is none for xf32 or 64 of i8.
  return type.name == "i8" ? "amd_cdna3_mfma_i32_16x16x32_i8"
                           : "amd_cdna4_mfma_f32_16x16x32_f16";
}

// AMD's wrappers hand the rhs over as A and the lhs as B.
Placements ReadPlacements(const std::string& table) {
  const Placement a = ReadPlacement(table, "A");
  const Placement b = ReadPlacement(table, "B", true);
  if (absl::StartsWith(table, "nv")) return {a, b, ReadPlacement(table, "C")};
  return {b, a, ReadPlacement(table, "C", true)};
}

// Whether `ours` is `theirs` with m, n and k each numbered in another order,
// the same in all three operands. Both then describe the same product.
bool IsRenumbering(const Placements& ours, const Placements& theirs) {
  std::map<std::pair<char, int>, int> forth;
  std::map<std::pair<char, int>, int> back;
  const auto pairs = [&](char axis, int our, int their) {
    return forth.try_emplace({axis, our}, their).first->second == their &&
           back.try_emplace({axis, their}, our).first->second == our;
  };
  const auto agree = [&](Placement Placements::* operand, const char* axes) {
    return std::ranges::equal(ours.*operand, theirs.*operand,
                              [&](Coord our, Coord their) {
                                return pairs(axes[0], our.row, their.row) &&
                                       pairs(axes[1], our.col, their.col);
                              });
  };
  return agree(&Placements::lhs, "mk") && agree(&Placements::rhs, "nk") &&
         agree(&Placements::sums, "mn");
}

class MmaTables : public Tables,
                  public testing::WithParamInterface<const Architecture*> {
  const char* Simulated() const override { return GetParam()->name; }
};

TEST_P(MmaTables, SimulatorAndFactsAgreeWithThem) {
  for (const MmaType& type : MmaTypes(*GetParam())) {
    const std::string table = TableOf(GetParam()->name, type);
    if (table.empty()) continue;
    SCOPED_TRACE(type.name + " against " + table);
    const Placements theirs = ReadPlacements(table);
    Expect(MmaTrial(type, theirs, Product::Random(type.shape)));
    const auto ours = DescribeMma(simulator(), type);
    ASSERT_TRUE(ours.ok()) << ours.status();
    EXPECT_TRUE(IsRenumbering(*ours, theirs));
    // ldmatrix fills registers in the hardware's own order.
    if (absl::StartsWith(table, "nv")) {
      EXPECT_TRUE(ours->lhs == theirs.lhs && ours->rhs == theirs.rhs);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(All, MmaTables, testing::ValuesIn(kArchitectures),
                         [](const auto& test) { return test.param->name; });

TEST_F(Tables, LoadAndStoreMatrices) {
  const auto items = [](const std::string& table) {
    Placement placement;
    for (const TableRow& row : ReadTable(table)) {
      placement.push_back({row["addr_thread"], row["addr_element"]});
    }
    return placement;
  };
  Expect(LoadMatricesTrial(false, items("nv_ldmatrix_x4")));
  Expect(LoadMatricesTrial(true, items("nv_ldmatrix_x4_trans")));
  Expect(StoreMatricesTrial(false, items("nv_stmatrix_x4")));
  Expect(StoreMatricesTrial(true, items("nv_stmatrix_x4_trans")));
}

}  // namespace
}  // namespace weft::probes
