// Runs a launch on the calling host thread: one cluster at a time in a seeded
// order, each simulated thread a fiber that runs until it must wait.

#ifndef WEFT_PLATFORM_SIM_MACHINE_H_
#define WEFT_PLATFORM_SIM_MACHINE_H_

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "weft/platform/architecture.h"
#include "weft/platform/kernel.h"
#include "weft/platform/sim/access.h"
#include "weft/platform/sim/allocations.h"
#include "weft/platform/sim/cluster.h"
#include "weft/platform/sim/global_shadow.h"
#include "weft/platform/sim/lines.h"
#include "weft/platform/sim/report.h"
#include "weft/platform/sim/traffic.h"

namespace weft::sim {

struct Launch {
  const Architecture& architecture;
  const Kernel& kernel;
  const void* params;
  int blocks;
  bool dependent;
  const Options& options;
  const Allocations& allocations;
};

// Runs the launch and fills in `report`. Returns its fault, if any.
std::optional<std::string> Run(const Launch& launch, LaunchReport& report);

// The simulated thread that is running on this host thread.
extern constinit thread_local Thread* running_thread;

// One for each host thread, which keeps its stacks and shadows for reuse.
class Machine {
 public:
  std::optional<std::string> Run(const Launch& launch, LaunchReport& report);

  const Launch& launch() const { return *launch_; }
  Lines& lines() { return lines_; }
  GlobalShadow& global() { return global_; }
  TrafficCounter& traffic() { return traffic_; }
  std::span<Block> blocks() { return blocks_; }
  ThreadBarrier& cluster_barrier() { return cluster_barrier_; }

  // Seeded, and below `limit`.
  uint32_t Random(uint32_t limit);
  // An agent that is new to the running cluster.
  Agent NewAgent();
  // The end of the launch that a dependent one must wait for.
  Stamp earlier_launch_end() const { return earlier_launch_end_; }

  void Spend(const Thread& thread, int instructions) {
    budget_ -= instructions;
    if (budget_ < 0) ThrowOverBudget(thread);
  }

  // Stops the running thread until Wake.
  void Sleep(Thread& thread, const Awaited& awaited) {
    thread.awaited = &awaited;
    thread.warp->runnable &= ~(uint64_t{1} << thread.place.lane);
    Yield(thread);
  }
  static void Wake(Thread& thread) {
    thread.warp->runnable |= uint64_t{1} << thread.place.lane;
  }
  // Lets others run, first the later lanes of the thread's warp.
  void Yield(Thread& thread) {
    Warp& warp = *thread.warp;
    const uint64_t later = warp.runnable & ~uint64_t{1} << warp.last_lane;
    Thread& next = later != 0 ? Pick(warp, later) : PickAfterWarp(thread);
    if (&next != &thread) Switch(thread.context, Resume(next));
  }
  // Calls `complete` at the moment that Options::completion chooses.
  void Defer(std::function<void()> complete);

  // Wakes a barrier's threads if all have come.
  void OpenIfFull(ThreadBarrier& barrier);
  void CountTraffic(Warp& warp) {
    if (std::exchange(warp.has_logged, false)) {
      traffic_.Count(warp.logs, lines_);
    }
  }

  // "block 2, thread 5, SyncBlock at file:line".
  std::string Describe(Origin origin, int block = -1) const;

 private:
  static void ThreadMain();
  void Exit(Thread& thread);
  bool Reserve();
  void BeginCluster(int cluster);
  void BeginBlock(int rank, int index);

  static Thread& Pick(Warp& warp, uint64_t lanes) {
    warp.last_lane = __builtin_ctzll(lanes);
    return warp.team.threads[warp.last_lane];
  }
  Thread& PickAfterWarp(Thread& thread);
  Thread& PickAnyWarp();
  bool CompleteOne(uint64_t due_by_turn);
  Context Resume(Thread& thread) {
    running_thread = &thread;
    return thread.context != nullptr
               ? thread.context
               : stacks_[thread.number].Start<&ThreadMain>();
  }

  // In diagnosis.cc.
  [[noreturn]] void ThrowOverBudget(const Thread& thread) const;
  [[noreturn]] void ThrowDeadlock() const;
  Fault Explain(const Hazard& hazard) const;
  std::string Explain(const Fault& fault) const;

  const Launch* launch_ = nullptr;
  int64_t budget_ = 0;
  uint64_t random_state_ = 0;
  uint64_t turn_ = 0;
  int next_agent_ = 0;
  int live_threads_ = 0;
  Stamp earlier_launch_end_;
  Context host_ = nullptr;
  std::optional<Fault> fault_;
  // By the turn when each is due.
  std::multimap<uint64_t, std::function<void()>> deferred_;

  std::vector<Thread> threads_;
  std::vector<Warp> warps_;
  std::vector<Block> blocks_;
  ThreadBarrier cluster_barrier_;

  std::deque<Stack> stacks_;
  std::vector<TouchLog> logs_;
  std::vector<SharedMemory> shared_;
  GlobalShadow global_;
  Lines lines_;
  TrafficCounter traffic_;
};

}  // namespace weft::sim

#endif  // WEFT_PLATFORM_SIM_MACHINE_H_
