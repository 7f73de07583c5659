#include "weft/bench/timing/protocol.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>
#include <utility>

#include "weft/runtime/status.h"

namespace weft::bench {
namespace {

// Below this for each call, a loop of launches measures the host.
constexpr double kGraphBelowUs = 20;
// Enough that the gap between two replays does not count.
constexpr double kLeastGraphUs = 1500;
constexpr int kMostCopies = 512;
// AMD's last cache is 256 MiB, and is not the one that a device reports.
constexpr int64_t kLeastRotatedBytes = 512 << 20;
// Stands in for a reading of zero, which is below the clock's resolution.
constexpr double kLeastLaunchUs = 0.1;

int TimesToReach(double goal, double step) {
  return static_cast<int>(std::clamp(std::ceil(goal / step), 1.0, 1e9));
}

Work Repeated(Work work, int times) {
  return [work = std::move(work), times]() -> absl::Status {
    for (int time = 0; time < times; ++time) WEFT_RETURN_IF_ERROR(work());
    return absl::OkStatus();
  };
}

// Some whole turns through the copies.
struct Lap {
  Work work;
  double launches = 0;
  double launch_us = 0;  // A first estimate.
};

Lap OneTurn(const Candidate& candidate, int copies) {
  return {.work = [&candidate, copies]() -> absl::Status {
            for (int copy = 0; copy < copies; ++copy) {
              WEFT_RETURN_IF_ERROR(candidate(copy));
            }
            return absl::OkStatus();
          },
          .launches = static_cast<double>(copies)};
}

void Lengthen(Lap& lap, int times) {
  lap.work = Repeated(std::move(lap.work), times);
  lap.launches *= times;
}

// The untimed lead-in takes whatever the previous candidate left behind, such
// as dirty cache lines, and keeps the queue full while the timing starts.
absl::StatusOr<double> LaunchUs(Clock& clock, const Lap& lap) {
  WEFT_RETURN_IF_ERROR(lap.work());
  WEFT_ASSIGN_OR_RETURN(const double us, clock.TimeUs(lap.work));
  return std::max(us / lap.launches, kLeastLaunchUs);
}

absl::Status WarmUp(Clock& clock, const std::vector<Lap>& laps,
                    const Pace& pace) {
  double busy_us = 0;
  for (size_t turn = 0; busy_us < pace.warm_up_us; ++turn) {
    const Lap& lap = laps[turn % laps.size()];
    WEFT_ASSIGN_OR_RETURN(const double us, LaunchUs(clock, lap));
    busy_us += 2 * us * lap.launches;
  }
  clock.Rest(busy_us * pace.rest_per_busy);
  return absl::OkStatus();
}

absl::Status PutInGraph(Clock& clock, Lap& lap) {
  Lengthen(lap, TimesToReach(kLeastGraphUs, lap.launch_us * lap.launches));
  WEFT_ASSIGN_OR_RETURN(lap.work, clock.Capture(lap.work));
  WEFT_ASSIGN_OR_RETURN(lap.launch_us, LaunchUs(clock, lap));
  return absl::OkStatus();
}

}  // namespace

int64_t BytesToRotate(int64_t cache_bytes) {
  return std::max(kLeastRotatedBytes, 2 * cache_bytes);
}

int CopiesToRotate(double operand_bytes, int64_t rotated_bytes) {
  const auto goal = static_cast<double>(rotated_bytes);
  return std::clamp(TimesToReach(goal, operand_bytes), 2, kMostCopies);
}

absl::StatusOr<Rounds> RunRounds(Clock& clock,
                                 const std::vector<Candidate>& candidates,
                                 int copies, const Pace& pace, int calls) {
  Rounds rounds = {.laps = std::vector<Laps>(candidates.size())};
  std::vector<Lap> laps;
  for (const Candidate& candidate : candidates) {
    Lap& lap = laps.emplace_back(OneTurn(candidate, copies));
    // A card that has idled is slow, and would make short kernels look long.
    if (laps.size() == 1) {
      WEFT_RETURN_IF_ERROR(WarmUp(clock, laps, {.warm_up_us = 20e3}));
    }
    WEFT_ASSIGN_OR_RETURN(lap.launch_us, LaunchUs(clock, lap));
    rounds.in_graphs |= lap.launch_us < calls * kGraphBelowUs;
  }
  for (Lap& lap : laps) {
    if (rounds.in_graphs) WEFT_RETURN_IF_ERROR(PutInGraph(clock, lap));
    Lengthen(lap, TimesToReach(pace.lap_us, lap.launch_us * lap.launches));
  }
  WEFT_RETURN_IF_ERROR(WarmUp(clock, laps, pace));

  std::vector<size_t> order(laps.size());
  std::iota(order.begin(), order.end(), 0);
  std::mt19937 random(static_cast<uint32_t>(copies));
  for (int round = 0; round < pace.rounds; ++round) {
    std::ranges::shuffle(order, random);
    for (const size_t index : order) {
      WEFT_ASSIGN_OR_RETURN(const double us, LaunchUs(clock, laps[index]));
      rounds.laps[index].push_back(us);
      clock.Rest(2 * us * laps[index].launches * pace.rest_per_busy);
    }
  }
  return rounds;
}

}  // namespace weft::bench
