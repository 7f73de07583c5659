// FP8, scales and packed weights, with the planner choosing, on every device.
// Each stated result is one that another library has got wrong.

#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include "gtest/gtest.h"
#include "weft/matmul/matmul.h"
#include "weft/matmul/quantize.h"
#include "weft/platform/convert.h"
#include "weft/tests/support/devices.h"
#include "weft/tests/support/status_matchers.h"
#include "weft/tests/support/style.h"
#include "weft/tests/support/trial.h"

namespace weft::test {
namespace {

using Quantized = DeviceTest<>;
WEFT_ON_EVERY_DEVICE(Quantized);

constexpr DType kFp8Types[] = {DType::kE4m3, DType::kE5m2, DType::kE4m3Fnuz,
                               DType::kE5m2Fnuz};

// Ones, with both inputs along k, into f32.
Case Ones(DType dtype, int64_t m, int64_t n, int64_t k) {
  Case c = Style{dtype, false, true, 16, 16}.Product(m, n, k);
  c.lhs.values = c.rhs.values = All(1);
  c.out = {DType::kF32, {m, n}};
  return c;
}

// Also infinities, NaN and subnormals, as lhs and as rhs, aligned and not.
TEST_P(Quantized, EveryFp8CodeHasItsValue) {
  for (const DType dtype : kFp8Types) {
    const bool flushes =
        dtype == DType::kE5m2 && GetParam().architecture == "gfx90a";
    const Values code = [=](Index at) {
      const auto bits = static_cast<uint8_t>(at.row + at.col);
      const double value = ReadElement(dtype, &bits);
      return flushes && std::abs(value) < 0x1p-14 ? 0 : value;
    };
    for (const int offset : {0, 1}) {
      Case c = Ones(dtype, 256, 1, 1);
      c.lhs.values = c.result = code;
      c.lhs.offset = offset;
      EXPECT_OK(RunCase(device(), c));
      c = Ones(dtype, 1, 256, 1);
      c.rhs.values = c.result = code;
      c.rhs.offset = offset;
      EXPECT_OK(RunCase(device(), c));
    }
  }
}

TEST_P(Quantized, TheSameBytesAreNanAsFnuz) {
  Case c = Ones(DType::kE4m3, 1, 1, 3);
  c.rhs.values = [](Index at) {
    return at.row == 0 ? 1 : at.row == 1 ? -0.0 : 448;
  };  // 38 80 7E
  c.result = All(449);
  ASSERT_OK(RunCase(device(), c));
  ASSERT_OK_AND_ASSIGN(const Trial trial, Trial::Make(device(), c));
  Problem problem = trial.problem();
  problem.lhs.dtype = problem.rhs.dtype = DType::kE4m3Fnuz;
  ASSERT_OK(trial.out().Reset());
  ASSERT_OK(device().Memset(problem.out.mutable_data(), 0, sizeof(float)));
  ASSERT_OK(Matmul(device(), problem));
  EXPECT_TRUE(std::isnan(trial.out().Read().value()[0]));
}

// Unpromoted, a short accumulator stays near 65536.
TEST_P(Quantized, Fp8SumsArePromoted) {
  Case c = Ones(DType::kE4m3, 1, 1, 4096);
  c.lhs.values =
      c.rhs.values = [](Index at) { return at.row + at.col == 0 ? 256 : 1; };
  ASSERT_OK_AND_ASSIGN(const std::vector<double> out, Outputs(device(), c));
  EXPECT_GE(out[0], 69504);
  EXPECT_LE(out[0], 69631);
}

TEST_P(Quantized, APartialLastBlockHasItsOwnScale) {
  for (const DType dtype : {DType::kE4m3, DType::kI8}) {
    Case c = Ones(dtype, 2, 3, 192);
    c.rhs_scale = {{128, 128}, [](Index at) { return 1 + 3 * at.row; }};
    c.result = All(384);
    EXPECT_OK(RunCase(device(), c));
  }
}

TEST_P(Quantized, ScalesFindTheirRowsAndColumns) {
  const Values counting = [](Index at) { return at.row + at.col + 1; };
  for (const DType dtype : {DType::kE4m3, DType::kI8}) {
    for (const int64_t depth : {Scale::kAll, int64_t{128}}) {
      Case c = Ones(dtype, 129, 128, 128);
      c.lhs_scale = {{1, depth}, counting};
      c.rhs_scale = {{depth, 1}, counting};
      c.result = [](Index at) { return 128 * (at.row + 1) * (at.col + 1); };
      EXPECT_OK(RunCase(device(), c));
    }
  }
}

// A cluster's last block may lie wholly past out, and must read no scale there.
TEST_P(Quantized, BlocksPastTheEdgeReadNoScales) {
  const bool is_gpu = !GetParam().simulated;
  for (const auto& [m, n, k] :
       {Shape{300, 3 * 128, 130},
        is_gpu ? Shape{1088, 12448, 256} : Shape{9, 1000, 130}}) {
    Case c = Ones(DType::kE4m3, m, n, k);
    c.lhs_scale = {{1, 128}};
    c.rhs_scale = {{128, 128}};
    EXPECT_OK(RunCase(device(), c));
  }
}

// The planner joins such a batch into rows, which then differ in their scales.
TEST_P(Quantized, ABatchOfSingleRowsKeepsItsOwnScales) {
  Case c = Ones(DType::kE4m3, 1, 64, 256);
  c.lhs = {DType::kE4m3, {40, 1, 256}};
  c.out = {DType::kF32, {40, 1, 64}};
  c.lhs_scale = {{Scale::kAll, 128}};
  int runs = 0;
  for (const std::string& kernel : KernelNames(device())) {
    if (!kernel.contains("_e4m3_")) continue;
    const absl::Status status =
        RunCase(device(), c, {.kernel = kernel, .tactic = {.swapped = true}});
    if (absl::IsFailedPrecondition(status)) continue;
    EXPECT_OK(status);
    ++runs;
  }
  EXPECT_GE(runs, 1);
}

TEST_P(Quantized, WeightsTakeAnyWholeGroupsOfK) {
  for (const auto& [k, group_size] :
       {Coord{96, 32}, {2880, 32}, {7392, 32}, {10944, 64}, {107, 0}}) {
    for (const WeightFormat format :
         {WeightFormat::kInt4, WeightFormat::kMxfp4}) {
      if (format == WeightFormat::kMxfp4 && group_size != 32) continue;
      Case c = Dense(DType::kBf16, 1, 17, k);
      c.out.dtype = DType::kF32;
      c.weights = {format, group_size};
      EXPECT_OK(RunCase(device(), c));
    }
  }
}

TEST_P(Quantized, ActivationOrderHoldsWithAndWithoutAWorkspace) {
  Case c = Dense(DType::kF16, 20, 70, 384);
  c.weights = {.group_size = 128, .reordered = true};
  EXPECT_OK(RunCase(device(), c));
  EXPECT_OK(RunCase(device(), c, {.workspace = UpTo()}));
}

TEST_P(Quantized, ASplitSumOfWeightsHasTheSameBitsEachTime) {
  Case c = Dense(DType::kBf16, 1, 64, 4096);
  c.weights = {.group_size = 128};
  c.exact = false;
  const Options options = {.workspace = UpTo(),
                           .tactic = {.workspace_parts = 4}};
  ASSERT_OK(RunCase(device(), c, options));
  EXPECT_EQ(Outputs(device(), c, options).value(),
            Outputs(device(), c, options).value());
}

TEST_P(Quantized, ABatchInvariantRowKeepsItsBits) {
  for (const bool is_packed : {true, false}) {
    std::vector<double> first;
    for (const int m : {1, 17, 130}) {
      Case c =
          Style{is_packed ? DType::kBf16 : DType::kE4m3, false, true, 16, 16}
              .Product(m, 40, 512);
      const Values wave = [](Index at) {
        return std::sin(3 * at.row + at.col) + 1.5;
      };
      c.lhs.values = c.rhs.values = wave;
      c.out.dtype = DType::kF32;
      c.exact = false;
      if (is_packed) {
        c.weights = Weights();
      } else {
        c.lhs_scale = {{1, 128}, wave};
        c.rhs_scale = {{128, 128}, wave};
      }
      ASSERT_OK_AND_ASSIGN(std::vector<double> out,
                           Outputs(device(), c, {.batch_invariant = true}));
      out.resize(40);
      if (m == 1) first = out;
      EXPECT_EQ(out, first) << m << " rows";
    }
  }
}

// The product is a dependent launch, so it must wait before it reads a scale.
TEST_P(Quantized, TakesWhatTheQuantizerMakes) {
  Case c = Ones(DType::kE4m3, 5, 24, 200);
  c.lhs.values = All(0);
  c.lhs_scale = {{1, 128}, All(0)};
  ASSERT_OK_AND_ASSIGN(const Trial trial, Trial::Make(device(), c));
  const Values activations = [](Index at) {
    return std::ldexp(448, static_cast<int>(at.row + at.col / 128) - 9);
  };
  ASSERT_OK_AND_ASSIGN(
      const GuardedTensor in,
      GuardedTensor::Make(device(),
                          {DType::kBf16, {5, 200}, {200, 1}, 0, activations}));
  const Problem& problem = trial.problem();
  const Scale scale = problem.lhs_scale.value_or(Scale());
  ASSERT_OK(Quantize(device(),
                     {in.view(), {problem.lhs}, {scale.values}, scale.block}));
  ASSERT_OK(Matmul(device(), problem, {.dependent_launch = true}));
  ASSERT_OK_AND_ASSIGN(const std::vector<double> out, trial.out().Read());
  for (int i = 0; i < std::ssize(out); ++i) {
    EXPECT_EQ(out[i], activations({0, i / 24, 0}) * (128 + 2 * 72)) << i;
  }
}

}  // namespace
}  // namespace weft::test
