// Connects an engine to a launch's arguments: the loader of each block, what
// its tile must be told, and the way out for its sums.

#ifndef WEFT_MATMUL_GLOBAL_BLOCK_IO_H_
#define WEFT_MATMUL_GLOBAL_BLOCK_IO_H_

#include <cstdint>
#include <type_traits>

#include "weft/matmul/global/arguments.h"
#include "weft/matmul/global/block_schedule.h"
#include "weft/matmul/global/blueprint.h"
#include "weft/matmul/global/cluster_sum.h"
#include "weft/matmul/global/depth_sum.h"
#include "weft/matmul/global/drains.h"
#include "weft/matmul/global/element_writer.h"
#include "weft/matmul/global/engine.h"
#include "weft/matmul/global/epilogue.h"
#include "weft/matmul/global/packed_writer.h"
#include "weft/matmul/global/reordered_window.h"
#include "weft/platform/language.h"

namespace weft {

template <class Arch, class T, Blueprint kBlueprint>
class BlockIo {
  using Parts = Engine<Arch, T, kBlueprint>;
  using Partition = typename Parts::Partition;
  using Sums = typename Partition::Sums;
  using Schedule = BlockSchedule<Arch, kBlueprint>;
  static constexpr bool kLoadsBoxes = Parts::kSpec.Uses(Copy::kTensorMap);
  static constexpr bool kStoresBoxes = kBlueprint.writer == Writer::kTensorMap;
  static constexpr bool kDecodes = Parts::kSpec.Decodes();
  static constexpr bool kScalesSteps = Parts::kSpec.ScalesSteps();
  static constexpr bool kIsScaled = sizeof(T) == 1;
  static constexpr bool kFuses = Parts::kSpec.FusesPacked();

 public:
  using Params =
      std::conditional_t<kIsScaled, ScaledArguments,
                         std::conditional_t<kLoadsBoxes || kStoresBoxes,
                                            MappedArguments, Arguments>>;

  // Comes first, so that the maps arrive while the barriers are set up.
  static WEFT_DEVICE void PrefetchMaps(const Params& params) {
    if constexpr (kLoadsBoxes) {
      if (Arch::ThreadIndex() >= Arch::kWarpSize || !Arch::ElectLane()) return;
      if (!kDecodes) Arch::PrefetchTensorMap(params.lhs_map);
      Arch::PrefetchTensorMap(params.rhs_map);
      if (kStoresBoxes && params.epilogue.out_is_packable &&
          params.epilogue.gating.along == Along::kNone) {
        Arch::PrefetchTensorMap(params.out_map);
      }
    }
  }

  // Calls `use(sum)` if this launch's clusters split k.
  template <class Use>
  static WEFT_DEVICE void WithClusterSum(const Params& params, Use use) {
    if constexpr (kBlueprint.splits_in_cluster) {
      const int shift = Schedule::ClusterShift(params);
      if (shift > 0) use(Sum(Parts::SharedBase(), shift));
    }
  }
  // Before each round: see ClusterSum.
  static WEFT_DEVICE void GiveBack(const Params& params,
                                   const Assignment& own) {
    WithClusterSum(
        params, [&](const auto& sum) WEFT_INLINE { sum.GiveBack(own.round); });
  }
  static WEFT_DEVICE void TakeBack(const Params& params,
                                   const Assignment& own) {
    WithClusterSum(
        params, [&](const auto& sum) WEFT_INLINE { sum.TakeBack(own.round); });
  }

  // `thread` counts the loading threads from 0.
  static WEFT_DEVICE auto MakeLoader(const Params& params,
                                     const Assignment& own, int thread) {
    return Loader(LhsJob(params, own.RowsOf(params, own.place.row), thread),
                  RhsJob(params, own.RowsOf(params, own.place.col), thread));
  }

  // Comes before the partition's first multiply.
  static WEFT_DEVICE void Aim(const Params& params, const Assignment& own,
                              Partition& partition) {
    if constexpr (kDecodes) partition.tile().SetGroup(params.packing.group);
    if constexpr (kScalesSteps) {
      partition.tile().scales().Aim(params.scales, own.place, own.first_step,
                                    own.steps, partition.sums());
    }
  }

  // Every multiplying thread of the team calls this; `thread` counts all
  // teams'.
  static WEFT_DEVICE void Write(const Params& params, const Assignment& own,
                                Sums& sums, int thread) {
    bool has_totals = true;
    if constexpr (kDepthSplits > 1) {
      has_totals =
          SumOverDepth<Arch, kTeamThreads / kDepthSplits, kDepthSplits>(
              sums, Parts::SharedBase(), thread);
    }
    WithClusterSum(params, [&](const auto& sum) WEFT_INLINE {
      has_totals = sum.Add(sums, thread, own.round);
    });
    if (!has_totals) return;

    const SharedAddress scratch = Parts::ScratchOf(thread);
    const Epilogue<Arch, typename Sums::Sum, kIsScaled> epilogue(
        params.epilogue, own.place,
        own.ExtentOf(params, {kBlockRows, kBlockCols}), ScalesOf(params));
    if constexpr (kBlueprint.writer != Writer::kElement) {
      if (params.epilogue.is_packed) {
        return WritePacked(params, epilogue, sums, scratch);
      }
    }
    WriteByElement<Arch, kSumStrip>(sums, scratch, epilogue.RunWriter(),
                                    epilogue.RunsAlongRows());
  }

