// The timing protocol, on a model of a card with the habits that mislead
// benchmarks: a slow host, a cache, a power limit and noise.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <random>
#include <set>
#include <utility>
#include <vector>

#include "weft/bench/timing/contest.h"
#include "weft/bench/timing/protocol.h"

namespace weft::bench {
namespace {

constexpr int kCopies = 5;

class ModelCard final : public Clock {
 public:
  Candidate Kernel(double us) {
    const int id = kernels_++;
    return [=, this](int copy) {
      if (recording_ == nullptr) {
        Launch(id, copy, std::max(us, kHostUs));
      } else {
        recording_->emplace_back([=, this] { Launch(id, copy, us); });
      }
      return absl::OkStatus();
    };
  }

  absl::StatusOr<double> TimeUs(const Work& work) override {
    const double start = now_us_;
    if (absl::Status status = work(); !status.ok()) return status;
    timed.push_back(last_id_);
    return (now_us_ - start) *
           (1 + std::uniform_real_distribution(-jitter, jitter)(random_));
  }

  absl::StatusOr<Work> Capture(const Work& work) override {
    std::vector<std::function<void()>> graph;
    recording_ = &graph;
    EXPECT_TRUE(work().ok());
    recording_ = nullptr;
    return [graph] {
      for (const auto& launch : graph) launch();
      return absl::OkStatus();
    };
  }

  void Rest(double us) override { heat_us_ = std::max(0.0, heat_us_ - us); }

  double jitter = 0;
  int out_of_turn_copies = 0;
  std::vector<int> timed;  // The kernel in each timing.

 private:
  static constexpr double kHostUs = 6;
  static constexpr double kHandOverUs = 300;

  void Launch(int id, int copy, double us) {
    out_of_turn_copies += copy != (last_copy_ + 1) % kCopies ? 1 : 0;
    if (heat_us_ > 2e6) us *= 1.25;
    if (id != last_id_) us += kHandOverUs;
    last_copy_ = copy;
    last_id_ = id;
    now_us_ += us;
    heat_us_ += us;
  }

