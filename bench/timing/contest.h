// Sets Weft's kernels against the vendor library's, and turns rounds of
// timings into the figures of a report.

#ifndef WEFT_BENCH_TIMING_CONTEST_H_
#define WEFT_BENCH_TIMING_CONTEST_H_

#include <cstddef>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "weft/bench/timing/protocol.h"

namespace weft::bench {

// Times are medians over the rounds, in microseconds per launch.
struct Timing {
  double us = 0;
  bool in_graphs = false;

  // These are empty without a peer.
  std::optional<double> peer_us;  // Its best choice.
  std::optional<double> peer_first_us;
  std::optional<double> ratio;   // The median of peer_us / us in each round.
  std::optional<double> spread;  // Half that ratio's interquartile range.
  // How far from 1 the peer's ratio against itself is in three rounds of four.
  std::optional<double> noise;
};

// Whether the ratio is one that the peer could have scored against itself.
bool IsTie(const Timing& timing);

struct Contest {
  std::vector<Timing> timings;  // For each of ours.
  size_t best_peer = 0;
};

// `peers` are the library's choices in its own order, and may be none. They are
// screened first, and the winner is timed afresh so that luck does not count.
// Each makes `peer_calls` calls from the host.
absl::StatusOr<Contest> RunContest(Clock& clock,
                                   const std::vector<Candidate>& ours,
                                   const std::vector<Candidate>& peers,
                                   int copies, const Pace& pace,
                                   int peer_calls = 1);

}  // namespace weft::bench

#endif  // WEFT_BENCH_TIMING_CONTEST_H_
