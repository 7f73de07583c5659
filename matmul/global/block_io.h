// Connects an engine to a launch's arguments: which blocks are this one's, the
// loader of each, and the way out for its sums.

#ifndef WEFT_MATMUL_GLOBAL_BLOCK_IO_H_
#define WEFT_MATMUL_GLOBAL_BLOCK_IO_H_

#include <cstdint>
#include <type_traits>

#include "weft/matmul/global/arguments.h"
#include "weft/matmul/global/blueprint.h"
#include "weft/matmul/global/chiplet_order.h"
#include "weft/matmul/global/depth_sum.h"
#include "weft/matmul/global/drains.h"
#include "weft/matmul/global/element_writer.h"
#include "weft/matmul/global/engine.h"
#include "weft/matmul/global/epilogue.h"
#include "weft/matmul/global/packed_writer.h"
#include "weft/platform/language.h"

namespace weft {

// The part of k that a block multiplies.
struct Depth {
  int first_step = 0;
  int steps = 0;
};

template <class Arch, class T, Blueprint kBlueprint>
class BlockIo {
  using Parts = Engine<Arch, T, kBlueprint>;
  using Sums = typename Parts::Partition::Sums;
  static constexpr bool kLoadsBoxes = Parts::kSpec.Uses(Copy::kTensorMap);
  static constexpr bool kStoresBoxes = kBlueprint.writer == Writer::kTensorMap;

 public:
  using Params = std::conditional_t<kLoadsBoxes || kStoresBoxes,
                                    MappedArguments, Arguments>;

  // Comes first, so that the maps arrive while the barriers are set up.
  static WEFT_DEVICE void PrefetchMaps(const Params& params) {
    if constexpr (kLoadsBoxes) {
      if (Arch::ThreadIndex() >= Arch::kWarpSize || !Arch::ElectLane()) return;
      Arch::PrefetchTensorMap(params.lhs_map);
      Arch::PrefetchTensorMap(params.rhs_map);
      if (kStoresBoxes && params.epilogue.out_is_packable) {
        Arch::PrefetchTensorMap(params.out_map);
      }
    }
  }

  // Calls `visit(place, depth)` for each block of out that this block computes.
  template <class Visitor>
  static WEFT_DEVICE void ForEachBlock(const Params& params, Visitor visit) {
    constexpr Shape kBlock = kBlueprint.block;
    const int64_t steps = ValueOf<Arch>(params.gate) == 0
                              ? 0
                              : CeilDiv(params.lhs.cols, kBlock.k);
    const int shift = ClusterShift(params);
    WEFT_ROLLED
    for (int64_t index = Arch::BlockIndex() / kClusterBlocks >> shift;
         index < params.order.size();
         index += Arch::BlockCount() / kClusterBlocks >> shift) {
      const Place cluster = params.order.At(
          GroupedByChiplet<Arch::kFacts.chiplets>(index, params.order.size()));
      const int64_t part =
          (params.depth.batches.Divide(cluster.batch).quotient << shift) +
          (Arch::BlockIndex() & ((1 << shift) - 1));
      const int64_t first = Min(steps, part * params.depth.steps);
      const Depth depth = {
          static_cast<int>(first),
          static_cast<int>(Min<int64_t>(steps - first, params.depth.steps))};
      visit(Place{cluster.batch,
                  (cluster.row * kClusterRows + InCluster().row) * kBlock.m,
                  (cluster.col * kClusterCols + InCluster().col) * kBlock.n},
            depth);
    }
  }

  // `thread` counts the loading threads from 0.
  static WEFT_DEVICE auto MakeLoader(const Params& params, Place block,
                                     Depth depth, int thread) {
    using Lhs = typename Parts::template Loading<Side::kLhs>;
    using Rhs = typename Parts::template Loading<Side::kRhs>;
    const Panel rows = {block.batch, block.row, depth.steps, depth.first_step};
    const Panel cols = {block.batch, block.col, depth.steps, depth.first_step};
    if constexpr (kLoadsBoxes) {
      return Loader(typename Lhs::Boxes({params.lhs, params.lhs_map}, rows,
                                        SharingAlongRow(), thread),
                    typename Rhs::Boxes({params.rhs, params.rhs_map}, cols,
                                        SharingAlongColumn(), thread));
    } else {
      return Loader(Lhs::Job(typename Lhs::Window(params.lhs, rows), thread),
                    Rhs::Job(typename Rhs::Window(params.rhs, cols), thread));
    }
  }

