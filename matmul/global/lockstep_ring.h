// A ring whose threads all both fill and multiply, and meet once a step.

#ifndef WEFT_MATMUL_GLOBAL_LOCKSTEP_RING_H_
#define WEFT_MATMUL_GLOBAL_LOCKSTEP_RING_H_

#include "weft/matmul/global/handoff.h"
#include "weft/matmul/global/ring.h"
#include "weft/matmul/global/shared_plan.h"
#include "weft/platform/capabilities.h"
#include "weft/platform/language.h"
#include "weft/platform/shared_memory.h"

namespace weft {

// Every thread of the block calls each member.
template <class Arch, SharedPlan kPlan, Handoff kHandoff>
class LockstepRing {
 public:
  static constexpr int kStages = kPlan.stages;

  WEFT_DEVICE explicit LockstepRing(SharedAddress base)
      : vacant_(base), oldest_(base) {
    if constexpr (kHandoff.counts_bytes) {
      if (Arch::ThreadIndex() == 0) {
        Cursor::ForEachSlot(base, [](const Slot& slot) WEFT_INLINE {
          Arch::InitBarrier(slot.full, kFillers);
        });
        Arch::FenceBarrierInit();
      }
      Arch::SyncBlock();
    }
  }

  // The slot to fill next.
  WEFT_DEVICE Slot Vacant() const { return vacant_.slot(); }

  // Ends that fill, and moves the loader on to its next step.
  template <class Loader>
  WEFT_DEVICE void Commit(Loader& loader) {
    if constexpr (kHandoff.has_groups) Arch::CommitCopies();
    if constexpr (kHandoff.counts_bytes) {
      if (Arch::ThreadIndex() < kFillers) {
        Arch::ArriveExpecting(Vacant().full, loader.CountedBytes());
      }
    }
    loader.Advance();
    vacant_.Advance();
  }

  // Waits for the oldest fill, after which kNewer have been committed. Also
  // means that every thread has finished with the slots that it has retired.
  template <int kNewer>
  WEFT_DEVICE Stages Wait() {
    const Stages stages = Land<kNewer>();
    Sync();
    return stages;
  }

  // Waits for the last kFills fills, which nobody reads. The ring's memory is
  // then free for other use, until Reopen.
  template <int kFills>
  WEFT_DEVICE void Drain() {
    WEFT_UNROLL
    for (int i = 0; i < kFills; ++i) Land<0>();
    Sync();
  }

  // Ends that use, before the next block.
  static WEFT_DEVICE void Reopen() {
    if constexpr (kHandoff.counts_bytes && !kFences) Arch::FenceAsyncProxy();
    Sync();
  }

  // Orders all earlier accesses to the ring before all later ones.
  static WEFT_DEVICE void Sync() {
    if constexpr (kFences) Arch::FenceAsyncProxy();
    if constexpr (HasRendezvous<Arch>) {
      Arch::WaitShared();
      Arch::Rendezvous();
    } else {
      Arch::SyncBlock();
    }
  }
  // The same within one warp.
  static WEFT_DEVICE void SyncWarp() {
    if constexpr (kFences) Arch::FenceAsyncProxy();
    Arch::SyncWarp();
  }

 private:
  using Cursor = RingCursor<kPlan>;
  static constexpr int kFillers = kHandoff.fillers;

  static constexpr bool kFences =
      kHandoff.fences_writes || kHandoff.fences_reads;

  template <int kNewer>
  WEFT_DEVICE Stages Land() {
    const Slot slot = oldest_.slot();
    if constexpr (kHandoff.has_groups) Arch::template WaitCopies<kNewer>();
    if constexpr (kHandoff.counted_copies > 0) {
      Arch::template WaitGlobal<kNewer * kHandoff.counted_copies>();
    }
    if constexpr (kHandoff.counts_bytes) {
      Arch::WaitBarrier(slot.full, oldest_.parity());
    }
    oldest_.Advance();
    return slot.stages;
  }

  Cursor vacant_;
  Cursor oldest_;
};

}  // namespace weft

#endif  // WEFT_MATMUL_GLOBAL_LOCKSTEP_RING_H_
