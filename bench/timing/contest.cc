#include "weft/bench/timing/contest.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "weft/runtime/status.h"

namespace weft::bench {
namespace {

constexpr Pace kScreening = {.rounds = 3, .lap_us = 1e3, .rest_per_busy = 1};

double Quantile(std::vector<double> values, double share) {
  std::ranges::sort(values);
  return values[std::lround(share * static_cast<double>(values.size() - 1))];
}

double Median(const std::vector<double>& values) {
  return Quantile(values, 0.5);
}

std::vector<double> Ratios(Laps numerators, const Laps& denominators) {
  std::ranges::transform(numerators, denominators, numerators.begin(),
                         std::divides());
  return numerators;
}

double Noise(const Laps& laps, const Laps& twin) {
  std::vector<double> distances = Ratios(laps, twin);
  for (double& distance : distances) distance = std::abs(distance - 1);
  return Quantile(distances, 0.75);
}

absl::StatusOr<size_t> Screen(Clock& clock, const std::vector<Candidate>& peers,
                              int copies, int calls) {
  if (peers.size() <= 1) return 0;
  WEFT_ASSIGN_OR_RETURN(const Rounds rounds,
                        RunRounds(clock, peers, copies, kScreening, calls));
  return std::ranges::min_element(rounds.laps, {}, Median) -
         rounds.laps.begin();
}

}  // namespace

bool IsTie(const Timing& timing) {
  return timing.ratio && timing.noise &&
         std::abs(*timing.ratio - 1) <= *timing.noise;
}

absl::StatusOr<Contest> RunContest(Clock& clock,
                                   const std::vector<Candidate>& ours,
                                   const std::vector<Candidate>& peers,
                                   int copies, const Pace& pace,
                                   int peer_calls) {
  Contest contest;
  WEFT_ASSIGN_OR_RETURN(contest.best_peer,
                        Screen(clock, peers, copies, peer_calls));

  // After ours: the first choice, its twin, and any choice that beat it.
  const size_t first = ours.size();
  std::vector<Candidate> field = ours;
  if (!peers.empty()) field.insert(field.end(), 2, peers.front());
  if (contest.best_peer != 0) field.push_back(peers[contest.best_peer]);
  WEFT_ASSIGN_OR_RETURN(const Rounds rounds,
                        RunRounds(clock, field, copies, pace, peer_calls));
  const std::vector<Laps>& laps = rounds.laps;
  if (contest.best_peer != 0 && Median(laps.back()) >= Median(laps[first])) {
    contest.best_peer = 0;
  }

  for (size_t index = 0; index < ours.size(); ++index) {
    Timing& timing = contest.timings.emplace_back(
        Timing{.us = Median(laps[index]), .in_graphs = rounds.in_graphs});
    if (peers.empty()) continue;
    const Laps& best = contest.best_peer == 0 ? laps[first] : laps.back();
    const std::vector<double> ratios = Ratios(best, laps[index]);
    timing.peer_us = Median(best);
    timing.peer_first_us = Median(laps[first]);
    timing.ratio = Median(ratios);
    timing.spread = (Quantile(ratios, 0.75) - Quantile(ratios, 0.25)) / 2;
    timing.noise = Noise(laps[first], laps[first + 1]);
  }
  return contest;
}

}  // namespace weft::bench
