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

constexpr int kSteps = 4;
constexpr int kStepBytes = 32;
constexpr int kLhsTileBytes = 64 * kSteps * kStepBytes;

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

  Shape shape() const { return {64, columns, kStepBytes / BytesOf(dtype)}; }
};

// One step of a tile that lies in swizzle-wide panels, as boxes leave it.
WgmmaOperand Operand(Layout layout, DType dtype, int rows, int base, int step) {
  if (layout.form == 'r') return {'r', WgmmaLhsRegisters()};
  const bool transposed = layout.form != 'k';
  const int depth = kStepBytes / BytesOf(dtype);
  const int width = PanelBytes(layout.swizzle_bytes);
  const int panel_bytes = (transposed ? kSteps * depth : rows) * width;
  const auto unswizzled = [&](Coord at) {
    const int k = depth * step + at.col;
    const int byte = BytesOf(dtype) * (transposed ? at.row : k);
    return base + byte / width * panel_bytes +
           (transposed ? k : at.row) * width + byte % width;
  };
  WgmmaOperand operand = {layout.form, Place(rows, depth, [](int row, int k) {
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
          .lhs = Operand(choices.lhs, choices.dtype, 64, 0, step),
          .rhs = Operand(choices.rhs, choices.dtype, choices.columns,
                         kLhsTileBytes, step),
          .sums = WgmmaSums(choices.columns),
          .accumulate = choices.accumulate,
          .repeats = choices.repeats};
}

Trials EachStep(const Choices& choices) {
  Product product = Product::Random(choices.shape());
  if (!choices.accumulate) product.sums.values[7] = std::nan("");
  Trials trials;
  for (int step = 0; step < kSteps; ++step) {
    trials.push_back(WgmmaTrial(SetupOf(choices, step), product));
  }
  return trials;
}

// Each operand is filled with one of `values`, and every output is `result`.
Trial Uniform(DType dtype, Array<double, 3> values, double result) {
  const Choices choices = {.dtype = dtype};
  const Shape shape = choices.shape();
  Trial trial =
      WgmmaTrial(SetupOf(choices, 0),
                 Product::Filled(shape, values[0], values[1], values[2]));
  trial.expected =
      Encode(trial.element, Product::Filled(shape, 0, 0, result).sums.values);
  return trial;
}

void AddSummation(std::vector<Probe>& probes) {
  const auto probe = [](const char* name, DType dtype, Array<double, 3> values,
                        double result) {
    return MakeProbe(name, Uniform, dtype, values, result);
  };
  // The products add up to three quarters of a unit in the last place.
  probes.push_back(Numerics(
      probe("wgmma_truncates_sums", DType::kBf16, {0x1.8p-16, 0x1p-12, 1}, 1)));
  probes.push_back(Numerics(probe("wgmma_e4m3_shortens_sums", DType::kE4m3,
                                  {0x1.8p-3, 0x1p-2, 0x1p14}, 0x1p14)));
  probes.push_back(probe("wgmma_i8_wraps", DType::kI8, {-128, -128, 0x1p31 - 1},
                         -0x1p31 - 1 + 32 * 0x1p14));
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
  add("e5m2", {.dtype = DType::kE5m2});
  add("e4m3_n8", {.columns = 8, .dtype = DType::kE4m3});
  add("i8_n24", {.columns = 24, .dtype = DType::kI8});
  for (const DType dtype : {DType::kE4m3, DType::kI8}) {
    const std::string stem = absl::StrCat(NameOf(dtype), "_");
    for (const int swizzle : kSwizzles) {
      add(stem + SwizzleName(swizzle),
          {{'k', swizzle}, {'k', swizzle}, 64, dtype});
    }
    add(stem + "n256", {.columns = 256, .dtype = dtype});
    add(stem + "overwrites_sums",
        {.dtype = dtype, .accumulate = false, .repeats = 2});
  }
  AddSummation(probes);
  return probes;
}

const Registered<ProbeList> kProbes(List);

}  // namespace
}  // namespace weft::probes
