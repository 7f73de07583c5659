// The main loop in which producer warps fill a ring and consumer warps multiply
// it. Each slot has a full and an empty barrier and there is no other meeting,
// so the producers run on into the next block while the consumers write.

#ifndef WEFT_MATMUL_GLOBAL_SPECIALIZED_PIPELINE_H_
#define WEFT_MATMUL_GLOBAL_SPECIALIZED_PIPELINE_H_

#include "weft/matmul/global/handoff.h"
#include "weft/matmul/global/ring.h"
#include "weft/matmul/global/shared_plan.h"
#include "weft/matmul/global/turns.h"
#include "weft/platform/language.h"
#include "weft/platform/shared_memory.h"

namespace weft {

// Who must release a slot. A cluster's producers write into each other's rings,
// so each waits for the consumers of the blocks in its row and its column.
struct Readers {
  int warps = 0;  // Of one team.
  Grid cluster;
  int teams = 1;
};

template <class Arch, SharedPlan kPlan, Handoff kHandoff, Readers kReaders>
class SpecializedPipeline {
  using Cursor = RingCursor<kPlan>;
  static constexpr int kRows = kReaders.cluster.m;
  static constexpr int kCols = kReaders.cluster.n;
  static constexpr int kBlocks = kRows * kCols;
  static constexpr int kTurns = kPlan.turns;
  using TeamTurns =
      Turns<Arch, kReaders.teams, kReaders.warps * Arch::kWarpSize>;

 public:
  // Every thread of the cluster calls this first.
  static WEFT_DEVICE void Open(SharedAddress base) {
    constexpr int kFillers = kHandoff.fillers;
    constexpr int kReleases = kReaders.warps * (kRows + kCols - 1);
    if (Arch::ThreadIndex() == 0) {
      Cursor::ForEachSlot(base, [](const Slot& slot) WEFT_INLINE {
        Arch::InitBarrier(slot.full, kFillers);
        Arch::InitBarrier(slot.empty, kReleases);
      });
      TeamTurns::Init(base + kTurns);
      if constexpr (kHandoff.counts_bytes) Arch::FenceBarrierInit();
    }
    if constexpr (kBlocks > 1) {
      Arch::MeetCluster();
    } else {
      Arch::SyncBlock();
    }
  }

  class Producer {
   public:
    WEFT_DEVICE explicit Producer(SharedAddress base) : vacant_(base) {}

    template <class Loader>
    WEFT_DEVICE void Run(Loader& loader, int steps) {
      WEFT_ROLLED
      for (int step = 0; step < steps; ++step) {
        const Slot slot = Acquire();
        loader.FillStep(slot, step);
        Signal(slot.full, loader.CountedBytes());
        loader.Advance();
      }
    }

    // Comes last: a block must outlive its own copies, and its peers' releases.
    WEFT_DEVICE void Finish() {
      WaitForOwnCopies();
      WEFT_ROLLED
      for (int i = 0; kBlocks > 1 && i < Cursor::kStages; ++i) Acquire();
    }

   private:
    // On the first lap this passes at once.
    WEFT_DEVICE Slot Acquire() {
      const Slot slot = vacant_.slot();
      Arch::WaitBarrier(slot.empty, vacant_.parity() ^ 1);
      vacant_.Advance();
      return slot;
    }

    static WEFT_DEVICE void WaitForOwnCopies() {
      if constexpr (kHandoff.has_groups) {
        Arch::CommitCopies();
        Arch::template WaitCopies<0>();
      }
    }

    static WEFT_DEVICE void Signal(SharedAddress full, int counted_bytes) {
      if constexpr (kHandoff.has_groups && !kHandoff.has_stores &&
                    !kHandoff.fences_writes) {
        Arch::ArriveAfterCopies(full);
      } else {
        WaitForOwnCopies();
        if constexpr (kHandoff.fences_writes) Arch::FenceAsyncProxy();
        if constexpr (kHandoff.counts_bytes) {
          Arch::ArriveExpecting(full, counted_bytes);
        } else {
          Arch::Arrive(full);
        }
      }
    }

    Cursor vacant_;
  };

  class Consumer {
   public:
    WEFT_DEVICE Consumer(SharedAddress base, int team)
        : oldest_(base), turns_(base + kTurns, team) {}

    // Whether the next block is this team's to Run. If not, passes over it.
    WEFT_DEVICE bool Claim(int steps) {
      if (turns_.Take()) return true;
      oldest_.Advance(steps);
      return false;
    }

    // Accumulates `steps` stages. A slot is released once no multiply reads it:
    // where multiplies are asynchronous, that is one step later.
    template <class Partition>
    WEFT_DEVICE void Run(Partition& partition, int steps) {
      constexpr int kInFlight = Partition::kIsAsynchronous ? 1 : 0;
      SharedAddress previous;
      WEFT_ROLLED
      for (int step = 0; step < steps; ++step) {
        const Slot slot = Wait();
        partition.Multiply(slot.stages);
        partition.template Retire<kInFlight>();
        Release(kInFlight ? previous : slot.empty, step >= kInFlight);
        previous = slot.empty;
      }
      turns_.Pass();
      partition.template Retire<0>();
      if constexpr (kInFlight) Release(previous, steps > 0);
    }

   private:
    WEFT_DEVICE Slot Wait() {
      const Slot slot = oldest_.slot();
      Arch::WaitBarrier(slot.full, oldest_.parity());
      oldest_.Advance();
      return slot;
    }

    // Any other block could run a lap ahead of this one's releases.
    static WEFT_DEVICE bool WritesHere(int rank) {
      if constexpr (kRows > 1 && kCols > 1) {
        const int own = Arch::ClusterRank();
        if (rank % kRows != own % kRows && rank / kRows != own / kRows) {
          return false;
        }
      }
      return rank < kBlocks;
    }

    // Once per warp: lane i tells block i.
    static WEFT_DEVICE void Release(SharedAddress empty, bool is_due) {
      if constexpr (kHandoff.fences_reads) Arch::FenceAsyncProxy();
      if constexpr (kHandoff.has_loads) Arch::SyncWarp();
      if (!is_due || !WritesHere(Arch::LaneIndex())) return;
      if constexpr (kBlocks > 1) {
        Arch::ArriveInCluster(empty, Arch::LaneIndex());
      } else {
        Arch::Arrive(empty);
      }
    }

    Cursor oldest_;
    TeamTurns turns_;
  };
};

}  // namespace weft

#endif  // WEFT_MATMUL_GLOBAL_SPECIALIZED_PIPELINE_H_