  // Waits until the warp's stores have read its scratch. Each multiplying warp
  // calls this last.
  static WEFT_DEVICE void FinishWriting() {
    if constexpr (kStoresBoxes) BoxDrain<Arch, kPackedStrip>::WaitUntilIdle();
  }

 private:
  using Lhs = typename Parts::template Loading<Side::kLhs>;
  using Rhs = typename Parts::template Loading<Side::kRhs>;

  static constexpr int kBlockRows = kBlueprint.block.m;
  static constexpr int kBlockCols = kBlueprint.block.n;
  static constexpr int kClusterRows = kBlueprint.cluster.m;
  static constexpr int kClusterBlocks = kBlueprint.cluster.Count();
  static constexpr Major kLines = Parts::kSpec.OutMajor();
  static constexpr StageLayout kSumStrip = Parts::kSpec.SumStrip();
  static constexpr StageLayout kPackedStrip = Parts::kSpec.PackedStrip();

  static constexpr int kTeamThreads = Parts::kSpec.ConsumerThreads();
  static constexpr int kDepthSplits = kBlueprint.loop.depth_splits;
  using Sum = ClusterSum<Arch, Parts::kShared, kTeamThreads / Arch::kWarpSize,
                         Parts::kSpec.IsSpecialized() ? 1 : 0>;

  static WEFT_DEVICE auto LhsJob(const Params& params, BlockRows block,
                                 int thread) {
    if constexpr (kDecodes) {
      return typename Lhs::Slabs(params.lhs, params.packing, block, thread);
    } else if constexpr (kLoadsBoxes) {
      constexpr int kFirstRow =
          ((1 << kClusterBlocks) - 1) / ((1 << kClusterRows) - 1);
      const Coord own = Schedule::InCluster();
      return typename Lhs::Boxes(
          {params.lhs, params.lhs_map}, block,
          {own.col, static_cast<uint16_t>(kFirstRow << own.row)}, thread);
    } else {
      return Lhs::Job(typename Lhs::Window(params.lhs, block), thread);
    }
  }

  static WEFT_DEVICE auto RhsJob(const Params& params, BlockRows block,
                                 int thread) {
    if constexpr (kLoadsBoxes) {
      constexpr int kFirstColumn = (1 << kClusterRows) - 1;
      const Coord own = Schedule::InCluster();
      return typename Rhs::Boxes(
          {params.rhs, params.rhs_map}, block,
          {own.row,
           static_cast<uint16_t>(kFirstColumn << own.col * kClusterRows)},
          thread);
    } else if constexpr (kDecodes && kBlueprint.rhs.copy == Copy::kLoop) {
      const int32_t* order = params.packing.OrderOf(
          Lhs::Slabs::Window::MatrixOf(params.lhs, block.batch),
          params.lhs.rows);
      return Rhs::Job(ReorderedWindow<Arch, T, Rhs::kStage>(
                          params.rhs, block,
                          {params.unordered_depth == 0 ? nullptr : order,
                           params.unordered_depth}),
                      thread);
    } else {
      return Rhs::Job(typename Rhs::Window(params.rhs, block), thread);
    }
  }

  static WEFT_DEVICE const ScaleViews* ScalesOf(const Params& params) {
    if constexpr (kIsScaled) {
      return &params.scales;
    } else {
      return nullptr;
    }
  }

  template <class Epilogue>
  static WEFT_DEVICE void WritePacked(const Params& params,
                                      const Epilogue& epilogue,
                                      const Sums& sums, SharedAddress scratch) {
    const PointerView& out = params.epilogue.out;
    const DType dtype = kIsScaled ? out.dtype : kDTypeOf<T>;
    const bool is_aligned = params.epilogue.out_is_packable;
    constexpr bool kByRow = kLines == Major::kK;
    const auto [batch, row, col] = epilogue.block();
    const Place block = {batch, kByRow ? row : col, kByRow ? col : row};
    const Coord extent = Oriented(kLines, epilogue.extent());
    FinishWriting();
    const PackedWriter<Arch, kPackedStrip, Sums, kLines, kFuses> writer(
        sums, epilogue, dtype, scratch);
    if constexpr (kFuses) {
      if (epilogue.IsActivated()) {
        // Alike, so that they share their registers.
        const int halvings = epilogue.IsGated() ? 1 : 0;
        const Place to = {batch, row, col >> halvings};
        const Coord size = {extent.row, extent.col >> halvings};
        return writer.WriteActivated(
            params.epilogue.activation, epilogue.IsGated(),
            VectorDrain<Arch, kPackedStrip>(scratch, out, kLines, to, size,
                                            is_aligned),
            VectorDrain<Arch, kHalved<kPackedStrip>>(scratch, out, kLines, to,
                                                     size, is_aligned));
      }
    }
    if constexpr (kStoresBoxes) {
      // A map clips at the edge of out, but not at that of a group.
      if (is_aligned &&
          (params.groups.along != (kByRow ? Along::kRows : Along::kCols) ||
           writer.EndLine() <= extent.row)) {
        return writer.Write(BoxDrain<Arch, kPackedStrip>(
            scratch, {out, params.out_map}, block));
      }
    }
    writer.Write(VectorDrain<Arch, kPackedStrip>(
        scratch, out, kLines, block, extent, !kStoresBoxes && is_aligned));
  }
};

}  // namespace weft

#endif  // WEFT_MATMUL_GLOBAL_BLOCK_IO_H_
