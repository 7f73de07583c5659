// Turns a valid blueprint into the parts that it names. A kernel of one's own
// can start from these, and replace any of them.

#ifndef WEFT_MATMUL_GLOBAL_ENGINE_H_
#define WEFT_MATMUL_GLOBAL_ENGINE_H_

#include <cstdint>
#include <type_traits>

#include "weft/matmul/global/blueprint.h"
#include "weft/matmul/global/box_job.h"
#include "weft/matmul/global/copies.h"
#include "weft/matmul/global/handoff.h"
#include "weft/matmul/global/lane_order_job.h"
#include "weft/matmul/global/loader.h"
#include "weft/matmul/global/lockstep_pipelines.h"
#include "weft/matmul/global/lockstep_ring.h"
#include "weft/matmul/global/loop_job.h"
#include "weft/matmul/global/ping_pong_pipeline.h"
#include "weft/matmul/global/range_window.h"
#include "weft/matmul/global/shared_plan.h"
#include "weft/matmul/global/shifted_copy.h"
#include "weft/matmul/global/slab_jobs.h"
#include "weft/matmul/global/spec.h"
#include "weft/matmul/global/specialized_pipeline.h"
#include "weft/matmul/global/split_job.h"
#include "weft/matmul/global/tile_of.h"
#include "weft/matmul/global/transposing_job.h"
#include "weft/matmul/global/window.h"
#include "weft/matmul/stage/partition.h"
#include "weft/platform/language.h"

namespace weft {

template <class Arch, class T, Blueprint kBlueprint>
struct Engine {
  static constexpr Spec kSpec = {Arch::kFacts, kInputTypeOf<T>, kBlueprint};
  static constexpr SharedPlan kShared = SharedPlanOf(kSpec);
  static constexpr Handoff kHandoff = HandoffOf(kSpec);

  using Tile = typename TileOf<Arch, T, kBlueprint>::Type;
  using Partition = weft::Partition<Tile, kSpec.StageOf(Side::kLhs),
                                    kSpec.StageOf(Side::kRhs), kBlueprint.loop>;

  // The ring of every pipeline but the specialized one, which has its own.
  using Ring = LockstepRing<Arch, kShared, kHandoff>;
  using Pipeline = Choose<
      kBlueprint.pipeline, SimplePipeline,
      MultiStagePipeline<Arch, kBlueprint.placement>,
      OrderedPipeline<Arch, kBlueprint.placement>,
      SpecializedPipeline<Arch, kShared, kHandoff,
                          Readers{kSpec.ConsumerThreads() / Arch::kWarpSize,
                                  kBlueprint.cluster, kBlueprint.teams}>,
      PingPongPipeline<Arch, kSpec.Threads()>>;

  template <Side kSide>
  struct Loading {
    static constexpr Operand kOperand = kSpec.OperandOf(kSide);
    static constexpr WorkSplit kSplit = kSpec.SplitOf(kSide);
    static constexpr int kVector = kSplit.vector_elements;
    static constexpr int kRun = kVector * kSplit.RunVectors();

    using Window = std::conditional_t<
        kSpec.ReadsByRange(kSide), RangeWindow<Arch, T, kSplit.layout>,
        PointerWindow<Arch, T, kSplit.layout, kOperand.vector_bytes != 0>>;
    static constexpr StageLayout kStage = kSpec.StageOf(kSide);
    static constexpr bool kInLaneOrder = kSpec.CopiesInLaneOrder(kSide);
    using Boxes = BoxJob<Arch, kSplit.layout, kSpec.Sharers(kSide)>;
    using Slabs =
        std::conditional_t<kOperand.copy == Copy::kTensorMap,
                           BulkSlabJob<Arch, kStage>,
                           VectorSlabJob<Arch, kStage, kSplit.threads,
                                         kOperand.copy == Copy::kAsync>>;

    // For all that is neither Boxes nor Slabs.
    template <class AnyWindow>
    static WEFT_DEVICE auto Job(const AnyWindow& window, int thread) {
      if constexpr (kOperand.copy == Copy::kLoop) {
        return LoopJob<Arch, T, kStage, kSplit.threads, AnyWindow>(window,
                                                                   thread);
      } else if constexpr (kInLaneOrder) {
        return LaneOrderJob<Arch, T, kSplit, AnyWindow>(window, thread);
      } else if constexpr (kOperand.transposes) {
        return TransposingJob<Arch, T, kSplit, kStage, AnyWindow>(window,
                                                                  thread);
      } else {
        using Mechanism = Choose<
            kOperand.copy,
            std::conditional_t<kOperand.shifts, ShiftedCopy<Arch, T>,
                               RegisterCopy<Arch, T, kOperand.major, kVector>>,
            AsyncVectorCopy<Arch, T, kVector>,
            BulkRunCopy<Arch, T, kOperand.major, kRun>>;
        return SplitJob<kSplit, Mechanism, AnyWindow>(window, thread);
      }
    }
  };

  static WEFT_DEVICE SharedAddress SharedBase() {
    return AlignedSharedBase<Arch, kShared.alignment>();
  }

  // `thread` counts the multiplying threads from 0, and the whole warp calls.
  static WEFT_DEVICE Partition MakePartition(int thread) {
    // Every team numbers its partitions from 0.
    constexpr unsigned kPartitions = kBlueprint.partitions.m *
                                     kBlueprint.partitions.n *
                                     kBlueprint.loop.depth_splits;
    const unsigned index = Arch::Uniform(thread / Tile::kThreads) % kPartitions;
    return Partition(index, thread % unsigned{Tile::kThreads});
  }
  static WEFT_DEVICE SharedAddress ScratchOf(int thread) {
    constexpr SharedPlan kLocal = kShared;
    return SharedBase() + kLocal.scratch +
           Arch::Uniform(thread / Arch::kWarpSize) * kLocal.scratch_pitch;
  }
};

}  // namespace weft

#endif  // WEFT_MATMUL_GLOBAL_ENGINE_H_
