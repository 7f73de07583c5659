// Leaves each wait, barrier and fence out of the Hopper kernel in turn, and
// expects the simulator to notice.

#include <map>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "weft/matmul/matmul.h"
#include "weft/runtime/simulator.h"
#include "weft/tests/support/trial.h"

namespace weft::test {
namespace {

// One cluster does two blocks in turn, each with more steps than stages.
std::vector<Case> Products() {
  const Case plain = Dense(DType::kBf16, 256, 512, 5 * 64);
  Case biased = plain;
  biased.bias = Tensor{DType::kF32, {512}};
  Case by_element = plain;
  by_element.acc = plain.out;
  return {plain, biased, by_element};
}

// The largest blocks, in a cluster of two, for a row-major product.
std::string HopperKernel(const Device& device) {
  for (const std::string& name : KernelNames(device)) {
    if (testing::Value(name,
                       testing::MatchesRegex(
                           "wgmma_bf16_128x256x64_.*_km_tma_.*_c2x1.*"))) {
      return name;
    }
  }
  return "none";
}

TEST(MutationTest, NoWaitBarrierOrFenceCanGoUnnoticed) {
  const auto device = OpenSimulator("sm90", {.multiprocessors = 2}).value();
  Simulator& simulator = *Simulator::From(*device);
  const std::string kernel = HopperKernel(*device);
  std::map<std::string, bool> noticed;
  for (const Case& product : Products()) {
    const Trial trial = Trial::Make(*device, product).value();
    const auto run = [&](const sim::SourceLine& omit) {
      simulator.SetRunOptions({.omit = omit});
      return Matmul(*device, trial.problem(),
                    {.kernel = kernel, .dependent_launch = true});
    };
    ASSERT_EQ(run({}), absl::OkStatus());
    ASSERT_EQ(trial.Verify(), absl::OkStatus());
    const sim::LaunchReport report = simulator.TakeReports().back();
    for (const auto& [source, synchronises, counts] : report.lines) {
      if (!synchronises) continue;
      bool& faults = noticed[absl::StrCat(source.instruction, " at ",
                                          source.file, ":", source.line)];
      faults = faults || absl::IsInternal(run(source));
    }
  }
  for (const auto& [line, faults] : noticed) {
    EXPECT_TRUE(faults) << "nothing faults without " << line;
  }
  EXPECT_THAT(noticed, testing::Contains(testing::Key(testing::StartsWith(
                           "WaitWgmma<1> at weft/matmul/"))));
}

}  // namespace
}  // namespace weft::test
