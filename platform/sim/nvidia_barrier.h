// An mbarrier: its phases, the copies on their way to it, and what it orders.

#ifndef WEFT_PLATFORM_SIM_NVIDIA_BARRIER_H_
#define WEFT_PLATFORM_SIM_NVIDIA_BARRIER_H_

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "weft/platform/sim/clock.h"
#include "weft/platform/sim/cluster.h"

namespace weft::sim {

class Mbarrier final : public Awaited {
 public:
  // Bulk copies and other blocks see a barrier only after FenceBarrierInit.
  enum class User : uint8_t { kLocalThread, kBeyondFence };

  static void Initialise(Thread& thread, uint32_t address, int arrivals);
  // Marks the barriers that `thread` initialised as fenced.
  static void FenceInitialised(Thread& thread);
  static bool HasFenced(Thread& thread);
  // The barrier at `address` in `block`, if `thread` may use it.
  static Mbarrier& Find(Thread& thread, Block& block, uint32_t address,
                        User user = User::kLocalThread);

  Mbarrier(const Thread& thread, uint32_t address, int arrivals);

  void Arrive(Thread& thread, int expected_bytes = 0);
  // Arrives once the thread's copies so far have finished.
  void ArriveAfterCopies(Thread& thread);
  // Returns the stamp of a bulk copy, which its phase's waiters will learn.
  Stamp StartCopy(Thread& thread, int bytes);
  void Wait(Thread& thread, int parity);

  // Faults unless some thread of the block has waited for every bulk copy.
  void CheckDrained(const Block& block) const;

  std::string Describe() const override;

 private:
  // Either bytes or an arrival.
  struct Signal {
    Origin origin;
    Stamp stamp;
    std::optional<int> bytes;
  };

  void Send(Thread& thread, const Signal& signal);
  void CountArrival(Origin origin);
  void CountBytes(Origin origin, int64_t bytes);
  void EndPhaseIfDone();

  uint32_t address_;
  int arrivals_;
  Origin initialiser_;
  Stamp initialised_;
  Stamp fenced_ = kNever;

  int pending_arrivals_;
  int64_t pending_bytes_ = 0;
  int phase_ = 0;
  int seen_phase_ = 0;  // The latest that a waiter found current.

  Stamp last_copy_;
  Origin last_copier_;
  std::deque<Signal> signals_;  // They land in order.
  Gathering gathering_;
  Broadcast ended_phases_;
  std::vector<Thread*> sleepers_;
};

}  // namespace weft::sim

#endif  // WEFT_PLATFORM_SIM_NVIDIA_BARRIER_H_
