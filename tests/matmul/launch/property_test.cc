// Drawn problems against the f64 reference, shared out among the devices.

#include <cstdint>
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
          "one of them. 0 means 600, or 10000 in a long run.");
ABSL_FLAG(uint64_t, first_seed, 1, "Each problem takes the next seed.");

namespace weft::test {
namespace {

using Property = DeviceTest<>;
WEFT_ON_EVERY_DEVICE(Property);

// For problems this small the planner would hardly ever choose a large kernel.
std::string AnyKernelThatAccepts(Device& device, const RandomCall& call,
                                 uint64_t choice) {
  const auto trial = Trial::Make(device, call.test_case);
  std::vector<std::string> accepting;
  for (const std::string& name : KernelNames(device)) {
    Options options = call.options;
    options.kernel = name;
    if (trial.ok() && MakePlan(device, trial->problem(), options).ok()) {
      accepting.push_back(name);
    }
  }
  return accepting.empty() ? "" : accepting[choice % accepting.size()];
}

TEST_P(Property, EveryValidProblemIsRight) {
  int problems = absl::GetFlag(FLAGS_problems);
  if (problems == 0) problems = IsLongRun() ? 10000 : 600;
  int simulators = 0;
  int place = 0;
  for (const TestDevice& other : LinkedDevices()) {
    if (other.simulated && other.architecture == GetParam().architecture) {
      place = simulators;
    }
    simulators += other.simulated ? 1 : 0;
  }
  int failures = 0;
  for (int i = place; i < problems && failures < 5; i += Max(1, simulators)) {
    const uint64_t seed = absl::GetFlag(FLAGS_first_seed) + i;
    RandomCall call = DrawCall(seed);
    const uint64_t choice = call.test_case.seed;
    const std::string kernel =
        choice % 2 == 0 ? AnyKernelThatAccepts(device(), call, choice / 2) : "";
    call.options.kernel = kernel;
    const absl::Status status = RunCase(device(), call.test_case, call.options);
    EXPECT_OK(status) << "\n  from seed " << seed;
    failures += status.ok() ? 0 : 1;
  }
}

}  // namespace
}  // namespace weft::test

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  absl::ParseCommandLine(argc, argv);
  return RUN_ALL_TESTS();
}
