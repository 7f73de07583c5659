// Grouped and gated products, with the planner choosing, on every device.

#include <cmath>
#include <cstdint>
#include <vector>

#include "gtest/gtest.h"
#include "weft/matmul/matmul.h"
#include "weft/tests/support/devices.h"
#include "weft/tests/support/status_matchers.h"
#include "weft/tests/support/style.h"
#include "weft/tests/support/trial.h"

namespace weft::test {
namespace {

using Grouped = DeviceTest<>;
WEFT_ON_EVERY_DEVICE(Grouped);

Case Experts(DType dtype, const Grouping& groups, int64_t m, int64_t n,
             int64_t k) {
  const Style style = {dtype, false, true, 16, 16, 16};
  Case c = style.Product(m, n, k);
  c.rhs = style.Rhs({groups.count(), k, n});
  c.groups = groups;
  return c;
}

Case WithOnes(Case c) {
  c.lhs.values = c.rhs.values = All(1);
  return c;
}

TEST_P(Grouped, EveryKindOfExpertIsGated) {
  const Grouping groups = {{0, 0, 1, 38, 38, 171, 180}};
  for (const Gate gate : {Gate::kNone, Gate::kStacked, Gate::kInterleaved}) {
    for (int kind = 0; kind < 3; ++kind) {
      Case c = Experts(kind == 1 ? DType::kE4m3 : DType::kBf16, groups, 183,
                       256, 160);
      if (kind == 1) {
        c.lhs_scale = {{1, 128}};
        c.rhs_scale = {{128, 128}};
      }
      if (kind == 2) c.weights = Weights();
      c.bias = Tensor{DType::kBf16, {6, 1, 256}};
      c.gate = gate;
      if (gate != Gate::kNone) {
        c.activation = Activation::kSilu;
        c.out = {DType::kBf16, {183, 128}};
      }
      c.device_scalars = DType::kF32;
      EXPECT_OK(RunCase(device(), c, {.dependent_launch = true}));
    }
  }
}

TEST_P(Grouped, AGateMultipliesByItsPartner) {
  Case c = Dense(DType::kF32, 1, 4, 1);
  c.lhs.values = All(1);
  c.rhs.values = [](Index at) {
    return at.col == 1 ? -3 : 2 + at.col;
  };  // 2 -3 4 5
  c.out = {DType::kF32, {1, 2}};
  c.activation = Activation::kRelu;
  c.gate = Gate::kStacked;
  c.result = [](Index at) { return at.col == 0 ? 8 : 0; };
  EXPECT_OK(RunCase(device(), c));
  c.gate = Gate::kInterleaved;
  c.result = [](Index at) { return at.col == 0 ? -6 : 20; };
  EXPECT_OK(RunCase(device(), c));
}

TEST_P(Grouped, AnEmptyExpertHasAZeroGradient) {
  for (const std::vector<int32_t>& offsets :
       {std::vector{0, 0, 3, 3, 5}, {0, 162, 162, 2739, 3185, 3185, 3268}}) {
    Case c = WithOnes(
        Style{DType::kBf16, true, false, 16, 16}.Product(8, 8, offsets.back()));
    c.groups = {offsets, Groups::Along::kDepth};
    c.out = {DType::kF32, {c.groups->count(), 8, 8}};
    const Values size = [=](Index at) {
      return offsets[at.batch + 1] - offsets[at.batch];
    };
    c.result = size;
    EXPECT_OK(RunCase(device(), c));
    c.in_place = true;
    c.out.values = All(7);
    c.result = [=](Index at) { return 7 + size(at); };
    EXPECT_OK(RunCase(device(), c));
  }
}

// The harness starts out as NaN.
TEST_P(Grouped, RowsOfNoGroupAreLeftAlone) {
  Case c = WithOnes(Experts(DType::kBf16, {{0, 2, 5}}, 8, 8, 8));
  c.result = [](Index at) { return at.row < 5 ? 8 : NAN; };
  EXPECT_OK(RunCase(device(), c));
  c.groups = {{0, 1, 2, 3}, Groups::Along::kRows, /*are_ranges=*/true};
  c.result = [](Index at) { return at.row == 0 || at.row == 2 ? 8 : NAN; };
  EXPECT_OK(RunCase(device(), c));
  c.groups = {{0, 0, 0}};
  c.result = All(NAN);
  EXPECT_OK(RunCase(device(), c));
}

TEST_P(Grouped, BadOffsetsReachNothingOutside) {
  for (const std::vector<int32_t>& offsets : {std::vector{0, -1, 1, 3},
                                              {7, 3, 9, 2},
                                              {INT32_MIN, 5, INT32_MAX, 6},
                                              {99, 100, 101, 102}}) {
    EXPECT_OK(RunCase(device(), Experts(DType::kBf16, {offsets}, 10, 16, 16)));
  }
}

TEST_P(Grouped, TheLastOfManyExpertsMayLieFarAway) {
  std::vector<int32_t> offsets(65);
  offsets.back() = 1;
  Case c = Experts(DType::kBf16, {offsets}, 1, 8, 16);
  c.rhs.strides[0] = int64_t{4096} * 14336;
  c.lhs.values = All(1);
  c.rhs.values = [](Index at) { return at.batch == 63 ? 1 : 0; };
  c.result = All(16);
  const absl::Status status = RunCase(device(), c);
  if (!LacksMemory(status)) {
    EXPECT_OK(status);
  }
}

TEST_P(Grouped, OffsetsOnTheHostAreRefusedWhenPointersAreChecked) {
  ASSERT_OK_AND_ASSIGN(
      const Trial trial,
      Trial::Make(device(), Experts(DType::kBf16, {{0, 4, 8}}, 8, 8, 8)));
  Problem problem = trial.problem();
  ASSERT_OK_AND_ASSIGN(const Plan plan,
                       MakePlan(device(), problem, {.check_pointers = true}));
  const std::vector<int32_t> offsets = {0, 4, 8};
  problem.groups = Groups{RowMajor(offsets.data(), {3})};
  EXPECT_ERROR(Matmul(device(), problem, {.check_pointers = true}),
               kInvalidArgument, "groups.offsets is at");
  EXPECT_ERROR(plan.Run(problem.pointers()), kInvalidArgument,
               "not device memory");
  EXPECT_OK(trial.out().CheckUnchanged());
}

TEST_P(Grouped, AGraphReplaysWithNewRouting) {
  Case c = Experts(DType::kBf16, {{0, 4, 8}}, 8, 24, 64);
  c.exact = false;
  ASSERT_OK_AND_ASSIGN(const Trial trial, Trial::Make(device(), c));
  ASSERT_OK_AND_ASSIGN(const OwnedStream stream, device().CreateStream());
  ASSERT_OK_AND_ASSIGN(const Graph graph, device().Capture(stream, [&] {
    return Matmul(device(), trial.problem(), {.stream = stream});
  }));
  for (const std::vector<int32_t>& offsets :
       {std::vector{0, 0, 8}, {0, 7, 8}}) {
    ASSERT_OK(device().CopyToDevice(
        const_cast<void*>(trial.problem().pointers().offsets), offsets.data(),
        12));
    ASSERT_OK(device().Replay(graph, stream));
    c.groups = {offsets};
    EXPECT_EQ(trial.out().Read().value(), Outputs(device(), c).value());
  }
}

}  // namespace
}  // namespace weft::test
