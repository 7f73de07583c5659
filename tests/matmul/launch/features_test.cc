// What the planner makes of scales, packed weights, gates and groups, and what
// it refuses, on a device that only records.

#include <cstdint>
#include <string>
#include <tuple>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "weft/matmul/launch/request.h"
#include "weft/matmul/launch/tuning_key.h"
#include "weft/matmul/matmul.h"
#include "weft/matmul/weights.h"
#include "weft/tests/matmul/launch/made_up.h"
#include "weft/tests/support/recording_device.h"
#include "weft/tests/support/status_matchers.h"

namespace weft::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

Problem Int4(int64_t m, int64_t n, int64_t k) {
  Problem problem = Linear(m, n, k);
  problem.rhs = WeightsDescription{
      DType::kBf16,
      {},
      k,
      n,
      {.format = WeightFormat::kInt4,
       .group = 128,
       .depth = RoundUp(
           k, 128)}}.At(At(2));
  return problem;
}

Problem Fp8(int64_t m, int64_t n, int64_t k) {
  Problem problem = Linear(m, n, k);
  problem.lhs.dtype = problem.rhs.dtype = DType::kE4m3;
  problem.lhs_scale = {RowMajor(At<float>(4), {m, CeilDiv(k, 128)}), {1, 128}};
  problem.rhs_scale = {
      ColMajor(At<float>(5), {CeilDiv(k, 128), CeilDiv(n, 128)}), {128, 128}};
  return problem;
}

Problem Gated(Problem problem) {
  problem.out =
      RowMajor(At(3), {problem.out.shape[0], problem.out.shape[1] / 2});
  problem.gate = Gate::kStacked;
  problem.activation = Activation::kSilu;
  return problem;
}

Problem Experts(int64_t experts, int64_t rows_each, int64_t n, int64_t k) {
  Problem problem = Linear(experts * rows_each, n, k);
  problem.rhs = ColMajor(At(2), {experts, k, n});
  problem.groups = Groups{RowMajor(At<int32_t>(6), {experts + 1})};
  return problem;
}

class Features : public testing::Test {
 protected:
  std::string Kernel(const Problem& problem, const Options& options = {}) {
    const auto plan = MakePlan(device_, problem, options);
    return plan.ok() ? plan->kernel_name() : plan.status().ToString();
  }

  RecordingDevice device_{RecordingDevice::Like(kSm90)};
};

TEST_F(Features, ModelShapesTakeTheirTunedKernels) {
  EXPECT_THAT(Kernel(Int4(1, 8192, 8192)),
              StartsWith("wgmma_rs_bf16_int4_128x16x128"));
  EXPECT_THAT(Kernel(Int4(4096, 8192, 8192)),
              StartsWith("wgmma_rs_bf16_int4_256x128x128"));
  EXPECT_THAT(Kernel(Fp8(8, 7168, 16384)),
              StartsWith("wgmma_e4m3_bycolumn_64x16x128"));
  EXPECT_THAT(Kernel(Fp8(4096, 7168, 16384)), StartsWith("wgmma_e4m3_byblock"));
  EXPECT_THAT(Kernel(Gated(Fp8(4096, 4096, 7168))),
              StartsWith("wgmma_e4m3_byblock"));
  EXPECT_THAT(Kernel(Gated(Linear(4096, 28672, 4096))),
              HasSubstr("specialized"));
  EXPECT_THAT(Kernel(Gated(Experts(128, 8, 1536, 2048))),
              StartsWith("wgmma_bf16_64x"));
  EXPECT_THAT(Kernel(Experts(32, 256, 4096, 7168)), HasSubstr("specialized"));
}

TEST_F(Features, AGroupedProductIsOneLaunch) {
  ASSERT_OK(Matmul(device_, Gated(Experts(128, 8, 1536, 2048)),
                   {.workspace = {At(9), 1 << 28}}));
  EXPECT_EQ(device_.launches.size(), 1U);
}

