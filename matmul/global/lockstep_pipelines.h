// The main loops in which every warp both loads and multiplies. Each leaves the
// ring idle, and needs a Reopen of it before the next block.

#ifndef WEFT_MATMUL_GLOBAL_LOCKSTEP_PIPELINES_H_
#define WEFT_MATMUL_GLOBAL_LOCKSTEP_PIPELINES_H_

#include "weft/matmul/global/blueprint.h"
#include "weft/matmul/global/interleaver.h"
#include "weft/matmul/global/ring.h"
#include "weft/matmul/stage/events.h"
#include "weft/platform/language.h"

namespace weft {

// Load, wait, multiply: the least shared memory.
struct SimplePipeline {
  template <class Ring, class Loader, class Partition>
  static WEFT_DEVICE void Run(Ring& ring, Loader& loader, Partition& partition,
                              int steps) {
    WEFT_ROLLED
    for (int step = 0; step < steps; ++step) {
      loader.FillStep(ring.Vacant(), step);
      ring.Commit(loader);
      partition.Multiply(ring.template Wait<0>());
      partition.template Retire<0>();
      ring.Sync();
    }
  }
};

// While one slot is multiplied, a listener refills the one before it, or the
// one before that while multiplies are still in flight. `Refill` makes it.
template <class Refill>
struct RingPipeline {
  template <class Ring, class Loader, class Partition>
  static WEFT_DEVICE void Run(Ring& ring, Loader& loader, Partition& partition,
                              int steps) {
    constexpr int kInFlight =
        Partition::kIsAsynchronous && Ring::kStages > 2 ? 1 : 0;
    constexpr int kAhead = Ring::kStages - 1 - kInFlight;
    loader.FillFirst(ring.Vacant());
    ring.Commit(loader);
    WEFT_ROLLED
    for (int fill = 1; fill < kAhead; ++fill) {
      loader.Fill(ring.Vacant());
      ring.Commit(loader);
    }
    WEFT_ROLLED
    for (int step = 0; step < steps; ++step) {
      partition.Multiply(ring.template Wait<kAhead - 1>(),
                         Refill::template Listener<Partition>(ring, loader));
      ring.Commit(loader);
      partition.template Retire<kInFlight>();
    }
    if constexpr (kInFlight) partition.template Retire<0>();
    ring.template Drain<kAhead>();
  }
};

template <class Arch, Placement kPlacement>
struct FreeRefill {
  template <class Partition, class Ring, class Loader>
  static WEFT_DEVICE auto Listener(const Ring& ring, Loader& loader) {
    constexpr TaskSchedule kSchedule = {.placement = kPlacement,
                                        .tasks = Loader::kTasks,
                                        .tiles = Partition::kTiles,
                                        .starts = Loader::kStarts};
    return Interleaver<Arch, Loader, kSchedule>{{}, loader, ring.Vacant()};
  }
};

// There is one lhs buffer, and each warp alone loads and reads its rows of it.
// A warp may overwrite them once its last k slice is in registers.
template <class Arch, Placement kPlacement>
struct OrderedRefill {
  template <class Base, class Ring>
  struct AfterLastLhs : Base {
    using Base::operator();

    template <int kCurrent, int kTotal>
    WEFT_DEVICE void operator()(event::LhsLoaded<kCurrent, kTotal>) const {
      if constexpr (kCurrent == kTotal - 1) Ring::SyncWarp();
    }
  };

  template <class Partition, class Ring, class Loader>
  static WEFT_DEVICE auto Listener(const Ring& ring, Loader& loader) {
    constexpr TaskSchedule kSchedule = {
        kPlacement,
        Loader::kTasks,
        Partition::kTiles,
        Loader::kFirstLhsWrite,
        Partition::kTiles - Partition::kTiles / Partition::kSlices,
        Loader::kStarts};
    return AfterLastLhs<Interleaver<Arch, Loader, kSchedule>, Ring>{
        {{}, loader, ring.Vacant()}};
  }
};

template <class Arch, Placement kPlacement>
using MultiStagePipeline = RingPipeline<FreeRefill<Arch, kPlacement>>;

template <class Arch, Placement kPlacement>
using OrderedPipeline = RingPipeline<OrderedRefill<Arch, kPlacement>>;

}  // namespace weft

#endif  // WEFT_MATMUL_GLOBAL_LOCKSTEP_PIPELINES_H_
