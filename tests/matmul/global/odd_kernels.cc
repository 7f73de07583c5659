// Blueprints that the cover's sizes leave out: extents and thread counts that
// are no power of two, narrow vectors, mixed copies, larger clusters, and a
// rotated split of k.

#include "weft/matmul/kernels/catalogue.h"
#include "weft/matmul/kernels/warpgroup.h"

namespace weft::test {
namespace {

constexpr Blueprint Boxes(Shape block, Grid partitions, Grid cluster,
                          Major rhs) {
  Blueprint blueprint = Cooperative({Major::kK, rhs});
  blueprint.block = block;
  blueprint.partitions = partitions;
  blueprint.cluster = cluster;
  blueprint.stages = 2;
  return blueprint;
}

constexpr Blueprint kBlueprints[] = {
    {.block = {96, 48, 48},
     .tile = TileKind::kWarpMatrix,
     .partitions = {3, 1},
     .loop = {Buffering::kSliceAhead, Scheduler::kRotated},
     .pipeline = Pipeline::kMultiStage,
     .stages = 3,
     .lhs = {Major::kK, Copy::kAsync, Split::kCyclic, 8, {.swizzle_bytes = 32}},
     .rhs = {Major::kMn, Copy::kRegisters, Split::kCyclic, 16},
     .writer = Writer::kVector},
    {.block = {32, 32, 16},
     .tile = TileKind::kWarpMatrix,
     .partitions = {2, 1},
     .pipeline = Pipeline::kSpecialized,
     .stages = 2,
     .lhs = {Major::kMn, Copy::kRegisters, Split::kStrided, 0},
     .rhs = {Major::kK, Copy::kAsync, Split::kStrided, 4}},
    {.block = {32, 16, 128},
     .tile = TileKind::kWarpMatrix,
     .loop = {.scheduler = Scheduler::kRotated, .depth_splits = 4}},
    Boxes({64, 96, 64}, {1, 2}, {2, 2}, Major::kK),
    Boxes({192, 64, 64}, {3, 1}, {1, 3}, Major::kMn),
    Boxes({128, 32, 128}, {1, 1}, {1, 1}, Major::kK),
};

struct Recipe {
  static constexpr Family For(const Architecture& /*device*/,
                              InputType /*input*/) {
    Family family;
    for (const Blueprint& blueprint : kBlueprints) family.Add(blueprint);
    return family;
  }
};

const CataloguedFamily<F16, Recipe> kKernels;

}  // namespace
}  // namespace weft::test