TEST_F(Features, F32IsSplitOnlyOnRequestAndWithRoom) {
  Problem problem = Linear(2048, 2048, 2048);
  problem.lhs.dtype = problem.rhs.dtype = problem.out.dtype = DType::kF32;
  const Workspace room = {At(9), 1 << 28};
  EXPECT_THAT(
      Kernel(problem, {.workspace = room, .precision = Precision::kFastF32}),
      StartsWith("wgmma_bf16_terms"));
  EXPECT_THAT(Kernel(problem, {.workspace = room}), StartsWith("fma_f32"));
  EXPECT_THAT(Kernel(problem, {.precision = Precision::kFastF32}),
              StartsWith("fma_f32"));
}

TEST_F(Features, ABatchWhoseBlockScalesLieFarApartIsNotFolded) {
  Problem problem = Fp8(1, 128, 128);
  problem.lhs = Strided(DType::kE4m3, At(1), {2, 1, 128}, {128, 128, 1});
  problem.out = RowMajor(At(3), {2, 1, 128});
  for (const int64_t stride : {int64_t{1}, int64_t{1} << 31}) {
    problem.lhs_scale = {Strided(DType::kF32, At(4), {2, 1, 1}, {stride, 1, 1}),
                         {1, 128}};
    EXPECT_EQ(launch::Normalize(problem).batches(), stride == 1 ? 1 : 2);
  }
}

TEST_F(Features, ABatchInvariantGateIgnoresTheBatch) {
  const auto kernel = [&](int64_t b) {
    Problem problem = Gated(Linear(4, 4096, 4096));
    problem.lhs = Strided(DType::kBf16, At(1), {b, b, b, 4, 4096},
                          {1 << 24, 1 << 20, 1 << 16, 4096, 1});
    problem.out = RowMajor(At(3), {b, b, b, 4, 2048});
    return Kernel(problem, {.batch_invariant = true});
  };
  EXPECT_THAT(kernel(1), StartsWith("wgmma"));
  EXPECT_EQ(kernel(2), kernel(1));
}

TEST_F(Features, EachHasATuningKeyOfItsOwn) {
  const auto key = [](const Problem& problem) {
    const std::string text(
        launch::TuningKey(launch::Request(problem, {})).text());
    return text.substr(0, text.find(' '));
  };
  EXPECT_EQ(key(Linear(8, 256, 256)), "bf16");
  EXPECT_EQ(key(Int4(8, 256, 256)), "bf16+int4g128");
  EXPECT_EQ(key(Fp8(8, 256, 256)), "e4m3+leach128+rshared128");
  EXPECT_EQ(key(Gated(Experts(4, 8, 256, 256))), "bf16+stacked+rows");
}

using Change = void (*)(Problem&);

Problem Changed(Problem problem, Change change) {
  change(problem);
  return problem;
}

