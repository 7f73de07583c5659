// Leaves each wait, barrier and fence out of a tuned kernel in turn, and
// expects the simulator to notice.

#include <map>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "weft/matmul/matmul.h"
#include "weft/runtime/simulator.h"
#include "weft/tests/support/style.h"
#include "weft/tests/support/trial.h"

namespace weft::test {
namespace {

// In `plain`, one cluster does two blocks in turn, with more steps than stages.
std::vector<Case> Products(const Case& plain) {
  Case biased = plain;
  biased.bias = Tensor{DType::kF32, {plain.out.shape[1]}};
  Case fused = plain;
  fused.acc = plain.out;
  fused.activation = Activation::kRelu;
  Case by_element = plain;
  by_element.out.dtype = DType::kF32;
  Case no_steps = plain;
  no_steps.alpha = 0;
  no_steps.device_scalars = DType::kF32;
  return {plain, biased, fused, by_element, no_steps};
}

Case AlongDepth(int64_t m, int64_t n, int64_t k) {
  const Style style = {.dtype = DType::kBf16,
                       .rhs_column_major = true,
                       .lhs_alignment = 16,
                       .rhs_alignment = 16};
  return style.Product(m, n, k);
}

struct Subject {
  const char* architecture;
  int cluster_blocks;
  const char* kernel;  // A pattern for its name.
  const char* wait;    // One that it must have.
  // In ping-pong, the barrier after the first load only keeps the rhythm.
  int barriers_for_speed = 0;
  Tactic tactic = kDirect;
};

std::string KernelLike(const Device& device, const char* pattern) {
  for (const std::string& name : KernelNames(device)) {
    if (testing::Value(name, testing::MatchesRegex(pattern))) return name;
  }
  return "none";
}

void ExpectEveryOmissionToFault(const Subject& subject,
                                const std::vector<Case>& products) {
  const auto device =
      OpenSimulator(subject.architecture, {.multiprocessors = 4}).value();
  Simulator& simulator = *Simulator::From(*device);
  const std::string kernel = KernelLike(*device, subject.kernel);
  std::map<std::string, bool> noticed;
  for (const Case& product : products) {
    const Trial trial = Trial::Make(*device, product).value();
    const auto run = [&](const sim::SourceLine& omit) {
      simulator.SetRunOptions({.omit = omit});
      return Matmul(*device, trial.problem(),
                    {.max_multiprocessors = subject.cluster_blocks,
                     .kernel = kernel,
                     .dependent_launch = true,
                     .tactic = subject.tactic});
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
  std::vector<std::string> unnoticed;
  for (const auto& [line, faults] : noticed) {
    if (!faults) unnoticed.push_back(line);
  }
  EXPECT_THAT(unnoticed, testing::SizeIs(subject.barriers_for_speed));
  EXPECT_THAT(unnoticed,
              testing::Each(testing::HasSubstr("ping_pong_pipeline.h")));
  EXPECT_THAT(noticed, testing::Contains(testing::Key(testing::StartsWith(
                           absl::StrCat(subject.wait, " at weft/matmul/")))));
}

TEST(MutationTest, HopperNeedsEveryWaitBarrierAndFence) {
  ExpectEveryOmissionToFault(
      {"sm90", 2, "wgmma_bf16_128x256x64_.*_km_tma_.*_c2x1.*", "WaitWgmma<1>"},
      Products(Dense(DType::kBf16, 256, 512, 5 * 64)));
}

TEST(MutationTest, HopperTeamsNeedEveryWaitBarrierAndFence) {
  ExpectEveryOmissionToFault(
      {"sm90", 2, "wgmma_bf16_128x128x64_.*teams2.*_km_tma_.*", "WaitWgmma<1>"},
      Products(Dense(DType::kBf16, 256, 512, 7 * 64)));
}

TEST(MutationTest, HopperRingNeedsEveryWaitBarrierAndFence) {
  ExpectEveryOmissionToFault(
      {"sm90", 1, "wgmma_bf16_128x256x64_.*ring.*_kk_tma_.*", "WaitWgmma<1>"},
      Products(AlongDepth(128, 512, 5 * 64)));
}

TEST(MutationTest, ClusterSumNeedsEveryWaitBarrierAndFence) {
  Tactic halves = kDirect;
  halves.cluster_parts = 2;
  ExpectEveryOmissionToFault(
      {"sm90", 2, "wgmma_bf16_64x128x64_.*specialized.*_km_tma_.*_ck.*",
       "ArriveInCluster", 0, halves},
      Products(Dense(DType::kBf16, 64, 384, 10 * 64)));
}

TEST(MutationTest, PingPongThroughRegistersNeedsEveryWaitAndBarrier) {
  ExpectEveryOmissionToFault(
      {"gfx942", 1, "mfma_bf16_128x128x64_.*pingpong1_km_.*", "WaitShared", 1},
      Products(Dense(DType::kBf16, 128, 256, 3 * 64)));
}

// With an odd k, the first fill also waits to mend the vector that the edge
// cuts.
TEST(MutationTest, PingPongByDirectCopiesNeedsEveryWaitAndBarrier) {
  ExpectEveryOmissionToFault(
      {"gfx942", 1, "mfma_bf16_128x128x64_.*pingpong2_kk_.*", "WaitGlobal<16>",
       1},
      Products(AlongDepth(128, 256, 3 * 64 + 1)));
}

}  // namespace
}  // namespace weft::test
