// Where a kernel keeps what in its shared memory.

#ifndef WEFT_MATMUL_GLOBAL_SHARED_PLAN_H_
#define WEFT_MATMUL_GLOBAL_SHARED_PLAN_H_

#include "weft/matmul/global/blueprint.h"
#include "weft/matmul/global/spec.h"
#include "weft/matmul/stage/layout.h"
#include "weft/platform/language.h"

namespace weft {

// Byte offsets from the aligned start of a block's shared memory.
struct SharedPlan {
  int alignment = 0;
  int stages = 0;
  int lhs_pitch = 0;  // From one slot's lhs to the next; lhs starts at 0.
  int rhs = 0;
  int rhs_pitch = 0;
  int scratch = 0;  // The writers'. It overlays the stages where they are idle.
  int scratch_pitch = 0;  // From one warp's to the next.
  int cluster_sums = 0;   // They overlay the stages, but not the scratch.
  int barriers = 0;
  int turns = 0;
  int cluster_barriers = 0;
  int end = 0;  // The next ring starts here, if there is one.
};

// What one warp's writers stage their strips in. A tensor-map store reads one
// strip while the next is being staged.
constexpr int ScratchBytesOf(const Spec& spec) {
  const Writer writer = spec.blueprint.writer;
  const int strips = writer == Writer::kTensorMap ? 2
                     : writer == Writer::kVector  ? 1
                                                  : 0;
  return Max(spec.SumStrip().Bytes(), strips * spec.PackedStrip().Bytes());
}

// What SumOverDepth or ClusterSum overlays the stages with: every thread's
// sums, for as many warps as the blocks of the largest cluster can send.
constexpr int DepthSumBytesOf(const Spec& spec) {
  const Blueprint& b = spec.blueprint;
  if (!b.splits_in_cluster && b.loop.depth_splits == 1) return 0;
  const int copies =
      b.tile == TileKind::kWarpVector ? spec.architecture.warp_size : 1;
  const int bytes =
      b.block.m * b.block.n * b.loop.depth_splits * copies * spec.SumBytes();
  const int warps = spec.ConsumerThreads() / spec.architecture.warp_size;
  return b.splits_in_cluster ? bytes / warps * RoundUp(warps, kMaxClusterBlocks)
                             : bytes;
}

constexpr SharedPlan SharedPlanOf(const Spec& spec) {
  const Blueprint& b = spec.blueprint;
  const StageLayout lhs = spec.StageOf(Side::kLhs);
  const StageLayout rhs = spec.StageOf(Side::kRhs);
  SharedPlan plan = {.stages = b.stages};
  plan.alignment = Max(spec.CopiesInBulk() ? 128 : 16,
                       Max(lhs.AlignmentBytes(), rhs.AlignmentBytes()));
  if (b.writer != Writer::kElement) {
    plan.alignment = Max(plan.alignment, spec.PackedStrip().AlignmentBytes());
  }

  const int rhs_bytes = RoundUp(rhs.Bytes(), plan.alignment);
  plan.rhs = RoundUp(lhs.Bytes(), plan.alignment);
  plan.lhs_pitch = b.pipeline == Pipeline::kOrdered ? 0 : plan.rhs + rhs_bytes;
  plan.rhs_pitch = Max(plan.lhs_pitch, rhs_bytes);
  const int stages_end = plan.rhs + (b.stages - 1) * plan.rhs_pitch + rhs_bytes;

  const int teams = b.teams / spec.Rings();
  const int warps =
      teams * spec.ConsumerThreads() / spec.architecture.warp_size;
  const bool overlays = !spec.IsSpecialized() && b.writer != Writer::kTensorMap;
  plan.scratch_pitch = RoundUp(ScratchBytesOf(spec), plan.alignment);
  const int scratch_bytes = warps * plan.scratch_pitch;
  plan.cluster_sums = overlays && b.splits_in_cluster ? scratch_bytes : 0;
  const int used = Max(stages_end, plan.cluster_sums + DepthSumBytesOf(spec));
  plan.scratch = overlays ? 0 : RoundUp(used, plan.alignment);

  plan.barriers = Max(used, plan.scratch + scratch_bytes);
  plan.turns =
      plan.barriers +
      (spec.IsSpecialized() || spec.CopiesInBulk() ? 16 * b.stages : 0);
  plan.cluster_barriers = plan.turns + (teams > 1 ? 16 : 0);
  plan.end = plan.cluster_barriers + (b.splits_in_cluster ? 32 : 0);
  if (spec.Rings() > 1) plan.end = RoundUp(plan.end, plan.alignment);
  return plan;
}

// What the launch asks for, with room to align the start.
constexpr int SharedBytesOf(const Spec& spec) {
  const SharedPlan plan = SharedPlanOf(spec);
  return spec.Rings() * plan.end +
         Max(0, plan.alignment - spec.architecture.shared_alignment);
}

}  // namespace weft

#endif  // WEFT_MATMUL_GLOBAL_SHARED_PLAN_H_
