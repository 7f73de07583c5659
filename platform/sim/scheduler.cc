// Decides which of a machine's threads runs next, and when copies complete.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <utility>

#include "weft/platform/sim/machine.h"

namespace weft::sim {
namespace {

// A turn ends when another warp is picked. One that could go on is left with
// this chance in each round of its lanes.
constexpr uint32_t kRoundsPerTurn = 16;
// The latest completion still ends a spin that waits on it.
constexpr uint64_t kLongestDelayTurns = 1 << 16;
constexpr uint32_t kLongestSeededDelayTurns = 64;

}  // namespace

void Machine::OpenIfFull(ThreadBarrier& barrier) {
  const int expected = barrier.expected == ThreadBarrier::kAllThreads
                           ? *barrier.live_threads
                           : barrier.expected;
  if (barrier.waiting.empty() || std::ssize(barrier.waiting) < expected) return;
  const SharedClock clock = barrier.gathering.Take();
  if (&barrier == &cluster_barrier_) global_.set_cluster_clock(clock);
  for (Thread* thread : barrier.waiting) {
    thread->knowledge.Adopt(clock);
    CountTraffic(*thread->warp);
    Wake(*thread);
  }
  barrier.waiting.clear();
}

// SplitMix64.
uint32_t Machine::Random(uint32_t limit) {
  uint64_t bits = random_state_ += 0x9E3779B97F4A7C15;
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
  return (bits >> 32) * limit >> 32;
}

Thread& Machine::PickAfterWarp(Thread& thread) {
  Warp& warp = *thread.warp;
  return warp.runnable != 0 && Random(kRoundsPerTurn) != 0
             ? Pick(warp, warp.runnable)
             : PickAnyWarp();
}

Thread& Machine::PickAnyWarp() {
  ++turn_;
  while (CompleteOne(turn_)) {
  }
  do {
    size_t at = Random(warps_.size());
    for (size_t tried = 0; tried < warps_.size(); ++tried) {
      Warp& warp = warps_[at];
      if (warp.runnable != 0) {
        const uint64_t later = warp.runnable & ~uint64_t{1} << warp.last_lane;
        return Pick(warp, later != 0 ? later : warp.runnable);
      }
      if (++at == warps_.size()) at = 0;
    }
  } while (CompleteOne(UINT64_MAX));
  ThrowDeadlock();
}

void Machine::Defer(std::function<void()> complete) {
  Completion when = launch_->options.completion;
  if (when == Completion::kSeeded) when = static_cast<Completion>(Random(3));
  if (when == Completion::kEarliest) return complete();
  const uint64_t delay = when == Completion::kLatest
                             ? kLongestDelayTurns
                             : Random(kLongestSeededDelayTurns);
  deferred_.emplace(turn_ + delay, std::move(complete));
}

bool Machine::CompleteOne(uint64_t due_by_turn) {
  const auto first = deferred_.begin();
  if (first == deferred_.end() || first->first > due_by_turn) return false;
  const std::function<void()> complete = std::move(first->second);
  deferred_.erase(first);
  complete();
  return true;
}

}  // namespace weft::sim
