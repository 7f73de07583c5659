// Times candidates fairly on a card whose speed depends on what it just did.
// They take turns in shuffled rounds, and are compared round by round.

#ifndef WEFT_BENCH_TIMING_PROTOCOL_H_
#define WEFT_BENCH_TIMING_PROTOCOL_H_

#include <cstdint>
#include <functional>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace weft::bench {

// Puts work on the clock's stream without waiting for it.
using Work = std::function<absl::Status()>;

// Puts one launch there, on the given copy of the operands.
using Candidate = std::function<absl::Status(int copy)>;

// The device's side of the protocol.
class Clock {
 public:
  virtual ~Clock() = default;

  // Runs `work` and returns how long the device took, not counting earlier
  // work that was still queued.
  virtual absl::StatusOr<double> TimeUs(const Work& work) = 0;

  // Records `work` as a graph, and returns the work of replaying it.
  virtual absl::StatusOr<Work> Capture(const Work& work) = 0;

  virtual void Rest(double us) = 0;
};

struct Pace {
  double warm_up_us = 0;
  int rounds = 0;
  double lap_us = 0;         // The least that one timing lasts.
  double rest_per_busy = 0;  // Idle time after each lap.
};

// Short laps with rests, which stay clear of the power limit.
inline constexpr Pace kBurst = {
    .warm_up_us = 50e3, .rounds = 11, .lap_us = 2e3, .rest_per_busy = 2};

// No rest, after the three seconds in which a loaded card's clocks settle.
inline constexpr Pace kSustained = {
    .warm_up_us = 3e6, .rounds = 5, .lap_us = 150e3};

// Returns how much memory launches must walk through to miss the cache.
int64_t BytesToRotate(int64_t cache_bytes);

// Returns how many copies of the operands fill that memory, from 2 to 512.
int CopiesToRotate(double operand_bytes, int64_t rotated_bytes);

// One candidate's microseconds per launch, for each round.
using Laps = std::vector<double>;

struct Rounds {
  std::vector<Laps> laps;  // For each candidate.
  bool in_graphs = false;
};

// Every candidate walks through all `copies` in order, so a copy is always the
// one that was used longest ago. `calls` is the most calls from the host that
// any of them makes for one launch.
absl::StatusOr<Rounds> RunRounds(Clock& clock,
                                 const std::vector<Candidate>& candidates,
                                 int copies, const Pace& pace, int calls = 1);

}  // namespace weft::bench

#endif  // WEFT_BENCH_TIMING_PROTOCOL_H_
