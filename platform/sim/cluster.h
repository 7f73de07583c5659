// The state of the running cluster: its threads, warps and blocks.

#ifndef WEFT_PLATFORM_SIM_CLUSTER_H_
#define WEFT_PLATFORM_SIM_CLUSTER_H_

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "weft/platform/sim/clock.h"
#include "weft/platform/sim/fault.h"
#include "weft/platform/sim/fiber.h"
#include "weft/platform/sim/place.h"
#include "weft/platform/sim/shared_memory.h"
#include "weft/platform/sim/traffic.h"

namespace weft::sim {

struct Block;
class Machine;
struct Thread;
struct Warp;

// What a stuck thread waits for.
class Awaited {
 public:
  // The rest of the sentence "thread 3 waits for ...".
  virtual std::string Describe() const = 0;
  // The rule that is broken if the wait never ends.
  virtual Rule Blame() const { return Rule::kDeadlock; }
  // A thread that only waits for others to catch up is seldom the cause.
  virtual bool IsMeeting() const { return false; }

 protected:
  ~Awaited() = default;
};

struct Thread {
  Origin origin() const { return {number, line}; }

  Context context = nullptr;  // Null until it first runs.
  Machine* machine = nullptr;
  Block* block = nullptr;
  Warp* warp = nullptr;
  TouchLog* log = nullptr;
  void* operands = nullptr;  // Of the collective that it is in.
  const Awaited* awaited = nullptr;
  uint16_t number = 0;  // Within the cluster.
  uint16_t line = 0;    // Of the instruction that it is in, or ran last.
  bool exited = false;
  Place place;
  Knowledge knowledge;
  GroupQueue copies;  // Their agent is knowledge.copy_agent().
};

// Threads that run an instruction together: a warp or a warpgroup.
struct Team final : Awaited {
  std::string Describe() const override;
  Rule Blame() const override;
  bool IsMeeting() const override { return true; }

  std::span<Thread> threads;  // Fewer than `size` if the block ends early.
  int size = 0;
  int arrived = 0;
  Origin first;  // The first to arrive.
};

// A barrier that threads sleep at.
struct ThreadBarrier final : Awaited {
  // In place of a count: every thread that has not exited.
  static constexpr int kAllThreads = 0;

  std::string Describe() const override;
  bool IsMeeting() const override { return true; }

  int expected = kAllThreads;
  const int* live_threads = nullptr;
  std::vector<Thread*> waiting;
  Gathering gathering;
};

// State that an instruction set adds to a block or a warp.
class Extension {
 public:
  virtual ~Extension() = default;
  // Runs when the last thread of the block exits, and may fault.
  virtual void CheckExit(Thread& /*last*/) {}
};

class Extensions {
 public:
  // The one T, made on first use.
  template <class T>
  T& Get() {
    static constexpr char kKey = 0;
    for (const auto& [key, value] : values_) {
      if (key == &kKey) return static_cast<T&>(*value);
    }
    return static_cast<T&>(
        *values_.emplace_back(&kKey, std::make_unique<T>()).second);
  }
  void CheckExit(Thread& last) {
    for (const auto& entry : values_) entry.second->CheckExit(last);
  }

 private:
  std::vector<std::pair<const void*, std::unique_ptr<Extension>>> values_;
};

struct Warp {
  uint64_t runnable = 0;  // A bit for each lane.
  int last_lane = 0;      // The one that ran last.
  int live_threads = 0;
  bool has_logged = false;
  Team team;
  std::span<TouchLog> logs;
  Extensions extensions;
};

struct Block {
  static constexpr int kBarriers = 16;

  bool AnyThreadHas(Stamp stamp) const {
    return std::ranges::any_of(threads, [&](const Thread& thread) {
      return thread.knowledge.Has(stamp);
    });
  }

  int index = 0;
  int live_threads = 0;
  std::span<Thread> threads;
  std::span<Warp> warps;
  SharedMemory* shared = nullptr;
  std::array<ThreadBarrier, kBarriers> barriers;
  Extensions extensions;
};

}  // namespace weft::sim

#endif  // WEFT_PLATFORM_SIM_CLUSTER_H_
