// Checks kernels on one product's data, and then times them against its
// baselines.

#ifndef WEFT_BENCH_TRIAL_H_
#define WEFT_BENCH_TRIAL_H_

#include <cstddef>
#include <optional>
#include <vector>

#include "weft/bench/baseline/baselines.h"
#include "weft/bench/check/workload.h"
#include "weft/bench/entrants.h"
#include "weft/bench/rig.h"
#include "weft/bench/timing/contest.h"

namespace weft::bench {

// Results and errors go into the entrants' rows, which must outlive it.
class Trial {
 public:
  Trial(const Rig& rig, Workload& workload, Workspace workspace)
      : rig_(rig),
        workload_(workload),
        workspace_(workspace),
        baselines_(rig, workload) {}

  // A wrong kernel is still timed: its row says that it is wrong.
  void Check(Entrant& entrant);
  // Times those that ran. The rig must have a clock. A baseline that fails is
  // only a note.
  void Time(bool sustained);

 private:
  struct Match {
    double peer_us() const { return contest.timings.front().peer_us.value(); }
    bool is_right() const { return !IsWrong(peer_error); }

    Baseline baseline;  // Has no choices if Weft ran alone.
    Contest contest;
    double peer_error = 0;
  };

  void NoteAll(absl::string_view note);
  void NoteFailure(const Baseline& baseline, const absl::Status& status);
  absl::StatusOr<Contest> Run(const Baseline& baseline, const Pace& pace) const;
  absl::StatusOr<Match> Play(const Baseline& baseline);
  // Plays, and if a timed choice is wrong, again with those that are right.
  absl::StatusOr<Match> PlayRightChoices(const Baseline& baseline);
  // Notes why there is no match, if so.
  std::optional<Match> TryToPlay(const absl::StatusOr<Baseline>& baseline);
  absl::Status PlaySustained(const Match& match);
  absl::Status PlayAll(bool sustained);
  void Record(const Match& match, const std::optional<Match>& other);

  const Rig& rig_;
  Workload& workload_;
  Workspace workspace_;
  Baselines baselines_;
  std::vector<Candidate> ours_;
  std::vector<Row*> rows_;  // One for each of `ours_`.
};

}  // namespace weft::bench

#endif  // WEFT_BENCH_TRIAL_H_
