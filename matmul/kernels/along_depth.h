// Blueprints on any device's warp matrix instruction, for operands that both
// run along k, as those of quantized products do.

#ifndef WEFT_MATMUL_KERNELS_ALONG_DEPTH_H_
#define WEFT_MATMUL_KERNELS_ALONG_DEPTH_H_

#include "weft/matmul/global/blueprint.h"
#include "weft/matmul/global/shared_plan.h"
#include "weft/matmul/global/spec.h"
#include "weft/platform/language.h"

namespace weft {

// A lane of a narrow warp with range loads may hold twice the operands.
constexpr bool IsShortOfRegisters(const Architecture& device) {
  return device.has_range_loads && device.warp_size == 32;
}

// The most stages, up to `most`, with which the blueprint's resident blocks
// fit.
constexpr Blueprint WithStagesThatFit(Spec spec, int most) {
  const Architecture& device = spec.architecture;
  const int reserved_bytes =
      device.shared_bytes_per_multiprocessor - device.shared_bytes;
  const int room_bytes =
      Min(device.shared_bytes, device.shared_bytes_per_multiprocessor /
                                       spec.blueprint.resident_blocks -
                                   Min(1024, reserved_bytes));
  int& stages = spec.blueprint.stages;
  stages = most;
  while (stages > 2 && SharedBytesOf(spec) > room_bytes) --stages;
  return spec.blueprint;
}

// Completes a spec that has its block, partitions, and weights or promotion.
// Copies are asynchronous where each lane can name its own place.
constexpr Blueprint AlongDepth(Spec spec, int most_stages) {
  Blueprint& blueprint = spec.blueprint;
  const bool is_async = spec.architecture.async_copy == AsyncCopy::kPerLane;
  const Copy copy = is_async ? Copy::kAsync : Copy::kRegisters;
  const int slice_bytes = blueprint.block.k * spec.ElementBytes();
  blueprint.tile = TileKind::kWarpMatrix;
  blueprint.chain = 16 / spec.LaneOperandBytes();
  blueprint.pipeline = Pipeline::kMultiStage;
  blueprint.rhs = {
      .copy = copy,
      .stage = {.swizzle_bytes = slice_bytes % 128 == 0 ? 128 : 64}};
  // A step is so few tiles that spreading would leave the loads no time.
  if (!is_async) blueprint.placement = Placement::kAround;
  blueprint.lhs = blueprint.rhs;
  if (spec.Decodes()) blueprint.lhs.stage = {};
  return WithStagesThatFit(spec, is_async ? most_stages : 2);
}

// The same for operands of any strides and alignment, read by element.
constexpr Blueprint LastResort(const Spec& spec) {
  Blueprint blueprint = AlongDepth(spec, 2);
  blueprint.pipeline = Pipeline::kSimple;
  blueprint.stages = 1;
  blueprint.placement = Placement::kSpread;
  blueprint.rhs.copy = Copy::kLoop;
  blueprint.rhs.vector_bytes = 0;
  blueprint.lhs = blueprint.rhs;
  if (spec.Decodes()) blueprint.lhs = {};
  return blueprint;
}

}  // namespace weft

#endif  // WEFT_MATMUL_KERNELS_ALONG_DEPTH_H_
