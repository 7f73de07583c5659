// A spec is a blueprint with its architecture and input type. The threads and
// layouts that follow are worked out here, once, for the host and the compiler
// alike. The answers mean something only for a spec that validate.h accepts.

#ifndef WEFT_MATMUL_GLOBAL_SPEC_H_
#define WEFT_MATMUL_GLOBAL_SPEC_H_

#include <cstdint>
#include <type_traits>

#include "weft/matmul/global/blueprint.h"
#include "weft/matmul/global/work_split.h"
#include "weft/matmul/stage/layout.h"
#include "weft/matmul/tile/promoted_tile.h"
#include "weft/matmul/tile/slab_reader.h"
#include "weft/platform/architecture.h"
#include "weft/platform/global_range.h"
#include "weft/platform/numeric.h"

namespace weft {

enum class Side : uint8_t { kLhs, kRhs };

struct InputType {
  DType dtype = DType::kF32;
  bool tf32 = false;
};

template <class T>
inline constexpr InputType kInputTypeOf = {kDTypeOf<T>,
                                           std::is_same_v<T, Tf32>};

struct Spec {
  Architecture architecture;
  InputType input;
  Blueprint blueprint;

  constexpr int ElementBytes() const { return BytesOf(input.dtype); }
  constexpr int SumBytes() const { return Max(4, ElementBytes()); }

  constexpr bool Decodes() const {
    return blueprint.weights != WeightFormat::kNone;
  }
  constexpr bool Promotes() const {
    return blueprint.promotion != Promotion::kNone;
  }
  constexpr bool TakesTerms() const {
    return blueprint.promotion == Promotion::kTerms;
  }
  constexpr bool ScalesSteps() const { return Promotes() && !TakesTerms(); }
  constexpr bool Widens() const {
    return blueprint.tile == TileKind::kWarpMatrix &&
           architecture.warp_matrix.MustWiden(input.dtype);
  }
  // The type of the caller's inputs, and how much of their k a step covers.
  constexpr DType CallerType() const {
    return TakesTerms() ? DType::kF32 : input.dtype;
  }
  constexpr int StepDepth() const {
    return TakesTerms() ? kTermDepth : blueprint.block.k;
  }

  constexpr const Operand& OperandOf(Side side) const {
    return side == Side::kLhs ? blueprint.lhs : blueprint.rhs;
  }
  constexpr bool Uses(Copy copy) const {
    return blueprint.lhs.copy == copy || blueprint.rhs.copy == copy;
  }
  constexpr bool CopiesInBulk() const {
    return Uses(Copy::kBulk) || Uses(Copy::kTensorMap);
  }
  constexpr bool IsSpecialized() const {
    return blueprint.pipeline == Pipeline::kSpecialized;
  }
  constexpr bool IsWarpgroup() const {
    return blueprint.tile == TileKind::kWarpgroupMatrix ||
           blueprint.tile == TileKind::kWarpgroupMatrixFromRegisters;
  }

  // `wgmma`, `mma`, `mfma`, `wmma` or `fma`.
  constexpr const char* Instruction() const {
    if (IsWarpgroup()) return "wgmma";
    return blueprint.tile == TileKind::kWarpMatrix
               ? architecture.warp_matrix.instruction
               : "fma";
  }

  // All zero where the architecture has no such instruction for the input.
  constexpr Shape WarpMatrixShape() const {
    const WarpMatrixShapes& shapes = architecture.warp_matrix;
    return shapes.MustWiden(input.dtype)
               ? Shape{shapes.half.m, shapes.half.n, 2 * shapes.half.k}
               : shapes.For(input.dtype, input.tf32);
  }

  // What one lane holds of that instruction's lhs, where no two hold the same.
  constexpr int LaneOperandBytes() const {
    const Shape shape = WarpMatrixShape();
    return shape.m * shape.k * ElementBytes() / architecture.warp_size;
  }

  constexpr Shape PartitionShape() const {
    return {blueprint.block.m / blueprint.partitions.m,
            blueprint.block.n / blueprint.partitions.n, blueprint.block.k};
  }
  constexpr Shape TileShape() const {
    Shape shape = PlainTileShape();
    if (Decodes()) shape.k = kDecodedDepth;
    if (Promotes()) shape.k = blueprint.block.k;
    return shape;
  }
  // Of the tile that a decoding or promoted one repeats along k.
  constexpr Shape PlainTileShape() const {
    switch (blueprint.tile) {
      case TileKind::kRegister:
        return {architecture.warp_size / 2, 32, 4};
      case TileKind::kWarpMatrix:
        return {WarpMatrixShape().m, 16, blueprint.chain * WarpMatrixShape().k};
      case TileKind::kWarpVector:
        return {1, 4, architecture.warp_size * 16 / ElementBytes()};
      default:
        return {64, PartitionShape().n, 32 / ElementBytes()};
    }
  }