TEST_F(Features, ABadOneIsNamed) {
  const Problem fp8 = Fp8(6, 256, 200);
  const Problem int4 = Int4(6, 256, 256);
  const Problem experts = Experts(4, 2, 16, 8);
  const std::tuple<Problem, Change, const char*> faults[] = {
      {fp8, [](Problem& p) { p.lhs_scale->block = {}; },
       "lhs_scale's block is {0, 0}"},
      {fp8, [](Problem& p) { p.rhs_scale->block = {64, 64}; },
       "rhs_scale's block is {64, 64}"},
      {fp8, [](Problem& p) { p.rhs_scale->block = {1, 128}; },
       "along k it must be 128 or kAll"},
      {fp8, [](Problem& p) { p.lhs_scale->values.shape = {6, 1}; },
       "lhs_scale has shape [6, 1], but lhs [6, 200] has [6, 2] blocks of {1, "
       "128}"},
      {fp8, [](Problem& p) { p.lhs_scale->values.dtype = DType::kBf16; },
       "lhs_scale is bf16"},
      {fp8, [](Problem& p) { p.rhs_scale->values.data = nullptr; },
       "rhs_scale is null"},
      {fp8, [](Problem& p) { p.rhs_scale->values.data = p.out.data; },
       "may overlap rhs_scale"},
      {fp8, [](Problem& p) { p.rhs.dtype = DType::kE4m3Fnuz; },
       "lhs is e4m3 and rhs is e4m3fnuz"},
      {int4, [](Problem& p) { p.lhs.dtype = DType::kF16; },
       "lhs is f16 and rhs is bf16"},
      {int4, [](Problem& p) { p.rhs.data = At(2, 4); }, "aligned to 16 bytes"},
      {int4, [](Problem& p) { p.rhs.strides = {1, 256}; },
       "no view of packed weights"},
      {int4, [](Problem& p) { p.rhs.shape[0] = p.lhs.shape[1] = 128; },
       "no view of packed weights"},
      {int4, [](Problem& p) { p.lhs.packing = p.rhs.packing; },
       "lhs is packed weights"},
      {int4, [](Problem& p) { p.out.data = At(2, 9000); }, "may overlap rhs"},
      {Gated(int4), [](Problem&) {}, "rhs was packed without that gate"},
      {int4, [](Problem& p) { p.rhs.packing.is_stacked = true; },
       "rhs was packed for that gate"},
      {experts, [](Problem& p) { p.gate = Gate::kInterleaved; },
       "a gate makes one column of every two"},
      {experts, [](Problem& p) { p.gate = Gate{9}; }, "gate is 9"},
      {Gated(experts), [](Problem& p) { p.acc = p.out; },
       "acc has shape [8, 8]"},
      {experts, [](Problem& p) { p.groups->offsets.shape = {4}; },
       "but 3 groups along m need"},
      {experts, [](Problem& p) { p.groups->offsets.shape = {0}; },
       "not i32 of [groups + 1]"},
      {experts, [](Problem& p) { p.groups->offsets.dtype = DType::kF64; },
       "groups.offsets is f64"},
      {experts, [](Problem& p) { p.groups->offsets.data = nullptr; },
       "groups.offsets is null"},
      {experts, [](Problem& p) { p.groups->along = Groups::Along::kDepth; },
       "[groups, m, n]"},
  };
  for (const auto& [problem, change, text] : faults) {
    EXPECT_ERROR(Matmul(device_, Changed(problem, change)), kInvalidArgument,
                 text);
  }
  EXPECT_TRUE(device_.launches.empty());
}

TEST_F(Features, AnUnsupportedCombinationIsNamed) {
  const Change along_k = [](Problem& p) {
    p.groups = Groups{RowMajor(At<int32_t>(6), {3}), Groups::Along::kDepth};
    p.out = RowMajor(At(3), {2, 6, 256});
  };
  const std::tuple<Problem, Change, const char*> faults[] = {
      {Fp8(6, 256, 256),
       [](Problem& p) { p.lhs.dtype = p.rhs.dtype = DType::kBf16; },
       "only FP8 and i8 take scales"},
      {Fp8(6, 256, 256), [](Problem& p) { p.out.dtype = DType::kE4m3; },
       "out is e4m3"},
      {Fp8(6, 256, 256),
       [](Problem& p) { p.lhs_scale->values.strides[0] = 1 << 30; },
       "a span of 2^31"},
      {Fp8(6, 256, 256), along_k,
       "lhs_scale has blocks of {1, 128}, which groups along k would cut"},
      {Int4(6, 256, 256), along_k,
       "rhs is packed weights, which groups along k would cut"},
      {Experts(2, int64_t{1} << 30, 8, 8), [](Problem&) {},
       "limited to 2^31 - 1"},
  };
  for (const auto& [problem, change, text] : faults) {
    EXPECT_ERROR(Matmul(device_, Changed(problem, change)), kUnimplemented,
                 text);
  }
  EXPECT_TRUE(device_.launches.empty());
}

TEST_F(Features, NoGroupsLaunchNothing) {
  Problem problem = Experts(0, 0, 16, 8);
  problem.lhs.shape[0] = problem.out.shape[0] = 5;
  ASSERT_OK(Matmul(device_, problem));
  EXPECT_TRUE(device_.launches.empty());
}

}  // namespace
}  // namespace weft::test
