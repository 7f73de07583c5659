// The faults, silent behaviours and bank conflicts of simulated AMD targets.

#include "weft/runtime/simulator.h"

#include <cstdint>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "gtest/gtest.h"
#include "weft/platform/language.h"
#include "weft/runtime/status.h"
#include "weft/tests/platform/amd/mistake.h"

namespace weft::amd_test {
namespace {

struct Outcome {
  float product = 0;
  int64_t bank_conflicts = 0;
};

// The data opens with `first_bytes`.
absl::StatusOr<Outcome> Simulate(const char* architecture, const char* name,
                                 Params params, uint64_t first_bytes = 0) {
  WEFT_ASSIGN_OR_RETURN(const auto device, OpenSimulator(architecture));
  WEFT_ASSIGN_OR_RETURN(const LoadedKernel kernel, device->FindKernel(name));
  WEFT_ASSIGN_OR_RETURN(const Buffer data, device->Allocate(kDataBytes));
  params.data = data.data();
  WEFT_RETURN_IF_ERROR(device->CopyToDevice(params.data, &first_bytes, 8));
  WEFT_RETURN_IF_ERROR(device->Launch(kernel, params, {}));
  Outcome outcome = {
      .bank_conflicts =
          Simulator::From(*device)->TakeReports().at(0).counts.bank_conflicts};
  WEFT_RETURN_IF_ERROR(device->CopyToHost(
      &outcome.product, static_cast<float*>(params.data) + 2, sizeof(float)));
  return outcome;
}

TEST(AmdSimulator, CatchesEachMistakeAndPassesTheKernelWithoutIt) {
  const struct {
    const char* architecture;
    const char* kernel;
    Mistake mistake;
    const char* words;
  } cases[] = {
      {"gfx942", "copies", Mistake::kDestinationByLane, "differs by lane"},
      {"gfx942", "copies", Mistake::kWeakWait, "shared-memory race"},
      {"gfx950", "copies", Mistake::kWeakWait, "shared-memory race"},
      {"gfx942", "copies", Mistake::kNoBarrierAfterWait, "shared"},
      {"gfx942", "copies", Mistake::kRefillBeforeReadsEnd,
       "shared-memory race"},
      {"gfx90a", "copies", Mistake::kExitWithCopyPending,
       "no WaitGlobal covers"},
      {"gfx942", "staging", Mistake::kStoreNotWaitedFor, "shared-memory race"},
      {"gfx1201", "staging", Mistake::kStoreNotWaitedFor, "shared-memory race"},
      {"gfx942", "staging", Mistake::kWordAcrossTheEnd, "within a word"},
      {"gfx942", "staging", Mistake::kMisalignedRange, "misaligned"},
      {"gfx942", "staging", Mistake::kRangePastAllocation, "out of bounds"},
      {"gfx1100", "product_f16", Mistake::kHalvesDiffer,
       "same operands as lane 4"},
      {"gfx942", "product_f16", Mistake::kLaneSkipsMultiply, "divergent"},
  };
  for (const auto& [architecture, kernel, mistake, words] : cases) {
    SCOPED_TRACE(testing::Message()
                 << architecture << ", mistake " << static_cast<int>(mistake));
    EXPECT_EQ(Simulate(architecture, kernel, {}).status(), absl::OkStatus());
    const std::string fault(Simulate(architecture, kernel, {.mistake = mistake})
                                .status()
                                .message());
    for (const char* part : {words, kernel, "kernels.cc:", "seed"}) {
      EXPECT_TRUE(absl::StrContains(fault, part)) << part << " in " << fault;
    }
  }
}

TEST(AmdSimulator, OnlyGfx90aFlushesSubnormals) {
  constexpr uint64_t kSmallestTimesOne = 0x3C00'0001;
  for (const std::string name :
       {"gfx90a", "gfx942", "gfx950", "gfx1100", "gfx1201"}) {
    const auto outcome =
        Simulate(name.c_str(), "product_f16", {}, kSmallestTimesOne);
    ASSERT_TRUE(outcome.ok()) << outcome.status();
    EXPECT_EQ(outcome->product, name == "gfx90a" ? 0 : 0x1p-24F) << name;
  }
}

TEST(AmdSimulator, Tf32InputsAreTruncated) {
  const Array<float, 2> inputs = {1 + 0x1p-10F + 0x1.8p-11F, 1};
  const auto outcome =
      Simulate("gfx942", "product_tf32", {}, BitCast<uint64_t>(inputs));
  ASSERT_TRUE(outcome.ok()) << outcome.status();
  EXPECT_EQ(outcome->product, 1 + 0x1p-10F);
}

// Padding each slice by one chunk would serve consecutive lanes, and does not
// serve the groups of these targets.
TEST(AmdSimulator, CountsBankConflictsByTheTargetsLaneGroups) {
  const struct {
    const char* architecture;
    int pitch_bytes;
    int swizzle_mask;
    int conflicts;
  } cases[] = {
      {"gfx942", 128, 0, 8 * 3}, {"gfx942", 144, 0, 8}, {"gfx942", 128, 7, 0},
      {"gfx950", 128, 0, 4 * 3}, {"gfx950", 272, 0, 4}, {"gfx950", 128, 7, 0},
  };
  for (const auto& [architecture, pitch_bytes, swizzle_mask, conflicts] :
       cases) {
    const auto outcome =
        Simulate(architecture, "banks",
                 {.pitch_bytes = pitch_bytes, .swizzle_mask = swizzle_mask});
    ASSERT_TRUE(outcome.ok()) << outcome.status();
    EXPECT_EQ(outcome->bank_conflicts, conflicts)
        << architecture << ", pitch " << pitch_bytes;
  }
}

}  // namespace
}  // namespace weft::amd_test
