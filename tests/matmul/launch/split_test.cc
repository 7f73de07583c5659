// Plans of several launches, and clusters that split k, on every device.

#include <cstdint>
#include <thread>
#include <vector>

#include "gtest/gtest.h"
#include "weft/matmul/matmul.h"
#include "weft/runtime/simulator.h"
#include "weft/tests/support/devices.h"
#include "weft/tests/support/status_matchers.h"
#include "weft/tests/support/trial.h"

namespace weft::test {
namespace {

class Split : public DeviceTest<> {
 protected:
  // Each kind of split that the device has.
  std::vector<Options> Splits() const {
    std::vector<Tactic> tactics = {{false, 1, 2}, {true, 1, 7}};
    if (device().info().architecture.has_bulk_copy) {
      tactics.insert(tactics.end(),
                     {{false, 2, 1}, {true, 8, 1}, {true, 4, 3}});
    }
    std::vector<Options> splits;
    splits.reserve(tactics.size());
    for (const Tactic& tactic : tactics) {
      splits.push_back({.workspace = UpTo(), .tactic = tactic});
    }
    return splits;
  }
};
WEFT_ON_EVERY_DEVICE(Split);

TEST_P(Split, KeepsPartsInTheTypeOfTheSums) {
  Case c = Dense(DType::kBf16, 1, 1, 8192);
  c.lhs.values = All(1);
  c.rhs.values = [](Index at) {
    if (at.row == 8191) return -256;
    return at.row < 2 ? 256 - 255 * static_cast<int>(at.row) : 0;
  };
  c.result = All(1);
  for (const Options& split : Splits()) EXPECT_OK(RunCase(device(), c, split));

  c = Dense(DType::kI8, 2, 3, 4403);
  c.lhs.values = c.rhs.values = All(127);
  c.result = All(127 * 127 * 4403);  // Each half is past what f32 holds.
  EXPECT_OK(RunCase(device(), c, Splits().front()));
}

TEST_P(Split, RunsTheEpilogueOnce) {
  Case c = Dense(DType::kBf16, 2, 8, 8192);
  c.lhs.values = All(1);
  c.rhs.values = [](Index at) { return at.row < 4096 ? 1 : -1; };
  c.bias = Tensor{.shape = {8}, .values = All(1)};
  c.activation = Activation::kRelu;
  c.result = All(1);
  for (const Options& split : Splits()) EXPECT_OK(RunCase(device(), c, split));
}

// The simulator runs one cluster at a time, in an order drawn from the seed.
TEST_P(Split, GivesTheSameBitsInAnyOrderOfBlocks) {
  Case c = Dense(DType::kBf16, 3, 72, 2048);
  c.out.dtype = DType::kF32;
  c.exact = false;
  for (const Options& split : Splits()) {
    ASSERT_OK_AND_ASSIGN(const auto first, Outputs(device(), c, split));
    for (uint64_t seed = 1; seed <= (GetParam().simulated ? 3 : 100); ++seed) {
      if (Simulator* simulator = Simulator::From(device())) {
        simulator->SetRunOptions({.seed = seed});
      }
      ASSERT_OK_AND_ASSIGN(const auto again, Outputs(device(), c, split));
      ASSERT_EQ(again, first);
    }
  }
}

TEST_P(Split, RepacksReadNothingWhenAlphaIsZeroOnTheDevice) {
  ASSERT_OK_AND_ASSIGN(
      const Trial aligned,
      Trial::Make(device(), Dense(DType::kBf16, 256, 256, 256)));
  ASSERT_OK_AND_ASSIGN(const Plan tuned, MakePlan(device(), aligned.problem()));
  Case c = Dense(DType::kBf16, 9, 10, 11);
  c.lhs.strides = c.rhs.strides = {40, -3};
  c.device_scalars = DType::kF64;
  for (const double alpha : {0, 2}) {
    c.alpha = alpha;
    ASSERT_OK_AND_ASSIGN(const Trial trial, Trial::Make(device(), c));
    ASSERT_OK_AND_ASSIGN(
        const Plan plan,
        RunPlanned(device(), trial.problem(),
                   {.workspace = UpTo(), .kernel = tuned.kernel_name()}));
    EXPECT_EQ(plan.repacks(), 2);
    EXPECT_OK(trial.Verify());
  }
}

// The device's first call is captured, and a larger one runs before the replay.
TEST_P(Split, IsCapturedAndNeedsNoCleanWorkspace) {
  Case c = Dense(DType::kBf16, 16, 16, 8192);
  c.lhs.values = c.rhs.values = All(1);
  c.result = All(8192);
  ASSERT_OK_AND_ASSIGN(const Trial trial, Trial::Make(device(), c));
  ASSERT_OK_AND_ASSIGN(const OwnedStream stream, device().CreateStream());
  ASSERT_OK_AND_ASSIGN(const Buffer scratch, device().Allocate(1 << 20));
  Options options = Splits().back();
  options.stream = stream;
  options.workspace = scratch;
  ASSERT_OK_AND_ASSIGN(const Graph graph, device().Capture(stream, [&] {
    return Matmul(device(), trial.problem(), options);
  }));
  EXPECT_OK(trial.out().CheckUnchanged());
  EXPECT_OK(RunCase(device(), Dense(DType::kBf16, 40, 24, 2048), options));
  for (int replay = 0; replay < 2; ++replay) {
    ASSERT_OK(trial.out().Reset());
    ASSERT_OK(device().Memset(scratch.data(), 0xFF, scratch.bytes(), stream));
    ASSERT_OK(device().Replay(graph, stream));
    EXPECT_OK(trial.Verify());
  }
}

TEST_P(Split, OnePlanServesStreamsWithWorkspacesOfTheirOwn) {
  const Case c = Dense(DType::kBf16, 8, 40, 1024);
  ASSERT_OK_AND_ASSIGN(const Trial first, Trial::Make(device(), c));
  ASSERT_OK_AND_ASSIGN(
      const Plan plan,
      MakePlanWithoutMemory(device(), first.problem(), Splits().back()));
  const auto use = [&](Case own, int seed) {
    own.seed = seed;
    ASSERT_OK_AND_ASSIGN(const Trial trial, Trial::Make(device(), own));
    ASSERT_OK_AND_ASSIGN(const OwnedStream stream, device().CreateStream());
    ASSERT_OK_AND_ASSIGN(const Buffer scratch,
                         device().Allocate(plan.workspace_bytes()));
    for (int call = 0; call < (GetParam().simulated ? 2 : 5000); ++call) {
      ASSERT_OK(plan.Run(trial.problem().pointers(), stream, scratch));
    }
    EXPECT_OK(device().Synchronize(stream));
    EXPECT_OK(trial.Verify());
  };
  const std::jthread threads[] = {std::jthread(use, c, 2),
                                  std::jthread(use, c, 3)};
}

}  // namespace
}  // namespace weft::test
