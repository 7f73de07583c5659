// The main loop for two warps on each matrix unit. The block's second half runs
// one barrier behind its first, so one warp of each pair multiplies while the
// other loads, and no warp has to give up its registers to be a producer.
//
//   first half:    load 0   mul 0    load 1   mul 1a   refill   mul 1b   load 0
//   second half:   mul 1b   load 0   mul 0    load 1   mul 1a   refill   mul 1b
//
// The last k slice is multiplied in two parts around the refill. Both halves
// have therefore read the stage before either overwrites it, and have finished
// the next stage before either reads it.

#ifndef WEFT_MATMUL_GLOBAL_PING_PONG_PIPELINE_H_
#define WEFT_MATMUL_GLOBAL_PING_PONG_PIPELINE_H_

#include "weft/matmul/stage/partition.h"
#include "weft/platform/language.h"

namespace weft {

// Two steps are under way beside the one being multiplied. The newer waits in
// registers if the ring has one slot, and in the slot just read if it has two.
template <class Arch, int kThreads>
class PingPongPipeline {
 public:
  template <class Ring, class Loader, class Partition>
  static WEFT_DEVICE void Run(Ring& ring, Loader& loader, Partition& partition,
                              int steps) {
    constexpr int kCols = Partition::kCols;
    const bool lags = Arch::Uniform(Arch::ThreadIndex()) >= kThreads / 2;
    loader.FillFirst(ring.Vacant());
    Stages stages = StartNextFill(ring, loader);
    if (lags) Arch::Rendezvous();
    WEFT_ROLLED
    for (int step = 0; step < steps; ++step) {
      Repeat<Partition::kSlices - 1>([&](auto k) WEFT_INLINE {
        const auto slice = partition.template LoadSlice<k>(stages);
        Arch::Rendezvous();
        TakeTurn<0, kCols>(partition, slice);
      });
      const auto last =
          partition.template LoadSlice<Partition::kSlices - 1>(stages);
      ring.Sync();
      TakeTurn<0, kCols / 2>(partition, last);
      loader.template Execute<Loader::kStarts, Loader::kTasks>(ring.Vacant());
      stages = StartNextFill(ring, loader);
      TakeTurn<kCols / 2, kCols>(partition, last);
    }
    if (!lags) Arch::Rendezvous();
    ring.Commit(loader);
    ring.template Drain<1>();
  }

 private:
  // Returns the fill before it, once this half has finished its share of that.
  template <class Ring, class Loader>
  static WEFT_DEVICE Stages StartNextFill(Ring& ring, Loader& loader) {
    ring.Commit(loader);
    loader.template Execute<0, Loader::kStarts>(ring.Vacant());
    return ring.template Wait<1>();
  }

  // Multiplies ahead of the other half's loads, and hands the unit over.
  template <int kFirstCol, int kLastCol, class Partition, class Slice>
  static WEFT_DEVICE void TakeTurn(Partition& partition, const Slice& slice) {
    Arch::PinSchedule();
    Arch::template SetPriority<1>();
    partition.template MultiplyColumns<kFirstCol, kLastCol>(slice);
    Arch::template SetPriority<0>();
    Arch::PinSchedule();
    Arch::Rendezvous();
    Arch::PinSchedule();
  }
};

}  // namespace weft

#endif  // WEFT_MATMUL_GLOBAL_PING_PONG_PIPELINE_H_