  // Every multiplying thread of the team calls this; `thread` counts all
  // teams'.
  static WEFT_DEVICE void Write(const Params& params, Place block, Sums& sums,
                                int thread) {
    if (!SumOverDepth<Arch, kDepthSharers>(sums, Parts::SharedBase(), thread,
                                           1 << ClusterShift(params))) {
      return;
    }
    const SharedAddress scratch = Parts::ScratchOf(thread);
    const Epilogue<Arch, typename Sums::Sum> epilogue(params.epilogue, block);
    if constexpr (kBlueprint.writer != Writer::kElement) {
      if (epilogue.IsPlain(kDTypeOf<T>)) {
        return WritePacked(params, epilogue, sums, scratch);
      }
    }
    WriteByElement<Arch, kSumStrip>(sums, scratch, epilogue.ColumnWriter());
  }

  // Waits until the warp's stores have read its scratch. Each multiplying warp
  // calls this last.
  static WEFT_DEVICE void FinishWriting() {
    if constexpr (kStoresBoxes) BoxDrain<Arch, kPackedStrip>::WaitUntilIdle();
  }

 private:
  static constexpr int kClusterRows = kBlueprint.cluster.m;
  static constexpr int kClusterCols = kBlueprint.cluster.n;
  static constexpr int kClusterBlocks = kClusterRows * kClusterCols;
  static constexpr StageLayout kSumStrip = Parts::kSpec.SumStrip();
  static constexpr StageLayout kPackedStrip = Parts::kSpec.PackedStrip();

  static constexpr DepthSharers kDepthSharers = {
      .threads = Parts::kSpec.ConsumerThreads() / kBlueprint.loop.depth_splits,
      .copies = kBlueprint.loop.depth_splits,
      .in_cluster = kBlueprint.splits_in_cluster};

  static WEFT_DEVICE int ClusterShift(const Params& params) {
    return kBlueprint.splits_in_cluster ? params.depth.cluster_shift : 0;
  }

  // A cluster's blocks are ranked along m first.
  static WEFT_DEVICE Coord InCluster() {
    const int rank = Arch::BlockIndex() % kClusterBlocks;
    return {rank % kClusterRows, rank / kClusterRows};
  }
  static WEFT_DEVICE Sharing SharingAlongRow() {
    constexpr int kFirstRow =
        ((1 << kClusterBlocks) - 1) / ((1 << kClusterRows) - 1);
    return {InCluster().col,
            static_cast<uint16_t>(kFirstRow << InCluster().row)};
  }
  static WEFT_DEVICE Sharing SharingAlongColumn() {
    constexpr int kFirstColumn = (1 << kClusterRows) - 1;
    return {
        InCluster().row,
        static_cast<uint16_t>(kFirstColumn << InCluster().col * kClusterRows)};
  }

  template <class Epilogue>
  static WEFT_DEVICE void WritePacked(const Params& params,
                                      const Epilogue& epilogue, Sums& sums,
                                      SharedAddress scratch) {
    using Packer = PackedWriter<Arch, T, kPackedStrip, Sums>;
    const PointerView& out = params.epilogue.out;
    const bool is_aligned = params.epilogue.out_is_packable;
    FinishWriting();
    Packer::ScaleAndBias(sums, epilogue, scratch);
    if constexpr (kStoresBoxes) {
      if (is_aligned) {
        return Packer::Write(
            sums, BoxDrain<Arch, kPackedStrip>(scratch, {out, params.out_map},
                                               epilogue.block()));
      }
    }
    Packer::Write(
        sums, VectorDrain<Arch, T, kPackedStrip>(scratch, out, epilogue.block(),
                                                 !kStoresBoxes && is_aligned));
  }
};

}  // namespace weft

#endif  // WEFT_MATMUL_GLOBAL_BLOCK_IO_H_
