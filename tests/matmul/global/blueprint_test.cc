// The validator, kernel names, and the cover's claim to be one.

#include <gtest/gtest.h>

#include <functional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "weft/matmul/global/name.h"
#include "weft/matmul/global/validate.h"
#include "weft/matmul/kernels/ranged.h"
#include "weft/matmul/kernels/streaming.h"
#include "weft/matmul/kernels/warpgroup.h"
#include "weft/tests/matmul/global/cover.h"

namespace weft::test {
namespace {

constexpr InputType kBf16 = kInputTypeOf<Bf16>;
constexpr Spec kHopper = {kSm90, kBf16, Cooperative({})};
constexpr Spec kAmpere = {kSm80, kBf16,
                          Streaming({}, kBf16, StreamingSizes::kDeep)};

constexpr Spec kTurning = {
    kGfx942, kBf16, Ranged({Major::kK, Major::kMn}, kGfx942, kBf16, 256)};
constexpr Spec kDirect = {kGfx950, kBf16, Ranged({}, kGfx950, kBf16, 128)};

struct Breach {
  Rule rule;
  Spec valid;
  std::function<void(Spec&, Blueprint&)> change;
};

#define BREACH(rule, valid, ...)                                 \
  {Rule::rule, valid,                                            \
   []([[maybe_unused]] Spec& s, [[maybe_unused]] Blueprint& b) { \
     __VA_ARGS__;                                                \
   }}

const std::vector<Breach>& Breaches() {
  static const std::vector<Breach> kAll = {
      BREACH(kNoWarpMatrix, kAmpere, s.input = kInputTypeOf<float>),
      BREACH(kNoWarpgroupMatrix, kHopper, s.architecture = kSm80),
      BREACH(kNoAsyncCopy, kAmpere, s.architecture = kGfx1100),
      BREACH(kNoBulkCopy, kAmpere, b.writer = Writer::kTensorMap),
      BREACH(kNoSharedBarriers, kAmpere, s.architecture = kGfx942,
             b.lhs.copy = b.rhs.copy = Copy::kRegisters,
             b.pipeline = Pipeline::kSpecialized),
      BREACH(kNoAsyncCopy, kDirect, s.architecture = kGfx942),
      BREACH(kNoRangeLoads, kTurning, s.architecture = kSm80),
      BREACH(kChain, kTurning, b.chain = 4),
      BREACH(kCopiesInFlight, kDirect, b.stages = 4,
             b.lhs.vector_bytes = b.rhs.vector_bytes = 4),
      BREACH(kSwizzleKey, kHopper, b.lhs.stage.key = SwizzleKey::kFolded),
      BREACH(kLaneOrderStage, kDirect, b.lhs.vector_bytes = 8),
      BREACH(kTransposingCopy, kTurning, b.lhs.transposes = true),
      BREACH(kPingPongPipeline, kTurning, b.stages = 2),
      BREACH(kSharedMemory, kAmpere, s.architecture = kSm89),
      BREACH(kPositive, kAmpere, b.partitions.n = 0),
      BREACH(kTf32Tile, kAmpere, s.input = kInputTypeOf<Tf32>,
             b.tile = TileKind::kRegister),
      BREACH(kTilesDivideBlock, kAmpere, b.block.k = 24),
      BREACH(kThreads, kAmpere, b.partitions = {8, 8}),
      BREACH(kVectorTileMajor, kAmpere, b.tile = TileKind::kWarpVector,
             b.block.k = 256, b.rhs.major = Major::kMn),
      BREACH(kWarpgroupWidth, kHopper, b.block.n = 264),
      BREACH(kWarpgroupRegisters, kHopper, b.block.m = 256,
             b.partitions = {4, 1}, b.stages = 2),
      BREACH(kWarpgroupStage, kHopper, b.rhs.stage = {}),
      BREACH(kWarpgroupLoop, kHopper, b.loop.buffering = Buffering::kTwoRhs),
      BREACH(kVectorWidth, kAmpere, b.lhs.vector_bytes = 12),
      BREACH(kSwizzle, kAmpere, b.block.k = 32),
      BREACH(kPadding, kAmpere, b.lhs.stage.padding_bytes = 16),
      BREACH(kSplitTiles, kAmpere, s.input = kInputTypeOf<int8_t>,
             b.tile = TileKind::kRegister, b.lhs.stage = {},
             b.lhs.split = Split::kCyclic),
      BREACH(kStridedSplit, kAmpere, b.block.m = 48, b.partitions = {1, 8}),
      BREACH(kTilewiseSplit, kAmpere, b.block.m = 48, b.partitions = {1, 8},
             b.lhs.split = Split::kTilewise),
      BREACH(kOrderedSplit, kAmpere, b.lhs.split = Split::kOrdered),
      BREACH(kCooperativeSplit, kAmpere, b.block.k = 560, b.partitions = {1, 1},
             b.lhs.stage = {}, b.lhs.split = Split::kCooperative),
      BREACH(kUnitCountSplit, kAmpere, b.partitions = {2, 2},
             b.rhs.split = Split::kMaximizeUnitCount),
      BREACH(kMixedCopies, kHopper, b.lhs.copy = Copy::kRegisters),
      BREACH(kBulkStage, kAmpere, s.architecture = kSm90,
             b.lhs.copy = b.rhs.copy = Copy::kBulk),
      BREACH(kTensorMapStage, kHopper, b.lhs.split = Split::kCyclic),
      BREACH(kTensorMapBox, kHopper, b.block = {512, 32, 64}),
      BREACH(kCluster, kAmpere, b.cluster = {2, 1}),
      BREACH(kTeams, kAmpere, b.teams = 2),
      BREACH(kDepthSplit, kHopper, b.splits_in_cluster = true),
      BREACH(kShiftedCopy, kAmpere, b.lhs.shifts = true),
      BREACH(kStageCount, kHopper, b.stages = 1),
      BREACH(kOrderedPipeline, kAmpere, b.pipeline = Pipeline::kOrdered,
             b.stages = 2),
      BREACH(kPackedWriter, kAmpere, b.tile = TileKind::kRegister),
  };
  return kAll;
}

TEST(Validate, NamesTheRuleThatAChangeBreaks) {
  for (const Breach& breach : Breaches()) {
    Spec spec = breach.valid;
    EXPECT_STREQ(Describe(Validate(spec)), "");
    breach.change(spec, spec.blueprint);
    EXPECT_STREQ(Describe(Validate(spec)), Describe(breach.rule));
  }
}

TEST(Validate, TellsADeviceLimitFromAnInvalidBlueprint) {
  EXPECT_TRUE(IsDeviceLimit(Rule::kNoWarpMatrix));
  EXPECT_TRUE(IsDeviceLimit(Rule::kSharedMemory));
  EXPECT_FALSE(IsDeviceLimit(Rule::kPositive));
  EXPECT_FALSE(IsDeviceLimit(Rule::kNone));
}

TEST(Name, SpellsOutTheBlueprint) {
  EXPECT_STREQ(
      NameOf({kSm90, kBf16, Cooperative({Major::kK, Major::kMn})}).c_str(),
      "wgmma_bf16_128x256x64_p2x1_specialized4_km_tma_sw128_c2x1_tmaout");
}

using Pair = std::tuple<int, int, int, int>;

void AddPairs(Combination choices, std::set<Pair>& pairs) {
  for (int i = 0; i < Combination::kSize; ++i) {
    for (int j = 0; j < i; ++j) pairs.insert({i, choices[i], j, choices[j]});
  }
}

TEST(Cover, HoldsEveryPairOfEveryValidCombination) {
  std::set<Pair> valid;
  std::set<std::string> names;
  size_t combinations = 0;
  for (int number = 0;; ++number) {
    Combination choices;
    int rest = number;
    for (int i = 0; i < Combination::kSize; ++i) {
      choices[i] = rest % kChoiceCounts[i];
      rest /= kChoiceCounts[i];
    }
    if (rest != 0) break;
    const Spec spec = SpecOf(choices, number);
    if (Validate(spec) != Rule::kNone) continue;
    AddPairs(choices, valid);
    names.insert(NameOf(spec).c_str());
    ++combinations;
  }
  std::set<Pair> covered;
  for (const Combination& choices : kCover) AddPairs(choices, covered);
  EXPECT_EQ(covered, valid);
  EXPECT_EQ(names.size(), combinations) << "two blueprints share a name";
}

}  // namespace
}  // namespace weft::test
