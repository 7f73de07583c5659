// Each faulty kernel is caught and explained, and its correct twin passes.

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "weft/tests/platform/sim/rig.h"

namespace weft::sim {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;

std::vector<FaultCase> AllCases() {
  std::vector<FaultCase> all;
  Registered<FaultCase>::ForEach(
      [&](const FaultCase& test) { all.push_back(test); });
  return all;
}

std::vector<Options> Schedules() {
  std::vector<Options> all;
  for (uint64_t seed = 0; seed < 8; ++seed) {
    for (const Completion completion :
         {Completion::kSeeded, Completion::kEarliest, Completion::kLatest}) {
      all.push_back({.seed = seed,
                     .completion = completion,
                     .instruction_budget = 100'000});
    }
  }
  return all;
}

std::string Outcome(const Grid& grid, Body body, bool faulty,
                    const Options& options = {}) {
  Rig rig(options);
  rig.scene().faulty = faulty;
  return std::string(rig.Run(grid, body).message());
}

class FaultTest : public testing::TestWithParam<FaultCase> {};

TEST_P(FaultTest, IsNamedUnderTheDefaultSeed) {
  const FaultCase& test = GetParam();
  EXPECT_THAT(
      Outcome(test.grid, test.body, true, Schedules().front()),
      AllOf(ContainsRegex("^kernel tiny on sim:sm90 with seed 0, block [0-9]+, "
                          "thread [0-9]+, "),
            HasSubstr(absl::StrCat(
                ": ", kRuleNames[static_cast<int>(test.rule)], ": ")),
            ContainsRegex(absl::StrCat(
                test.instruction,
                " at (weft/)?tests/platform/sim/[a-z_]+[.](cc|h):[0-9]+"))));
}

TEST_P(FaultTest, OnlyTheFaultyTwinFailsUnderEverySchedule) {
  const FaultCase& test = GetParam();
  for (const Options& options : Schedules()) {
    EXPECT_EQ(Outcome(test.grid, test.body, false, options), "");
    EXPECT_NE(Outcome(test.grid, test.body, true, options), "") << options.seed;
  }
}

INSTANTIATE_TEST_SUITE_P(, FaultTest, testing::ValuesIn(AllCases()),
                         [](const auto& test) { return test.param.name; });

TEST(FaultsTest, EveryRuleHasACase) {
  std::set<Rule> rules;
  for (const FaultCase& test : AllCases()) rules.insert(test.rule);
  EXPECT_EQ(rules.size(), std::size(kRuleNames));
}

TEST(FaultsTest, ARaceNamesBothSidesAndItsSeedReplaysIt) {
  constexpr int kLine = __LINE__;
  const Body body = [](const Scene&) {
    if (Tid() == 3) Arch::StoreShared(Stage(), 1);
    if (Tid() == 40) Arch::StoreShared(Stage(), 2);
  };
  const auto side = [](int thread, int line) {
    return HasSubstr(absl::StrCat(
        "block 0, thread ", thread,
        ", StoreShared at tests/platform/sim/fault_test.cc:", line));
  };
  std::set<bool> orders;
  for (uint64_t seed = 0; seed < 8; ++seed) {
    const std::string fault = Outcome({64}, body, true, {.seed = seed});
    EXPECT_THAT(fault, AllOf(side(3, kLine + 2), side(40, kLine + 3),
                             HasSubstr(absl::StrCat("seed ", seed))));
    EXPECT_EQ(fault, Outcome({64}, body, true, {.seed = seed}));
    orders.insert(fault.find("thread 3,") < fault.find("thread 40,"));
  }
  EXPECT_EQ(orders.size(), 2);
}

TEST(FaultsTest, ADeadlockSaysWhoWaitsForWhat) {
  const Body body = [](const Scene& scene) {
    InitBarriers(2);
    if (Tid() == 0) StartLoad(scene, Scene::kBoxBytes + 16);
    if (Tid() < 32) Arch::WaitBarrier(Full(), 0);
    Arch::SyncBlock();
  };
  EXPECT_THAT(Outcome({96}, body, true),
              AllOf(ContainsRegex("threads 0 to 31, in WaitBarrier at [^\n]*"
                                  "phase 0 [^\n]* lacks 1 of 2 arrivals and 16 "
                                  "bytes"),
                    ContainsRegex("threads 32 to 95, in SyncBlock at [^\n]*64 "
                                  "of 96 threads")));
}

}  // namespace
}  // namespace weft::sim
