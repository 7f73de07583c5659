// Probes of wgmma: each swizzle and contiguous axis of each operand, over the
// four k steps of a tile, with the descriptors that kernels build.

#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "weft/platform/nvidia/fragments.h"
#include "weft/tests/probes/matrix_trials.h"
#include "weft/tests/probes/probe.h"
#include "weft/tests/probes/swizzle.h"

namespace weft::probes {
namespace {

constexpr int kTileDepth = 64;
constexpr int kLhsTileBytes = 64 * kTileDepth * 2;

struct Layout {
  char form = 'k';
  int swizzle_bytes = 128;
};

struct Choices {
  Layout lhs;
  Layout rhs;
  int columns = 64;
  DType dtype = DType::kBf16;
  bool accumulate = true;
  int repeats = 1;
};

// One step of a tile that lies in swizzle-wide panels, as boxes leave it.
WgmmaOperand Operand(Layout layout, int rows, int base, int step) {
  if (layout.form == 'r') return {'r', WgmmaLhsRegisters()};
  const bool transposed = layout.form != 'k';
  const int width = PanelBytes(layout.swizzle_bytes);
  const int panel_bytes = (transposed ? kTileDepth : rows) * width;
  const auto unswizzled = [&](Coord at) {
    const int k = 16 * step + at.col;
    const int byte = 2 * (transposed ? at.row : k);
    return base + byte / width * panel_bytes +
           (transposed ? k : at.row) * width + byte % width;
  };
  WgmmaOperand operand = {layout.form, Place(rows, 16, [](int row, int k) {
                            return Coord{row, k};
                          })};
  for (const Coord at : operand.elements) {
    operand.offsets.push_back(Swizzled(unswizzled(at), layout.swizzle_bytes));
  }
  using Facts = nvidia::WgmmaFragments<Bf16, 8>;
  operand.descriptor =
      Facts::DescriptorStart(unswizzled({0, 0})) +
      (transposed && layout.swizzle_bytes == 0
           ? Facts::Descriptor(0, panel_bytes, 8 * width)
           : Facts::Descriptor(layout.swizzle_bytes, 8 * width, panel_bytes));
  return operand;
}

WgmmaSetup SetupOf(const Choices& choices, int step) {
  return {.dtype = choices.dtype,
          .lhs = Operand(choices.lhs, 64, 0, step),
          .rhs = Operand(choices.rhs, choices.columns, kLhsTileBytes, step),
          .sums = WgmmaSums(choices.columns),
          .accumulate = choices.accumulate,
          .repeats = choices.repeats};
}

Trials EachStep(const Choices& choices) {
  Product product = Product::Random({64, choices.columns, 16});
  if (!choices.accumulate) product.sums.values[7] = std::nan("");
  Trials trials;
  for (int step = 0; step < kTileDepth / 16; ++step) {
    trials.push_back(WgmmaTrial(SetupOf(choices, step), product));
  }
  return trials;
}

// The products add up to three quarters of a unit in the last place of 1.
Trial TruncatedSums() {
  const Shape shape = {64, 64, 16};
  Trial trial =
      WgmmaTrial(SetupOf({}, 0), Product::Filled(shape, 0x1.8p-16, 0x1p-12, 1));
  trial.expected =
      Encode(trial.element, Product::Filled(shape, 0, 0, 1).sums.values);
  return trial;
}

std::vector<Probe> List(const Architecture& architecture) {
  if (!architecture.has_warpgroup_matrix) return {};
  std::vector<Probe> probes;
  const auto add = [&](const std::string& name, const Choices& choices) {
    probes.push_back(MakeProbe("wgmma_" + name, EachStep, choices));
  };
  for (const int swizzle : kSwizzles) {
    const std::string suffix = "_major_" + SwizzleName(swizzle);
    add("lhs_k" + suffix, {.lhs = {'k', swizzle}});
    add("lhs_m" + suffix, {.lhs = {'m', swizzle}});
    add("rhs_k" + suffix, {.lhs = {'r'}, .rhs = {'k', swizzle}});
    add("rhs_n" + suffix, {.rhs = {'n', swizzle}, .columns = 128});
  }
  add("lhs_m_rhs_n_major", {.lhs = {'m'}, .rhs = {'n'}, .columns = 128});
  add("lhs_registers_rhs_n_major",
      {.lhs = {'r'}, .rhs = {'n'}, .columns = 128});
  for (const int columns : {8, 200, 256}) {
    add(absl::StrCat("n", columns), {.columns = columns});
  }
  add("f16", {.dtype = DType::kF16});
  add("f16_lhs_registers", {.lhs = {'r'}, .dtype = DType::kF16});
  add("overwrites_sums", {.accumulate = false});
  add("wait_group", {.repeats = 5});
  probes.push_back(Numerics(MakeProbe("wgmma_truncates_sums", TruncatedSums)));
  return probes;
}

const Registered<ProbeList> kProbes(List);

}  // namespace
}  // namespace weft::probes
