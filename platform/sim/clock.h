// Vector clocks: which events a thread is certain to come after.
//
// An agent is anything whose events happen in order: a thread's accesses, its
// asynchronous copies, a warp's wgmmas, the copies that signal one mbarrier.
// Threads that met at a barrier share one immutable clock, so a barrier costs
// one clock and not one for each thread.

#ifndef WEFT_PLATFORM_SIM_CLOCK_H_
#define WEFT_PLATFORM_SIM_CLOCK_H_

#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

namespace weft::sim {

// Agents are even. The odd entry after each says how far its events are known
// to be fenced as well.
using Agent = uint16_t;
inline constexpr int kEntriesPerAgent = 2;
inline constexpr int kEntriesPerThread = 2 * kEntriesPerAgent;

// An event. Times start at 1.
struct Stamp {
  Agent agent = 0;
  uint32_t time = 0;

  Stamp Fenced() const { return {static_cast<Agent>(agent + 1), time}; }
};

// An event that nothing comes after.
inline constexpr Stamp kNever = {0, UINT32_MAX};

class Clock;
using SharedClock = std::shared_ptr<const Clock>;

class Clock {
 public:
  bool Has(Stamp stamp) const {
    return stamp.agent < times_.size() && times_[stamp.agent] >= stamp.time;
  }
  void Add(Stamp stamp) {
    if (stamp.agent >= times_.size()) Grow(stamp.agent);
    if (times_[stamp.agent] < stamp.time) times_[stamp.agent] = stamp.time;
  }
  void Join(const Clock& other);
  // Marks every event that it has as fenced.
  void Fence();

  // Tells shared clocks apart, which their addresses do not once one is freed.
  uint32_t serial() const { return serial_; }
  // Makes it immutable.
  static SharedClock Share(Clock clock);

 private:
  void Grow(Agent agent);

  uint32_t serial_ = 0;
  std::vector<uint32_t> times_;
};

const SharedClock& EmptyClock();
SharedClock Joined(const Clock& a, const Clock& b);

// What one thread comes after: its own events, and a clock for the others'.
class Knowledge {
 public:
  explicit Knowledge(int thread = 0)
      : first_(static_cast<Agent>(thread * kEntriesPerThread)) {}

  bool Has(Stamp stamp) const {
    const auto own = static_cast<unsigned>(stamp.agent - first_);
    return others_->Has(stamp) ||
           (own < kEntriesPerThread && own_[own] >= stamp.time);
  }

  // The stamp of the thread's next ordinary access.
  Stamp Now() const { return {first_, own_[kAccesses]}; }

  // The agent of the thread's asynchronous copies, and a wait for them.
  Agent copy_agent() const { return first_ + kCopies; }
  void FinishCopies(uint32_t time) { own_[kCopies] = time; }

  // Marks the thread's own events so far as fenced.
  void FenceOwn() {
    own_[kFencedAccesses] = own_[kAccesses]++;
    own_[kFencedCopies] = own_[kCopies];
  }

  const SharedClock& others() const { return others_; }
  // `clock` must have all that others() has.
  void Adopt(const SharedClock& clock) {
    if (others_ != clock) others_ = clock;
  }

 private:
  friend class Gathering;
  enum Entry : uint8_t { kAccesses, kFencedAccesses, kCopies, kFencedCopies };

  Agent first_;
  uint32_t own_[kEntriesPerThread] = {1, 0, 0, 0};
  SharedClock others_ = EmptyClock();
};

// Which of a thread's own accesses a release covers.
enum class Release : uint8_t { kAll, kFenced };

// The releasing side of a barrier.
class Gathering {
 public:
  void Add(Knowledge& thread, Release release = Release::kAll);
  void Add(Stamp stamp) { clock_.Add(stamp); }

  SharedClock Snapshot() const { return Clock::Share(clock_); }
  // As Snapshot, and starts afresh.
  SharedClock Take();

 private:
  Clock clock_;
  SharedClock last_joined_;
};

// The acquiring side. Threads that shared a clock before still do afterwards.
class Broadcast {
 public:
  explicit Broadcast(SharedClock clock = EmptyClock())
      : clock_(std::move(clock)) {}
  explicit Broadcast(Stamp stamp);

  void Deliver(Knowledge& thread);

 private:
  SharedClock clock_;
  SharedClock last_before_;
  SharedClock last_after_;
};

// Fences all that a thread knows of, and likewise keeps clocks shared.
class Fencer {
 public:
  void Fence(Knowledge& thread);

 private:
  SharedClock last_before_;
  SharedClock last_after_;
};

// Asynchronous operations that are committed in groups and finish in order.
class GroupQueue {
 public:
  // The time of a new operation.
  uint32_t Issue() { return ++issued_; }
  void Commit() { group_ends_.push_back(issued_); }
  // Finishes all groups but the newest `pending`, and says if time moved on.
  bool Wait(int pending);

  uint32_t issued() const { return issued_; }
  uint32_t finished() const { return finished_; }

 private:
  uint32_t issued_ = 0;
  uint32_t finished_ = 0;
  std::vector<uint32_t> group_ends_;
};

}  // namespace weft::sim

#endif  // WEFT_PLATFORM_SIM_CLOCK_H_
