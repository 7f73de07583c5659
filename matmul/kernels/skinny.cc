// Kernels for products with few blocks of out, which must split k to use the
// chip. With few rows the planner swaps the operands, so that the weights are
// the long lhs, and each of their bytes is read once.

#include <initializer_list>

#include "weft/matmul/kernels/catalogue.h"
#include "weft/matmul/kernels/ranged.h"
#include "weft/matmul/kernels/streaming.h"
#include "weft/matmul/kernels/warpgroup.h"

namespace weft {
namespace {

// 32 rows of weights by 16 tokens, and a quarter of each stage for every warp.
constexpr Blueprint SplitAmongWarps(Majors majors, const Architecture& device,
                                    InputType input) {
  Blueprint blueprint =
      device.has_range_loads
          ? Ranged(majors, device, input, 64)
          : Streaming(majors, input, {32, 16, 256, {1, 1}, 4});
  if (device.has_range_loads) {
    blueprint.lhs.stage.swizzle_bytes = blueprint.rhs.stage.swizzle_bytes = 128;
    if (blueprint.lhs.copy == Copy::kAsync) blueprint.stages = 5;
  }
  // A folded swizzle spans 32 slices.
  const bool is_folded = blueprint.rhs.stage.key == SwizzleKey::kFolded;
  blueprint.block = {.m = 32, .n = is_folded ? 32 : 16, .k = 128};
  blueprint.partitions = {.m = 1, .n = 1};
  blueprint.loop = {.depth_splits = 4};
  blueprint.writer = Writer::kElement;
  blueprint.resident_blocks = 2;
  return blueprint;
}

// A vector times a matrix, on plain multiply-adds: four columns for each warp.
constexpr Blueprint OneRow(const Architecture& device, InputType input) {
  const bool is_async = device.async_copy == AsyncCopy::kPerLane;
  const Copy copy = is_async ? Copy::kAsync : Copy::kRegisters;
  return {
      .block = {.m = 1,
                .n = 16,
                .k = device.warp_size * 16 / BytesOf(input.dtype)},
      .tile = TileKind::kWarpVector,
      .partitions = {.m = 1, .n = 4},
      .pipeline = Pipeline::kMultiStage,
      .stages = is_async ? 5 : 2,
      .lhs = {.copy = copy, .split = Split::kCyclic},
      .rhs = {.copy = copy},
  };
}

struct Recipe {
  static constexpr Family For(const Architecture& device, InputType input) {
    Family family;
    family.Add(OneRow(device, input));
    if (BytesOf(input.dtype) != 2) return family;
    if (!device.has_warpgroup_matrix) {
      family.Add(SplitAmongWarps({Major::kK, Major::kK}, device, input));
      if (!device.has_range_loads) {
        family.Add(SplitAmongWarps({Major::kMn, Major::kK}, device, input));
      }
      return family;
    }
    for (const Major weights : {Major::kK, Major::kMn}) {
      family.Add(SplitInCluster({weights, Major::kK}, 64, 16));
      family.Add(SplitInCluster({weights, Major::kK}, 64, 32));
    }
    family.AddLayouts(3, SplitInCluster, 64, 128);
    family.AddLayouts(2, SplitInCluster, 128, 128);
    return family;
  }
};

const CataloguedFamily<WEFT_INPUT, Recipe> kKernels;

}  // namespace
}  // namespace weft
