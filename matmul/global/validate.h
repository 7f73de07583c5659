// The one validator of blueprints, for the host and the compiler.

#ifndef WEFT_MATMUL_GLOBAL_VALIDATE_H_
#define WEFT_MATMUL_GLOBAL_VALIDATE_H_

#include <initializer_list>

#include "weft/matmul/global/blueprint.h"
#include "weft/matmul/global/register_plan.h"
#include "weft/matmul/global/rules.h"
#include "weft/matmul/global/shared_plan.h"
#include "weft/matmul/global/spec.h"
#include "weft/matmul/global/work_split.h"
#include "weft/matmul/stage/layout.h"
#include "weft/platform/architecture.h"

namespace weft {
namespace validate {

constexpr bool IsAlongDepth(const Spec& spec) {
  return spec.StageOf(Side::kLhs).major == Major::kK &&
         spec.StageOf(Side::kRhs).major == Major::kK;
}

constexpr Rule Basics(const Spec& spec) {
  const Blueprint& b = spec.blueprint;
  for (const int count :
       {b.block.m, b.block.n, b.block.k, b.partitions.m, b.partitions.n,
        b.chain, b.cluster.m, b.cluster.n, b.stages, b.teams,
        b.loop.depth_splits, b.resident_blocks}) {
    if (count < 1) return Rule::kPositive;
  }
  const bool is_matrix = spec.IsWarpgroup() || b.tile == TileKind::kWarpMatrix;
  return spec.input.tf32 && !is_matrix ? Rule::kTf32Tile : Rule::kNone;
}

constexpr Rule Instructions(const Spec& spec) {
  const Blueprint& b = spec.blueprint;
  const Architecture& device = spec.architecture;
  if (b.tile == TileKind::kWarpMatrix && spec.WarpMatrixShape().k == 0) {
    return Rule::kNoWarpMatrix;
  }
  if (spec.IsWarpgroup() &&
      (!device.has_warpgroup_matrix || spec.ElementBytes() > 2 ||
       IsFnuz(spec.input.dtype))) {
    return Rule::kNoWarpgroupMatrix;
  }
  for (const Operand& operand : {b.lhs, b.rhs}) {
    if (operand.copy == Copy::kAsync &&
        (operand.vector_bytes < 4 ||
         operand.vector_bytes > device.async_copy_bytes)) {
      return Rule::kNoAsyncCopy;
    }
  }
  if ((b.pipeline == Pipeline::kPingPong || b.lhs.transposes ||
       b.rhs.transposes) &&
      !device.has_range_loads) {
    return Rule::kNoRangeLoads;
  }
  if (b.chain > 1 &&
      (b.tile != TileKind::kWarpMatrix || !IsPowerOfTwo(b.chain) ||
       b.chain * spec.LaneOperandBytes() > 16)) {
    return Rule::kChain;
  }
  if ((spec.CopiesInBulk() || b.writer == Writer::kTensorMap ||
       b.splits_in_cluster) &&
      !device.has_bulk_copy) {
    return Rule::kNoBulkCopy;
  }
  return spec.IsSpecialized() && !device.has_shared_barriers
             ? Rule::kNoSharedBarriers
             : Rule::kNone;
}

constexpr Rule Tiles(const Spec& spec) {
  const Blueprint& b = spec.blueprint;
  const Shape tile = spec.TileShape();
  if (tile.n == 0 || b.block.m % (b.partitions.m * tile.m) != 0 ||
      b.block.n % (b.partitions.n * tile.n) != 0 ||
      b.block.k % (b.loop.depth_splits * tile.k) != 0) {
    return Rule::kTilesDivideBlock;
  }
  if (spec.Threads() > kMaxBlockThreads) return Rule::kThreads;
  if (b.tile == TileKind::kWarpVector &&
      (b.lhs.major != Major::kK || b.rhs.major != Major::kK)) {
    return Rule::kVectorTileMajor;
  }
  if (!spec.IsWarpgroup()) return Rule::kNone;
  if (tile.n % 8 != 0 || tile.n > 256) return Rule::kWarpgroupWidth;
  if (spec.ElementBytes() == 1 && (b.tile != TileKind::kWarpgroupMatrix ||
                                   !IsAlongDepth(spec) || tile.n % 16 != 0)) {
    return Rule::kNarrowWarpgroup;
  }
  // A thread needs its sums, and about this many more, all in registers.
  constexpr int kOtherRegisters = 40;
  const Shape partition = spec.PartitionShape();
  const int rows = partition.m + (spec.Promotes() ? tile.m : 0);
  if (rows * partition.n / kWarpgroupThreads + kOtherRegisters >
      RegisterPlanOf(spec).consumer) {
    return Rule::kWarpgroupRegisters;
  }
  const bool interleaves =
      b.pipeline == Pipeline::kMultiStage && b.placement != Placement::kFinish;
  return b.loop.buffering != Buffering::kOneRhs || interleaves
             ? Rule::kWarpgroupLoop
             : Rule::kNone;
}

constexpr Rule Promoting(const Spec& spec) {
  const Blueprint& b = spec.blueprint;
  if (IsFp8(spec.input.dtype) && !spec.ScalesSteps()) {
    return Rule::kUnpromotedFp8;
  }
  if (!spec.Promotes()) return Rule::kNone;
  const bool fits =
      spec.TakesTerms()
          ? spec.input.dtype == DType::kBf16 && b.block.k == kTerms * kTermDepth
          : spec.ElementBytes() == 1 && b.block.k == kScaleBlock &&
                b.pipeline != Pipeline::kPingPong;
  if (!fits || !IsAlongDepth(spec) ||
      b.loop.buffering == Buffering::kSliceAhead ||
      b.loop.scheduler != Scheduler::kPlain ||
      (b.tile != TileKind::kWarpMatrix &&
       b.tile != TileKind::kWarpgroupMatrix)) {
    return Rule::kPromotion;
  }
  return b.promotion == Promotion::kByBlock &&
                 kScaleBlock % spec.PartitionShape().n != 0
             ? Rule::kPromotionByBlock
             : Rule::kNone;
}

constexpr Rule Decoding(const Spec& spec) {
  if (!spec.Decodes()) return Rule::kNone;
  const Blueprint& b = spec.blueprint;
  const bool has_tile = b.tile == TileKind::kWarpgroupMatrixFromRegisters ||
                        (b.tile == TileKind::kWarpMatrix &&
                         (spec.WarpMatrixShape().n == 8 ||
                          b.chain * spec.LaneOperandBytes() == 16));
  const bool has_slabs = b.block.m % SlabLayout::kRows == 0 &&
                         b.block.k == SlabLayout::kDepth &&
                         IsPowerOfTwo(spec.PartitionShape().m) &&
                         b.loop.scheduler == Scheduler::kPlain;
  const bool has_copy =
      b.lhs == Operand{.copy = b.lhs.copy} && b.lhs.copy != Copy::kBulk &&
      b.lhs.copy != Copy::kLoop && spec.LaneOrderCopies() == 0 &&
      b.pipeline != Pipeline::kOrdered;
  return spec.ElementBytes() == 2 && has_tile && has_slabs && has_copy &&
                 IsAlongDepth(spec) && b.cluster.Count() == 1 &&
                 !spec.Promotes()
             ? Rule::kNone
             : Rule::kDecoding;
}

constexpr Rule Stage(const Spec& spec, Side side) {
  const StageLayout stage = spec.StageOf(side);
  const int swizzle = stage.format.swizzle_bytes;
  if (swizzle != 0 &&
      (!IsPowerOfTwo(swizzle) || swizzle < 32 || swizzle > 128 ||
       stage.SliceElements() * stage.element_bytes % swizzle != 0)) {
    return Rule::kSwizzle;
  }
  if (stage.format.key != SwizzleKey::kLow &&
      (swizzle < 64 || stage.format.arrangement != Arrangement::kStrided ||
       stage.Slices() % 32 != 0 || spec.IsWarpgroup() ||
       spec.Uses(Copy::kTensorMap))) {
    return Rule::kSwizzleKey;
  }
  const int padding = stage.format.padding_bytes;
  if (padding != 0 && (padding < 0 || padding % 16 != 0 || swizzle != 0 ||
                       stage.PitchBytes() % 16 != 0)) {
    return Rule::kPadding;
  }
  const int vector = spec.OperandOf(side).vector_bytes;
  if (vector != 0 && (!IsPowerOfTwo(vector) || vector < stage.element_bytes ||
                      vector > 16 || stage.PitchBytes() % vector != 0)) {
    return Rule::kVectorWidth;
  }
  const bool is_described =
      side == Side::kRhs ? spec.IsWarpgroup()
                         : spec.blueprint.tile == TileKind::kWarpgroupMatrix;
  if (is_described &&
      (stage.format.arrangement != Arrangement::kStrided || swizzle == 0 ||
       (stage.major == Major::kMn &&
        stage.tile.row % stage.Panel().row != 0))) {
    return Rule::kWarpgroupStage;
  }
  return Rule::kNone;
}

constexpr Rule Boxes(const Spec& spec, Side side) {
  const Operand& operand = spec.OperandOf(side);
  if (operand.vector_bytes != 16 || operand.split != Operand{}.split ||
      operand.stage.arrangement != Arrangement::kStrided ||
      operand.stage.padding_bytes != 0) {
    return Rule::kTensorMapStage;
  }
  const Coord box = spec.BoxOf(side);
  return box.row > kMaxBoxSide || box.col > kMaxBoxSide ||
                 spec.StageOf(side).Slices() % (8 * spec.Sharers(side)) != 0
             ? Rule::kTensorMapBox
             : Rule::kNone;
}

constexpr Rule Splits(const Spec& spec, Side side) {
  const WorkSplit split = spec.SplitOf(side);
  const StageLayout& stage = split.layout;
  const auto unless = [](bool holds, Rule rule) {
    return holds ? Rule::kNone : rule;
  };
  if (split.IsByTile() &&
      stage.Oriented(stage.tile).col % split.vector_elements != 0) {
    return Rule::kSplitTiles;
  }
  const int tiles =
      stage.extent.row / stage.tile.row * (stage.extent.col / stage.tile.col);
  switch (split.kind) {
    case Split::kStrided:
      return unless(split.Vectors() % split.threads == 0, Rule::kStridedSplit);
    case Split::kTilewise:
      return unless(tiles % (split.threads / split.warp_size) == 0,
                    Rule::kTilewiseSplit);
    case Split::kOrdered:
      return unless(side == Side::kLhs && spec.blueprint.partitions.n == 1 &&
                        spec.blueprint.loop.depth_splits == 1 &&
                        !spec.IsWarpgroup() && !spec.IsSpecialized(),
                    Rule::kOrderedSplit);
    case Split::kCooperative:
      return unless(split.SliceVectors() % split.RunVectors() == 0,
                    Rule::kCooperativeSplit);
    case Split::kMaximizeUnitCount:
      return unless(split.threads % stage.Slices() == 0 &&
                        split.Vectors() % split.threads == 0,
                    Rule::kUnitCountSplit);
    default:
      return Rule::kNone;
  }
}

constexpr bool CanTranspose(const Spec& spec, Side side) {
  const Operand& operand = spec.OperandOf(side);
  const WorkSplit split = spec.SplitOf(side);
  const int depth = kPatchDepthBytes / spec.ElementBytes();
  const Coord extent = split.layout.extent;
  return operand.major == Major::kMn && operand.copy == Copy::kRegisters &&
         operand.split == Split::kStrided && spec.ElementBytes() <= 2 &&
         operand.vector_bytes >= 4 && IsPowerOfTwo(split.threads) &&
         IsPowerOfTwo(split.Vectors()) &&
         extent.row >= 4 * split.vector_elements && extent.col >= 4 * depth &&
         split.Vectors() >= split.threads * depth;
}

template <Side kSide>
constexpr Rule Loading(const Spec& spec) {
  if (kSide == Side::kLhs && spec.Decodes()) return Rule::kNone;
  if (const Rule rule = Stage(spec, kSide); rule != Rule::kNone) return rule;
  const Operand& operand = spec.OperandOf(kSide);
  if (operand.shifts &&
      (operand.copy != Copy::kRegisters || operand.transposes ||
       operand.vector_bytes != 16 || spec.ElementBytes() != 2 ||
       (!spec.IsSpecialized() &&
        spec.blueprint.pipeline != Pipeline::kSimple))) {
    return Rule::kShiftedCopy;
  }
  if (operand.copy == Copy::kLoop) {
    return operand.vector_bytes == 0 && operand.major == Major::kK &&
                   spec.blueprint.pipeline == Pipeline::kSimple &&
                   spec.SplitOf(kSide).Vectors() %
                           (kLoopedInFlight * spec.LoadingThreads()) ==
                       0
               ? Rule::kNone
               : Rule::kLoopCopy;
  }
  if (operand.copy == Copy::kTensorMap) return Boxes(spec, kSide);
  if (operand.transposes && !CanTranspose(spec, kSide)) {
    return Rule::kTransposingCopy;
  }
  if (spec.CopiesInLaneOrder(kSide) &&
      (operand.vector_bytes == 8 || operand.split != Split::kStrided ||
       operand.stage.padding_bytes != 0)) {
    return Rule::kLaneOrderStage;
  }
  if (operand.copy == Copy::kBulk &&
      (operand.vector_bytes != 16 || operand.stage.swizzle_bytes != 0 ||
       operand.stage.arrangement != Arrangement::kStrided)) {
    return Rule::kBulkStage;
  }
  return Splits(spec, kSide);
}

constexpr bool CanPingPong(const Spec& spec) {
  const Blueprint& b = spec.blueprint;
  return b.lhs.copy == b.rhs.copy &&
         b.stages == (spec.Uses(Copy::kAsync) ? 2 : 1) &&
         b.partitions.Count() % 2 == 0 &&
         spec.PartitionShape().n / spec.TileShape().n % 2 == 0 &&
         b.loop.buffering == Buffering::kOneRhs &&
         b.placement == Placement::kSpread;
}

constexpr Rule Schedule(const Spec& spec) {
  const Blueprint& b = spec.blueprint;
  const bool boxes = spec.Uses(Copy::kTensorMap);
  if (b.lhs.copy != b.rhs.copy && (boxes || !spec.Uses(Copy::kRegisters))) {
    return Rule::kMixedCopies;
  }
  if (b.cluster.Count() > 1 && (b.cluster.Count() > kMaxClusterBlocks ||
                                !boxes || !spec.IsSpecialized())) {
    return Rule::kCluster;
  }
  if (b.pipeline == Pipeline::kPingPong) {
    return CanPingPong(spec) ? Rule::kNone : Rule::kPingPongPipeline;
  }
  const bool is_ordered = b.pipeline == Pipeline::kOrdered;
  if ((b.pipeline == Pipeline::kSimple) != (b.stages == 1) ||
      (is_ordered && b.stages != 2)) {
    return Rule::kStageCount;
  }
  return is_ordered && b.lhs.split != Split::kOrdered ? Rule::kOrderedPipeline
                                                      : Rule::kNone;
}

constexpr Rule Waiting(const Spec& spec) {
  const Blueprint& b = spec.blueprint;
  const int newer_fills = b.pipeline == Pipeline::kPingPong ? 1 : b.stages - 2;
  return newer_fills * spec.LaneOrderCopies() > 63 ? Rule::kCopiesInFlight
                                                   : Rule::kNone;
}

constexpr Rule Sharing(const Spec& spec) {
  const Blueprint& b = spec.blueprint;
  const bool is_lone_warp =
      spec.ConsumerThreads() == spec.architecture.warp_size &&
      !spec.CopiesInBulk() && !spec.CopiesInLaneOrder(Side::kLhs) &&
      !spec.CopiesInLaneOrder(Side::kRhs);
  if (b.teams > (spec.IsSpecialized() ? 2 : 1) &&
      (spec.IsSpecialized() || !is_lone_warp)) {
    return Rule::kTeams;
  }
  const bool by_warps = b.loop.depth_splits > 1;
  if (!by_warps && !b.splits_in_cluster) return Rule::kNone;
  const bool can_sum =
      by_warps
          ? !b.splits_in_cluster && !spec.IsSpecialized() && !spec.IsWarpgroup()
          : !spec.IsSpecialized() || spec.Uses(Copy::kTensorMap);
  return can_sum && b.teams == 1 && b.cluster.Count() == 1 &&
                 b.writer != Writer::kTensorMap
             ? Rule::kNone
             : Rule::kDepthSplit;
}

constexpr Rule Writing(const Spec& spec) {
  const int width = spec.PartitionShape().n;
  const bool packs =
      (spec.ElementBytes() == 2 ||
       (spec.ElementBytes() == 1 && IsAlongDepth(spec))) &&
      width % 16 == 0 && width <= 256 &&
      (!spec.Decodes() || spec.IsWarpgroup()) &&
      (spec.IsWarpgroup() || spec.blueprint.tile == TileKind::kWarpMatrix);
  if (spec.blueprint.writer != Writer::kElement && !packs) {
    return Rule::kPackedWriter;
  }
  return SharedBytesOf(spec) > spec.architecture.shared_bytes
             ? Rule::kSharedMemory
             : Rule::kNone;
}

}  // namespace validate

// The first rule that `spec` breaks, or Rule::kNone. Each check relies on those
// before it.
constexpr Rule Validate(const Spec& spec) {
  for (const auto check :
       {validate::Basics, validate::Instructions, validate::Promoting,
        validate::Decoding, validate::Tiles, validate::Schedule,
        validate::Sharing, validate::Loading<Side::kLhs>,
        validate::Loading<Side::kRhs>, validate::Waiting, validate::Writing}) {
    if (const Rule rule = check(spec); rule != Rule::kNone) return rule;
  }
  return Rule::kNone;
}

}  // namespace weft

#endif  // WEFT_MATMUL_GLOBAL_VALIDATE_H_
