// Blueprints on wgmma and tensor maps.

#ifndef WEFT_MATMUL_KERNELS_WARPGROUP_H_
#define WEFT_MATMUL_KERNELS_WARPGROUP_H_

#include "weft/matmul/global/blueprint.h"
#include "weft/matmul/tile/major.h"

namespace weft {

constexpr Operand SwizzledBoxes(Major major) {
  return {.major = major,
          .copy = Copy::kTensorMap,
          .stage = {.swizzle_bytes = 128}};
}

// For large 16-bit products. One producer keeps four stages coming, and two
// consumers multiply 64 x 256 each. The two blocks of a cluster need the same
// rhs, so each loads half of it for both.
constexpr Blueprint Cooperative(Majors majors, int width = 256) {
  return {
      .block = {.m = 128, .n = width, .k = 64},
      .tile = TileKind::kWarpgroupMatrix,
      .partitions = {.m = 2, .n = 1},
      .pipeline = Pipeline::kSpecialized,
      .stages = width > 160 ? 4 : 5,
      .lhs = SwizzledBoxes(majors.lhs),
      .rhs = SwizzledBoxes(majors.rhs),
      .cluster = {.m = 2, .n = 1},
      .writer = Writer::kTensorMap,
  };
}

// For groups of rows, which would pad a pair of blocks twice as much as one.
constexpr Blueprint Abreast(int width) {
  Blueprint blueprint = Cooperative({}, width);
  blueprint.cluster = {.m = 1, .n = 2};
  return blueprint;
}

// Three consumers, for rows that blocks of 128 or pairs of them would pad, or
// would leave in a last wave half empty. The pair shares lhs instead.
constexpr Blueprint Tall(Majors majors, int width) {
  Blueprint blueprint = Cooperative(majors, width);
  blueprint.block.m = 192;
  blueprint.partitions.m = 3;
  blueprint.cluster = {.m = 1, .n = 2};
  blueprint.stages = width > 128 ? 3 : 4;
  return blueprint;
}

// For a short k, or a heavy epilogue. Each consumer has blocks of its own, and
// writes one while the other multiplies.
constexpr Blueprint Alternating(Majors majors) {
  Blueprint blueprint = Cooperative(majors, 128);
  blueprint.partitions = {.m = 1, .n = 1};
  blueprint.teams = 2;
  blueprint.stages = 6;
  return blueprint;
}

// For few blocks of out, each of which a cluster may share. Stages fill the
// shared memory of a multiprocessor with two warpgroups on it.
constexpr Blueprint SplitInCluster(Majors majors, int m, int n) {
  const bool is_swapped = n < m;
  const int resident_blocks = m == 64 ? 2 : 1;
  return {
      .block = {.m = m, .n = n, .k = 64},
      .tile = TileKind::kWarpgroupMatrix,
      .partitions = {.m = m / 64, .n = 1},
      .pipeline = Pipeline::kSpecialized,
      .stages = 200 * 1024 / resident_blocks / ((m + n) * 128),
      .lhs = SwizzledBoxes(majors.lhs),
      .rhs = SwizzledBoxes(majors.rhs),
      .splits_in_cluster = true,
      .writer = is_swapped ? Writer::kElement : Writer::kVector,
      .resident_blocks = resident_blocks,
  };
}

}  // namespace weft

#endif  // WEFT_MATMUL_KERNELS_WARPGROUP_H_
