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
//
// A launch lets the next one start once each block has loaded all of its first
// block of out, or with producers its last. That one works out its first block
// and asks L2 for it before it waits, so that memory stays busy from one to the
// next.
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
    Io::WithClusterSum(params, [](const auto& sum) WEFT_INLINE { sum.Open(); });
    if constexpr (!kIsSpecialized) {
      RunInLockstep(params);
    } else {
      const SharedAddress base = Parts::SharedBase();
      Pipeline::Open(base);
      const int warp = Arch::Uniform(Arch::ThreadIndex() / Arch::kWarpSize);
      if constexpr (kLeaders == 0) {
        warp < kTeamThreads / Arch::kWarpSize ? Consume(params)
                                              : Produce(params, base, 0);
      } else {
        warp < kLeaders / Arch::kWarpSize ? Produce(params, base, warp)
                                          : Consume(params);
      }
    }
  }

 private:
  static constexpr bool kIsSpecialized = kSpec.IsSpecialized();
  static constexpr int kTeamThreads = kSpec.ConsumerThreads();
  // Whole warpgroups of producers come first. A lone warp comes last, since a
  // warpgroup starts at a multiple of four warps.
  static constexpr int kLeaders =
      kSpec.ProducerThreads() / kWarpgroupThreads * kWarpgroupThreads;
  static constexpr bool kLoadsBoxes = kSpec.Uses(Copy::kTensorMap);

  static constexpr RegisterPlan kRegisters = RegisterPlanOf(kSpec);
  static_assert(kRegisters.fits);

  // A loading thread calls the one before its schedule, and the other for each
  // block. Only boxes can be prefetched.
  static WEFT_DEVICE void WaitUnlessPrefetching(const Params& params) {
    if (!kLoadsBoxes || Schedule::ReadsMemory(params)) {
      WaitForEarlierLaunch<Arch>();
    }
  }
  template <class Loader>
  static WEFT_DEVICE void PrefetchAndWait(const Params& params,
                                          const Assignment& own,
                                          const Loader& loader) {
    if (!kLoadsBoxes || own.round > 0) return;
    loader.Prefetch(params.early_steps);
    WaitForEarlierLaunch<Arch>();
  }

  static WEFT_DEVICE void RunInLockstep(const Params& params) {
    typename Parts::Ring ring(Parts::SharedBase());
    WaitUnlessPrefetching(params);
    Schedule::ForEach(params, [&](const Assignment& own) WEFT_INLINE {
      // Nothing that follows from this is worth a register between blocks.
      const int thread = Opaque(Arch::ThreadIndex());
      auto loader = Io::MakeLoader(params, own, thread);
      auto partition = Parts::MakePartition(thread);
      PrefetchAndWait(params, own, loader);
      Io::GiveBack(params, own);
      Io::Aim(params, own, partition);
      Pipeline::Run(ring, loader, partition, own.steps);
      AllowLaterLaunch<Arch>();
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
    WaitUnlessPrefetching(params);
    const int thread = kLoadsBoxes ? 0 : Arch::ThreadIndex();
    typename Pipeline::Producer producer(base);
    Schedule::ForEach(params, [&](const Assignment& own) WEFT_INLINE {
      auto loader = Io::MakeLoader(params, own, thread);
      PrefetchAndWait(params, own, loader);
      Io::TakeBack(params, own);
      producer.Run(loader, own.steps);
    });
    AllowLaterLaunch<Arch>();
    producer.Finish();
  }

  static WEFT_DEVICE void Consume(const Params& params) {
    if constexpr (kRegisters.moves) {
      Arch::template GrowRegisters<kRegisters.consumer>();
    }
    const int thread = Arch::ThreadIndex() - kLeaders;
    // Through a shuffle, or the compiler works it out again at every step.
    const SharedAddress base = {
        static_cast<uint32_t>(Arch::Uniform(Parts::SharedBase().bytes))};
    typename Pipeline::Consumer consumer(base,
                                         Arch::Uniform(thread / kTeamThreads));
    WaitForEarlierLaunch<Arch>();
    Schedule::ForEach(params, [&](const Assignment& own) WEFT_INLINE {
      Io::GiveBack(params, own);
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
