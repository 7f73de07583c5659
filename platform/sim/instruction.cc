#include "weft/platform/sim/instruction.h"

#include <cstddef>
#include <cstdint>
#include <span>

namespace weft::sim {

void Dismiss(Team& team) {
  team.arrived = 0;
  for (size_t first = 0; first < team.threads.size();) {
    Thread& thread = team.threads[first];
    Warp& warp = *thread.warp;
    warp.runnable = ~uint64_t{0} >> (kMaxWarpSize - warp.team.size);
    thread.machine->CountTraffic(warp);
    first += warp.team.size;
  }
}

void ArriveAndWait(Thread& thread, ThreadBarrier& barrier, int threads,
                   Release release) {
  Machine& machine = *thread.machine;
  if (!barrier.waiting.empty()) {
    const Thread& other = *barrier.waiting.back();
    if (barrier.expected != threads) {
      Fail(thread, Rule::kBarrierMisuse,
           "another thread waits here with a different count (%s)",
           machine.Describe(other.origin()));
    }
    // Only the cluster's barrier lets a warp's lanes come by different paths.
    if (other.warp == thread.warp && other.line != thread.line &&
        &barrier != &machine.cluster_barrier()) {
      Fail(thread, Rule::kDivergence, "its warp is at another barrier (%s)",
           machine.Describe(other.origin()));
    }
  }
  barrier.expected = threads;
  barrier.gathering.Add(thread.knowledge, release);
  barrier.waiting.push_back(&thread);
  machine.OpenIfFull(barrier);
  if (barrier.waiting.empty()) {
    machine.Yield(thread);
  } else {
    machine.Sleep(thread, barrier);
  }
}

void Learn(std::span<Thread> threads, Stamp stamp) {
  Broadcast news(stamp);
  for (Thread& thread : threads) news.Deliver(thread.knowledge);
}

}  // namespace weft::sim
