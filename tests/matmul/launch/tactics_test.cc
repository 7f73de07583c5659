// Splits, repacks and the workspace, on a device that only records.

#include <cstdint>
#include <random>
#include <string>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "weft/matmul/launch/search.h"
#include "weft/matmul/matmul.h"
#include "weft/tests/matmul/launch/made_up.h"
#include "weft/tests/support/recording_device.h"
#include "weft/tests/support/status_matchers.h"

namespace weft::test {
namespace {

class Tactics : public testing::Test {
 protected:
  RecordingDevice device_{RecordingDevice::Like(kSm90)};
};

Options WithEveryPass() {
  return {.workspace = {At(4), 1 << 30}, .tactic = {.workspace_parts = 2}};
}

TEST_F(Tactics, QueuesEveryLaunchOnTheStreamAndChainsThem) {
  int stream = 0;
  Options call = WithEveryPass();
  call.stream = &stream;
  ASSERT_OK(Matmul(device_, Unaligned(), call));
  std::string names;
  for (const auto& [kernel, options, bytes] : device_.launches) {
    EXPECT_EQ(options.stream.native(), &stream);
    EXPECT_EQ(options.dependent, !names.empty());
    names += std::string(kernel->info.name.c_str()).substr(0, 6) + " ";
  }
  EXPECT_EQ(names, "repack repack wgmma_ reduce ");
}

TEST_F(Tactics, KeepsEveryLaunchToMaxMultiprocessors) {
  for (const int most : {1, 3, 7, 100}) {
    device_.launches.clear();
    Options options = WithEveryPass();
    options.max_multiprocessors = most;
    ASSERT_OK(Matmul(device_, Unaligned(), options));
    EXPECT_EQ(device_.launches.size(), 4);
    options.tactic = {};
    ASSERT_OK(Matmul(device_, Linear(16, 128, 8192), options));
    ASSERT_OK(Matmul(device_, Batched({999, 8, 8}, {999, 8, 8}, {999, 8, 8}),
                     options));
    for (const auto& launch : device_.launches) {
      EXPECT_LE(launch.options.blocks, most);
      EXPECT_FALSE(launch.options.dependent);
    }
  }
}

TEST_F(Tactics, SaysWhatWorkspaceItWantsAndMakesDoWithLess) {
  EXPECT_EQ(WorkspaceBytesWanted(device_, Linear(4096, 4096, 4096)).value(), 0);
  for (const Problem& problem : {Unaligned(), Linear(8, 64, 500000)}) {
    const int64_t wanted = WorkspaceBytesWanted(device_, problem).value();
    ASSERT_GT(wanted, 0);
    const auto plan = [&](int64_t bytes) {
      return MakePlan(device_, problem, {.workspace = {At<char>(4, 3), bytes}})
          .value();
    };
    EXPECT_EQ(plan(wanted).workspace_bytes(), wanted);
    EXPECT_EQ(plan(2 * wanted).modelled_us(), plan(wanted).modelled_us());
    for (const int64_t bytes :
         {wanted - 1, wanted / 3, int64_t{1}, int64_t{0}}) {
      EXPECT_LE(plan(bytes).workspace_bytes(), bytes);
      EXPECT_GT(plan(bytes).modelled_us(), plan(wanted).modelled_us());
      EXPECT_OK(plan(bytes).Run());
    }
    device_.launches.clear();
    EXPECT_ERROR(plan(wanted).Run(problem.pointers(), {}, {At(5), wanted - 1}),
                 kInvalidArgument, absl::StrCat("this plan uses ", wanted));
    EXPECT_TRUE(device_.launches.empty());
  }
}

TEST_F(Tactics, RepacksABroadcastInputOnce) {
  Problem problem =
      Batched({6, 1, 1024, 1023}, {1, 5, 1023, 1024}, {6, 5, 1024, 1024});
  ASSERT_OK_AND_ASSIGN(
      const Plan plan,
      MakePlan(device_, problem, {.workspace = {At(4), 1 << 30}}));
  EXPECT_EQ(plan.repacks(), 1);
  EXPECT_NEAR(plan.workspace_bytes(), 6 * 1024 * 1024 * 2, 1024);
}

TEST_F(Tactics, FollowsATacticOrSaysWhyNot) {
  const Problem problem = Linear(64, 64, 4096);
  const Workspace workspace = {At(4), 1 << 20};
  for (const Tactic tactic :
       {Tactic{true, 4, 3}, {false, 1, 1}, {false, 8, 1}}) {
    ASSERT_OK_AND_ASSIGN(
        const Plan plan,
        MakePlan(device_, problem, {.workspace = workspace, .tactic = tactic}));
    EXPECT_EQ(plan.tactic(), tactic);
  }
  EXPECT_ERROR(MakePlan(device_, problem, {.tactic = {.workspace_parts = 2}}),
               kFailedPrecondition, "cannot split k");
  EXPECT_ERROR(MakePlan(device_, problem, {.tactic = {.cluster_parts = 3}}),
               kInvalidArgument, "cluster_parts is 3");
  EXPECT_ERROR(MakePlan(device_, problem, {.tactic = {.workspace_parts = -1}}),
               kInvalidArgument, "workspace_parts is -1");
  EXPECT_THAT(MakePlan(device_, Linear(16, 4096, 14336))->Explain(),
              testing::ContainsRegex(
                  "Chose wgmma[^ ]* \\(swapped, k/[248] in a cluster\\).*"
                  "is modelled at 1\\.[0-9]+ times as long: busy"));
}

// The bounds that make planning quick must never drop the fastest way.
// Its bounds lose nothing. The kernels that it passes over unweighed may now
// and then have been a little better.
TEST(Search, FindsTheBestOfAllWays) {
  std::mt19937 random(1);
  const auto extent = [&] {
    return (int64_t{1} << random() % 14) * (2 + random() % 3) -
           random() % 8 / 7;
  };
  for (const Architecture* architecture : {&kSm80, &kSm90, &kGfx942}) {
    RecordingDevice device(RecordingDevice::Like(*architecture));
    const auto& catalogue = device.Derived<launch::Catalogue>();
    const auto& candidates =
        catalogue.For(launch::Normalize(Linear(1, 1, 1))).candidates;
    int misses = 0;
    for (int draw = 0; draw < 500; ++draw) {
      const launch::Request request(
          Linear(extent(), extent(), extent()),
          {.workspace = {nullptr, draw % 3 << 24},
           .max_multiprocessors = draw % 5 == 0 ? 30 : 0});
      launch::Search search(catalogue, request);
      const float least = search.All(candidates, {}).at(0).cycles;
      const float found = search.Best(candidates, {}).cycles;
      EXPECT_NEAR(found / least, 1, 0.05) << draw;
      misses += found / least > 1.00001F ? 1 : 0;
    }
    EXPECT_LE(misses, 5) << architecture->name;
  }
}

TEST_F(Tactics, LoadsEveryClusterSizeWhenTheDeviceOpens) {
  const int loads = device_.loads;
  ASSERT_OK(
      Matmul(device_, Linear(16, 16, 8192), {.tactic = {.cluster_parts = 4}}));
  EXPECT_EQ(device_.launches.at(0).kernel->info.cluster_blocks, 4);
  EXPECT_EQ(device_.loads, loads);
}

}  // namespace
}  // namespace weft::test