  constexpr int PartitionThreads() const {
    return IsWarpgroup() ? kWarpgroupThreads : architecture.warp_size;
  }
  // Of one team.
  constexpr int ConsumerThreads() const {
    return blueprint.partitions.Count() * blueprint.loop.depth_splits *
           PartitionThreads();
  }
  // Shifting takes twice the registers, and so twice the threads. Blocks that
  // split k are too small for registers to be worth handing on.
  constexpr int ProducerThreads() const {
    if (!IsSpecialized()) return 0;
    if (blueprint.splits_in_cluster) return architecture.warp_size;
    return (blueprint.lhs.shifts || blueprint.rhs.shifts ? 2 : 1) *
           kWarpgroupThreads;
  }
  constexpr int LoadingThreads() const {
    return IsSpecialized() ? ProducerThreads() : ConsumerThreads();
  }
  constexpr int Threads() const {
    return ProducerThreads() + blueprint.teams * ConsumerThreads();
  }
  // How many places of the block order one block works on at a time.
  constexpr int Rings() const { return IsSpecialized() ? 1 : blueprint.teams; }

  // What an operand's address and strides must be multiples of, in bytes, or 0
  // if it need not even be contiguous along its major axis.
  constexpr int AlignmentOf(Side side) const {
    return OperandOf(side).shifts ? ElementBytes()
                                  : OperandOf(side).vector_bytes;
  }

  constexpr StageLayout StageOf(Side side) const {
    const bool lhs = side == Side::kLhs;
    const Shape block = blueprint.block;
    const Shape tile = TileShape();
    return {
        .element_bytes = ElementBytes(),
        .extent = {lhs ? block.m : block.n, block.k},
        .tile = {lhs ? tile.m : tile.n, tile.k},
        .owners = lhs ? blueprint.partitions.m : blueprint.partitions.n,
        .major = OperandOf(side).transposes ? Major::kK : OperandOf(side).major,
        .format = OperandOf(side).stage,
        .weights = lhs ? blueprint.weights : WeightFormat::kNone};
  }
  // The stage as it lies in global memory.
  constexpr StageLayout SourceOf(Side side) const {
    StageLayout source = StageOf(side);
    source.major = OperandOf(side).major;
    return source;
  }
  constexpr WorkSplit SplitOf(Side side) const {
    return {.kind = OperandOf(side).split,
            .layout = SourceOf(side),
            .vector_elements =
                Max(1, OperandOf(side).vector_bytes / ElementBytes()),
            .threads = LoadingThreads(),
            .warp_size = architecture.warp_size};
  }

  constexpr bool CopiesInLaneOrder(Side side) const {
    return OperandOf(side).copy == Copy::kAsync &&
           architecture.async_copy == AsyncCopy::kLaneOrder;
  }
  // How many such copies a warp issues for one step.
  constexpr int LaneOrderCopies() const {
    const auto tasks = [&](Side side) {
      return CopiesInLaneOrder(side) ? SplitOf(side).Tasks() : 0;
    };
    return tasks(Side::kLhs) + tasks(Side::kRhs);
  }
  // Whether the operand is read through a RangeWindow, and the stride between
  // its slices must therefore be below RangeStrideLimitBytes.
  constexpr bool ReadsByRange(Side side) const {
    if (side == Side::kLhs && Decodes()) return false;
    return CopiesInLaneOrder(side) ||
           (architecture.has_range_loads && AlignmentOf(side) >= 8);
  }
  constexpr int64_t RangeStrideLimitBytes(Side side) const {
    return kMaxRangeBytes / SourceOf(side).Slices();
  }

  // Whether its rows can alternate between two halves: PointerView::half.
  constexpr bool CanPairRows(Side side) const {
    const Operand& operand = OperandOf(side);
    return !operand.shifts &&
           (operand.major == Major::kK || operand.vector_bytes == 0);
  }

  // How many blocks of a cluster need the same stage of this operand.
  constexpr int Sharers(Side side) const {
    return side == Side::kLhs ? blueprint.cluster.n : blueprint.cluster.m;
  }
  // The operand's tensor-map box as {slices, elements of each}: one panel, or
  // the share of it that one block copies for all.
  constexpr Coord BoxOf(Side side) const {
    const StageLayout stage = StageOf(side);
    const Coord panel = stage.Oriented(stage.Panel());
    return {panel.row / Sharers(side), panel.col};
  }

  // The axis of the sums along which the packed writer wants out contiguous,
  // with Major::kK for a row. Packed weights are always swapped, and out with
  // them.
  constexpr Major OutMajor() const {
    return Decodes() ? Major::kMn : Major::kK;
  }

  // Whether the packed writer also does an acc, an activation and a gate. That
  // is worth its code where no other block multiplies meanwhile.
  constexpr bool FusesPacked() const {
    return IsWarpgroup() && blueprint.writer != Writer::kElement &&
           OutMajor() == Major::kK;
  }

  // A warp writes its part of out in strips, each staged in its scratch: as
  // sums, or packed to 16 bits. The packed strip is {lines of out, elements of
  // each}, and is out's tensor-map box.
  constexpr StageLayout SumStrip() const {
    const Coord extent = Strip(architecture.warp_size);
    return {.element_bytes = SumBytes(),
            .extent = extent,
            .format = {.padding_bytes = 32}};
  }
  constexpr StageLayout PackedStrip() const {
    const Coord extent = Oriented(OutMajor(), Strip(64));
    return {.element_bytes = 2,
            .extent = extent,
            .format = {.swizzle_bytes = 2 * extent.col}};
  }

 private:
  // As wide as the largest power of two that divides the partition allows.
  constexpr Coord Strip(int most_columns) const {
    return {TileShape().m * architecture.warp_size / PartitionThreads(),
            Min(most_columns, PartitionShape().n & -PartitionShape().n)};
  }
};

}  // namespace weft

#endif  // WEFT_MATMUL_GLOBAL_SPEC_H_
