// The matmul kernel: what each warp does, from the launch to the last store.

#ifndef WEFT_MATMUL_GLOBAL_KERNEL_H_
#define WEFT_MATMUL_GLOBAL_KERNEL_H_

#include <cstdint>
#include <type_traits>

#include "weft/matmul/global/block_io.h"
#include "weft/matmul/global/block_schedule.h"
#include "weft/matmul/global/blueprint.h"
#include "weft/matmul/global/engine.h"
#include "weft/matmul/global/name.h"
#include "weft/matmul/global/register_plan.h"
#include "weft/matmul/global/shared_plan.h"
#include "weft/matmul/global/warp_as_block.h"
#include "weft/platform/architecture.h"
#include "weft/platform/capabilities.h"
#include "weft/platform/kernel.h"
#include "weft/platform/language.h"

namespace weft {

// `Choices::kBlueprint` is valid. It comes wrapped in a type, because nvcc
// cannot launch a kernel that has a struct as a template argument.
template <class Machine, class T, class Choices>
class MatmulKernel {
  static constexpr Spec kSpec = {Machine::kFacts, kInputTypeOf<T>,
                                 Choices::kBlueprint};
  using Arch = std::conditional_t<
      kSpec.Rings() == 1, Machine,
      WarpAsBlock<Machine, kSpec.Rings(), SharedPlanOf(kSpec).end>>;
  using Parts = Engine<Arch, T, Choices::kBlueprint>;
  using Io = BlockIo<Arch, T, Choices::kBlueprint>;
  using Schedule = BlockSchedule<Arch, Choices::kBlueprint>;
  using Pipeline = typename Parts::Pipeline;

 public:
  static constexpr KernelInfo kInfo = {
      .name = NameOf(kSpec),
      .threads = kSpec.Threads(),
      .shared_bytes = SharedBytesOf(kSpec),
      .cluster_blocks = kSpec.blueprint.cluster.Count(),
      .resident_blocks = kSpec.blueprint.resident_blocks};
  using Params = typename Io::Params;

  static WEFT_DEVICE void Run(const Params& params) {
    Io::PrefetchMaps(params);
    if constexpr (kProducers == 0) {
      RunInLockstep(params);
    } else {
      // Through a shuffle, or the compiler works it out again at every step.
      const SharedAddress base = {
          static_cast<uint32_t>(Arch::Uniform(Parts::SharedBase().bytes))};
      Pipeline::Open(base);
      FollowEarlierLaunch<Arch>();
      const int warp = Arch::Uniform(Arch::ThreadIndex() / Arch::kWarpSize);
      warp < kProducers / Arch::kWarpSize ? Produce(params, base, warp)
                                          : Consume(params, base);
    }
  }

 private:
  static constexpr int kProducers = kSpec.ProducerThreads();
  static constexpr int kTeamThreads = kSpec.ConsumerThreads();
  static constexpr bool kLoadsBoxes = kSpec.Uses(Copy::kTensorMap);

  static constexpr RegisterPlan kRegisters = RegisterPlanOf(kSpec);
  static_assert(kRegisters.fits);

  static WEFT_DEVICE void RunInLockstep(const Params& params) {
    typename Parts::Ring ring(Parts::SharedBase());
    FollowEarlierLaunch<Arch>();
    Schedule::ForEach(params, [&](const Assignment& own) WEFT_INLINE {
      // Nothing that follows from this is worth a register between blocks.
      const int thread = Opaque(Arch::ThreadIndex());
      auto loader = Io::MakeLoader(params, own, thread);
      auto partition = Parts::MakePartition(thread);
      Io::Aim(params, own, partition);
      Pipeline::Run(ring, loader, partition, own.steps);
      Io::Write(params, own, partition.Finish(), thread);
      ring.Reopen();
    });
    Io::FinishWriting();
  }

  static WEFT_DEVICE void Produce(const Params& params, SharedAddress base,
                                  int warp) {
    if constexpr (kRegisters.moves) {
      Arch::template ShrinkRegisters<kRegisters.producer>();
    }
    if constexpr (kLoadsBoxes) {
      if (warp != 0 || !Arch::ElectLane()) return;
    }
    const int thread = kLoadsBoxes ? 0 : Arch::ThreadIndex();
    typename Pipeline::Producer producer(base);
    Schedule::ForEach(params, [&](const Assignment& own) WEFT_INLINE {
      auto loader = Io::MakeLoader(params, own, thread);
      producer.Run(loader, own.steps);
    });
    producer.Finish();
  }

  static WEFT_DEVICE void Consume(const Params& params, SharedAddress base) {
    if constexpr (kRegisters.moves) {
      Arch::template GrowRegisters<kRegisters.consumer>();
    }
    const int thread = Arch::ThreadIndex() - kProducers;
    typename Pipeline::Consumer consumer(base,
                                         Arch::Uniform(thread / kTeamThreads));
    Schedule::ForEach(params, [&](const Assignment& own) WEFT_INLINE {
      if (!consumer.Claim(own.steps)) return;

      auto partition = Parts::MakePartition(thread);
      Io::Aim(params, own, partition);
      consumer.Run(partition, own.steps);
      Io::Write(params, own, partition.Finish(), thread);
    });
    Io::FinishWriting();
  }
};

}  // namespace weft

#endif  // WEFT_MATMUL_GLOBAL_KERNEL_H_
