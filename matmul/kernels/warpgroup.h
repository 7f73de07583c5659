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
constexpr Blueprint Cooperative(Majors majors) {
  return {
      .block = {.m = 128, .n = 256, .k = 64},
      .tile = TileKind::kWarpgroupMatrix,
      .partitions = {.m = 2, .n = 1},
      .pipeline = Pipeline::kSpecialized,
      .stages = 4,
      .lhs = SwizzledBoxes(majors.lhs),
      .rhs = SwizzledBoxes(majors.rhs),
      .cluster = {.m = 2, .n = 1},
      .writer = Writer::kTensorMap,
  };
}

}  // namespace weft

#endif  // WEFT_MATMUL_KERNELS_WARPGROUP_H_