  int kernels_ = 0;
  int last_id_ = -1;
  int last_copy_ = -1;
  double now_us_ = 0;
  double heat_us_ = 0;
  std::mt19937 random_{1};
  std::vector<std::function<void()>>* recording_ = nullptr;
};

Timing Alone(double us, const Pace& pace) {
  ModelCard card;
  return RunContest(card, {card.Kernel(us)}, {}, kCopies, pace)->timings[0];
}

TEST(Protocol, TimesShortKernelsInGraphsAndNotTheHost) {
  EXPECT_NEAR(Alone(2, kBurst).us, 2, 1e-6);
  EXPECT_TRUE(Alone(2, kBurst).in_graphs);
  EXPECT_FALSE(Alone(21, kBurst).in_graphs);
  EXPECT_EQ(Alone(21, kBurst).ratio, std::nullopt);
}

TEST(Protocol, TimesALongLoopOfShortCallsInGraphsToo) {
  constexpr int kCalls = 100;
  ModelCard card;
  const Candidate loop = [call = card.Kernel(2)](int copy) {
    absl::Status status;
    for (int index = 0; index < kCalls; ++index) status.Update(call(copy));
    return status;
  };
  const Contest contest =
      RunContest(card, {card.Kernel(100)}, {loop}, kCopies, kBurst, kCalls)
          .value();
  EXPECT_NEAR(contest.timings[0].ratio.value_or(0), 2, 1e-6);
}

TEST(Protocol, BurstsStayCoolAndSustainedRunsDoNot) {
  EXPECT_NEAR(Alone(50e3, kBurst).us, 50e3, 1e-6);
  EXPECT_NEAR(Alone(1000, kSustained).us, 1250, 1e-6);
}

TEST(Protocol, ShufflesRoundsAndRotatesCopies) {
  for (const double fastest_us : {3, 30}) {
    ModelCard card;
    const Rounds rounds =
        RunRounds(card,
                  {card.Kernel(fastest_us), card.Kernel(40), card.Kernel(900)},
                  kCopies, kBurst)
            .value();
    EXPECT_EQ(card.out_of_turn_copies, 0);
    // What one kernel leaves behind is never charged to the next.
    EXPECT_THAT(rounds.laps[1], testing::Each(testing::DoubleNear(40, 1e-6)));
    std::set<std::vector<int>> orders;
    for (auto end = card.timed.end();
         end != card.timed.end() - 3L * kBurst.rounds; end -= 3) {
      const std::vector<int> order(end - 3, end);
      EXPECT_THAT(order, testing::UnorderedElementsAre(0, 1, 2));
      orders.insert(order);
    }
    EXPECT_GE(orders.size(), 4);
  }
}

TEST(Protocol, RotatesThroughMoreThanAnyCache) {
  EXPECT_EQ(BytesToRotate(50 << 20), 512 << 20);
  EXPECT_EQ(BytesToRotate(512 << 20), 1 << 30);
  EXPECT_EQ(CopiesToRotate(100 << 20, 512 << 20), 6);
  EXPECT_EQ(CopiesToRotate(1e10, 512 << 20), 2);
  EXPECT_EQ(CopiesToRotate(6, int64_t{1} << 40), 512);
}

TEST(Protocol, PassesOnAFailedLaunch) {
  ModelCard card;
  const Candidate broken = [](int) { return absl::InternalError("fault"); };
  EXPECT_EQ(RunContest(card, {card.Kernel(50)}, {broken}, kCopies, kBurst)
                .status()
                .message(),
            "fault");
}

TEST(Contest, ComparesWithThePeersBestAndReportsItsFirst) {
  ModelCard card;
  const Contest contest =
      RunContest(card, {card.Kernel(100), card.Kernel(220)},
                 {card.Kernel(150), card.Kernel(400), card.Kernel(110)},
                 kCopies, kBurst)
          .value();
  EXPECT_EQ(contest.best_peer, 2);
  EXPECT_NEAR(contest.timings[0].peer_first_us.value_or(0), 150, 1e-6);
  EXPECT_NEAR(contest.timings[0].peer_us.value_or(0), 110, 1e-6);
  EXPECT_NEAR(contest.timings[0].ratio.value_or(0), 1.1, 1e-6);
  EXPECT_NEAR(contest.timings[1].ratio.value_or(0), 0.5, 1e-6);
}

TEST(Contest, DropsAChoiceThatWonItsScreeningByLuck) {
  ModelCard card;
  const Candidate ours = card.Kernel(100), fast = card.Kernel(90),
                  slow = card.Kernel(130);
  bool screening = true;
  const Contest contest =
      RunContest(card,
                 {[&](int copy) { return screening = false, ours(copy); }},
                 {card.Kernel(120),
                  [&](int copy) { return (screening ? fast : slow)(copy); }},
                 kCopies, kBurst)
          .value();
  EXPECT_EQ(contest.best_peer, 0);
  EXPECT_NEAR(contest.timings[0].peer_us.value_or(0), 120, 1e-6);
}

TEST(Contest, CallsADifferenceWithinTheNoiseATie) {
  for (const auto& [peer_us, tie] : {std::pair(100.2, true), {115, false}}) {
    ModelCard card;
    card.jitter = 0.03;
    const Timing timing = RunContest(card, {card.Kernel(100)},
                                     {card.Kernel(peer_us)}, kCopies, kBurst)
                              ->timings[0];
    EXPECT_EQ(IsTie(timing), tie) << peer_us;
    EXPECT_NEAR(timing.noise.value_or(0), 0.03, 0.025);
    EXPECT_NEAR(timing.spread.value_or(0), 0.02, 0.018);
  }
}

}  // namespace
}  // namespace weft::bench
