// A pairwise cover of the engine: any two choices that go together in some
// valid blueprint meet in one of these. blueprint_test checks that they do.

#ifndef WEFT_TESTS_MATMUL_GLOBAL_COVER_H_
#define WEFT_TESTS_MATMUL_GLOBAL_COVER_H_

#include "weft/matmul/global/blueprint.h"
#include "weft/matmul/global/spec.h"
#include "weft/platform/architecture.h"
#include "weft/platform/numeric.h"

namespace weft::test {

inline constexpr StageFormat kFormats[] = {
    {},
    {.padding_bytes = 16},
    {.swizzle_bytes = 32},
    {.swizzle_bytes = 64},
    {.swizzle_bytes = 128},
    {.arrangement = Arrangement::kTiledByRow},
    {.arrangement = Arrangement::kTiledByColumn, .swizzle_bytes = 64},
    {.arrangement = Arrangement::kTiledByOwner, .padding_bytes = 16},
};

// One digit each for tile kind, split, copy, pipeline and stage format.
using Combination = Array<int, 5>;
inline constexpr Combination kChoiceCounts = {5, 7, 4, 4, 8};

constexpr bool IsMatrix(Combination combination) {
  const auto tile = static_cast<TileKind>(combination[0]);
  return tile != TileKind::kRegister && tile != TileKind::kWarpVector;
}

// A small kernel of that combination. `seed` varies every other choice.
constexpr Spec SpecOf(Combination combination, int seed) {
  const auto draw = [&](int count) {
    const int drawn = seed % count;
    seed = seed / count + 7 * drawn;
    return drawn;
  };
  Spec spec = {kSm90, {IsMatrix(combination) ? DType::kBf16 : DType::kF32}};
  Blueprint& b = spec.blueprint;
  b.tile = static_cast<TileKind>(combination[0]);
  b.pipeline = static_cast<Pipeline>(combination[3]);
  b.lhs = {.copy = static_cast<Copy>(combination[2]),
           .split = static_cast<Split>(combination[1]),
           .stage = kFormats[combination[4]]};
  b.rhs = b.lhs;
  b.stages = b.pipeline == Pipeline::kSimple    ? 1
             : b.pipeline == Pipeline::kOrdered ? 2
                                                : 2 + draw(2);
  b.partitions = {2, 2};
  if (b.lhs.split == Split::kOrdered) {
    b.rhs.split = Split::kTilewise;
    b.partitions = {4, 1};
  }
  if (b.tile == TileKind::kWarpVector) {
    b.block = {4, 8, 128};
  } else {
    b.block = {64, 64, IsMatrix(combination) ? 64 : 32};
    b.lhs.major = static_cast<Major>(draw(2));
    b.rhs.major = static_cast<Major>(draw(2));
  }
  if (spec.IsWarpgroup()) {
    b.partitions = {1, 1};
    b.placement = Placement::kFinish;
    // Only an lhs in registers may come from a stage that wgmma cannot read.
    if (b.rhs.stage.arrangement != Arrangement::kStrided ||
        b.rhs.stage.swizzle_bytes == 0) {
      b.rhs.stage = {.swizzle_bytes = 128};
      if (b.rhs.copy == Copy::kBulk) b.rhs.copy = Copy::kRegisters;
    }
  } else {
    b.loop = {static_cast<Buffering>(draw(3)), static_cast<Scheduler>(draw(2))};
    b.placement = static_cast<Placement>(draw(3));
  }
  if (IsMatrix(combination)) b.writer = static_cast<Writer>(draw(3));
  return spec;
}

inline constexpr Combination kCover[] = {
    {0, 0, 0, 1, 5}, {0, 0, 3, 0, 2}, {0, 1, 1, 0, 6}, {0, 2, 0, 1, 0},
    {0, 2, 0, 1, 7}, {0, 3, 0, 0, 3}, {0, 3, 0, 2, 0}, {0, 3, 0, 2, 6},
    {0, 3, 1, 2, 3}, {0, 3, 1, 2, 7}, {0, 3, 2, 2, 1}, {0, 4, 2, 0, 0},
    {0, 5, 0, 3, 5}, {0, 5, 1, 3, 7}, {0, 5, 2, 0, 1}, {0, 6, 0, 1, 4},
    {1, 0, 3, 3, 0}, {1, 1, 0, 0, 7}, {1, 1, 2, 1, 0}, {1, 2, 1, 3, 4},
    {1, 2, 2, 3, 1}, {1, 3, 0, 2, 2}, {1, 3, 0, 2, 5}, {1, 3, 1, 1, 2},
    {1, 3, 1, 2, 4}, {1, 4, 0, 0, 3}, {1, 5, 1, 1, 6}, {1, 6, 1, 0, 5},
    {1, 6, 1, 3, 1}, {2, 0, 3, 1, 3}, {2, 1, 1, 3, 4}, {2, 2, 1, 0, 2},
    {2, 4, 0, 1, 4}, {2, 5, 1, 0, 3}, {2, 5, 1, 1, 2}, {2, 6, 1, 0, 3},
    {3, 0, 2, 0, 1}, {3, 0, 3, 0, 4}, {3, 1, 2, 1, 1}, {3, 2, 0, 1, 6},
    {3, 2, 0, 3, 3}, {3, 2, 1, 0, 5}, {3, 4, 0, 1, 7}, {3, 5, 1, 0, 0},
    {3, 6, 0, 3, 2}, {3, 6, 1, 0, 6}, {4, 0, 1, 1, 6}, {4, 0, 1, 1, 7},
    {4, 1, 0, 1, 3}, {4, 1, 0, 3, 5}, {4, 1, 1, 1, 2}, {4, 4, 0, 0, 2},
    {4, 4, 1, 1, 5}, {4, 4, 1, 3, 6}, {4, 4, 2, 3, 1}, {4, 5, 0, 0, 1},
    {4, 5, 1, 0, 4}, {4, 6, 1, 0, 7}, {4, 6, 2, 1, 0},
};

inline constexpr int kCoverSize = sizeof(kCover) / sizeof(Combination);

constexpr Spec CoverSpec(int index) { return SpecOf(kCover[index], index); }

}  // namespace weft::test

#endif  // WEFT_TESTS_MATMUL_GLOBAL_COVER_H_
