// Drawn problems against the f64 reference, shared out among the devices.

#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "absl/flags/flag.h"
#include "absl/flags/parse.h"
#include "gtest/gtest.h"
#include "weft/matmul/matmul.h"
#include "weft/tests/matmul/launch/random_case.h"
#include "weft/tests/support/devices.h"
#include "weft/tests/support/status_matchers.h"
#include "weft/tests/support/trial.h"

ABSL_FLAG(int, problems, 0,
          "How many to draw, over all the simulators; a GPU takes as many as "
          "one of them. 0 means 1200, or 10000 in a long run.");
ABSL_FLAG(uint64_t, first_seed, 1, "Each problem takes the next seed.");

namespace weft::test {
namespace {

using Property = DeviceTest<>;
WEFT_ON_EVERY_DEVICE(Property);

// For problems this small the planner would hardly ever choose a large kernel,
// or a split. Leaves `options` as they were if no kernel accepts.
void ForceSomeWay(Device& device, const Problem& problem,
                  const std::vector<std::string>& kernels, uint64_t seed,
                  Options& options) {
  std::mt19937_64 random(seed);
  for (int tries = 0; tries < 2000; ++tries) {
    Options forced = options;
    forced.kernel = kernels[random() % kernels.size()];
    forced.tactic = {
        .swapped = random() % 3 == 0,
        .cluster_parts = 1 << random() % 4,
        .workspace_parts = Max(1, static_cast<int>(random() % 6) - 1)};
    if (MakePlanWithoutMemory(device, problem, forced).ok()) {
      options = forced;
      return;
    }
  }
}

// How many plans of each kind have run.
struct Reach {
  void Add(const Plan& plan) {
    swaps += plan.tactic().swapped == true ? 1 : 0;
    cluster_splits += plan.tactic().cluster_parts > 1 ? 1 : 0;
    workspace_splits += plan.tactic().workspace_parts > 1 ? 1 : 0;
    repacks += plan.repacks();
  }

  int swaps = 0;
  int cluster_splits = 0;
  int workspace_splits = 0;
  int repacks = 0;
};

TEST_P(Property, EveryValidProblemIsRight) {
  int problems = absl::GetFlag(FLAGS_problems);
  if (problems == 0) problems = IsLongRun() ? 10000 : 1200;
  int simulators = 0;
  int place = 0;
  for (const TestDevice& other : LinkedDevices()) {
    if (other.simulated && other.architecture == GetParam().architecture) {
      place = simulators;
    }
    simulators += other.simulated ? 1 : 0;
  }
  const std::vector<std::string> kernels = KernelNames(device());
  const int stride = Max(1, simulators);
  int failures = 0;
  Reach reach;
  for (int i = place; i < problems && failures < 5; i += stride) {
    const uint64_t seed = absl::GetFlag(FLAGS_first_seed) + i;
    auto [test_case, options] = DrawCall(seed);
    ASSERT_OK_AND_ASSIGN(const Trial trial, Trial::Make(device(), test_case));
    if (test_case.seed % 3 != 0) {
      ForceSomeWay(device(), trial.problem(), kernels, test_case.seed, options);
    }
    const auto plan = RunPlanned(device(), trial.problem(), options);
    const absl::Status status =
        plan.ok() ? trial.Verify(options.precision) : plan.status();
    EXPECT_OK(status) << "\n  for " << Describe(test_case) << "\n  from seed "
                      << seed << (plan.ok() ? "\n" + plan->Explain() : "");
    failures += status.ok() ? 0 : 1;
    if (plan.ok()) reach.Add(*plan);
  }
  if (problems / stride < 200 || failures > 0) return;
  EXPECT_GE(reach.swaps, 10);
  EXPECT_GE(reach.workspace_splits, 10);
  EXPECT_GE(reach.repacks, 10);
  EXPECT_GE(reach.cluster_splits,
            device().info().architecture.has_bulk_copy ? 5 : 0);
}

}  // namespace
}  // namespace weft::test

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  absl::ParseCommandLine(argc, argv);
  return RUN_ALL_TESTS();
}
