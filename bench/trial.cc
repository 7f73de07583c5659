#include "weft/bench/trial.h"

#include <algorithm>
#include <set>
#include <utility>

#include "absl/strings/str_cat.h"
#include "weft/runtime/simulator.h"
#include "weft/runtime/status.h"

namespace weft::bench {
namespace {

// Up to this mean of rows an expert, a ratio is against the loop.
constexpr int kMostRowsAgainstLoop = 32;

// Sums the launches since the last call. A GPU has no counts.
std::optional<sim::Counts> TakeCounts(Device& device) {
  Simulator* const simulator = Simulator::From(device);
  if (simulator == nullptr) return std::nullopt;
  sim::Counts counts;
  for (const sim::LaunchReport& launch : simulator->TakeReports()) {
    counts += launch.counts;
  }
  return counts;
}

Baseline WithOnly(const Baseline& baseline,
                  const std::vector<size_t>& choices) {
  Baseline fewer = baseline;
  fewer.choices.clear();
  fewer.choice_names.clear();
  for (const size_t choice : choices) {
    fewer.choices.push_back(baseline.choices[choice]);
    fewer.choice_names.push_back(baseline.choice_names[choice]);
  }
  return fewer;
}

}  // namespace

void Trial::Check(Entrant& entrant) {
  const Candidate candidate = [this, &entrant](int copy) {
    return entrant.plan.Run(workload_.At(copy), rig_.stream, workspace_);
  };
  const absl::StatusOr<Verdict> verdict =
      workload_.Check(candidate, rig_.stream);
  Row& row = entrant.row;
  row.counts = TakeCounts(*rig_.device);
  if (!verdict.ok()) return row.Fail(verdict.status());
  row.outcome = verdict->wrong_outputs == 0 ? Outcome::kOk : Outcome::kWrong;
  row.error = verdict->error;
  row.AddNote(verdict->complaint);
  ours_.push_back(candidate);
  rows_.push_back(&row);
}

void Trial::Time(bool sustained) {
  if (rows_.empty()) return;
  const absl::Status status = PlayAll(sustained);
  if (status.ok()) return;
  for (Row* row : rows_) row->Fail(status);
}

void Trial::NoteAll(absl::string_view note) {
  for (Row* row : rows_) row->AddNote(note);
}

void Trial::NoteFailure(const Baseline& baseline, const absl::Status& status) {
  NoteAll(absl::StrCat("timing against the ", baseline.name,
                       " failed: ", status.message()));
}

absl::StatusOr<Contest> Trial::Run(const Baseline& baseline,
                                   const Pace& pace) const {
  return RunContest(*rig_.clock, ours_, baseline.choices, workload_.copies(),
                    pace, baseline.calls);
}

absl::StatusOr<Trial::Match> Trial::Play(const Baseline& baseline) {
  Match match = {.baseline = baseline};
  WEFT_ASSIGN_OR_RETURN(match.contest, Run(baseline, kBurst));
  if (baseline.choices.empty()) return match;
  for (const size_t choice : std::set<size_t>{0, match.contest.best_peer}) {
    WEFT_ASSIGN_OR_RETURN(const Verdict verdict,
                          baselines_.Check(baseline.choices[choice]));
    match.peer_error = std::max(match.peer_error, verdict.error);
    if (verdict.wrong_outputs == 0) continue;
    NoteAll(absl::StrCat("the ", baseline.name, " by ", rig_.peer->name(), " ",
                         baseline.choice_names[choice],
                         " is wrong: ", verdict.complaint));
  }
  return match;
}

absl::StatusOr<Trial::Match> Trial::PlayRightChoices(const Baseline& baseline) {
  WEFT_ASSIGN_OR_RETURN(Match match, Play(baseline));
  if (match.is_right()) return match;
  std::vector<size_t> right;
  for (size_t choice = 0; choice < baseline.choices.size(); ++choice) {
    WEFT_ASSIGN_OR_RETURN(const Verdict verdict,
                          baselines_.Check(baseline.choices[choice]));
    if (verdict.wrong_outputs == 0) right.push_back(choice);
  }
  if (right.empty()) return match;
  return Play(WithOnly(baseline, right));
}

std::optional<Trial::Match> Trial::TryToPlay(
    const absl::StatusOr<Baseline>& baseline) {
  if (!baseline.ok()) {
    NoteAll(baseline.status().message());
    return std::nullopt;
  }
  absl::StatusOr<Match> match = PlayRightChoices(*baseline);
  if (match.ok()) return *std::move(match);
  NoteFailure(*baseline, match.status());
  return std::nullopt;
}

void Trial::Record(const Match& match, const std::optional<Match>& other) {
  const Baseline& baseline = match.baseline;
  for (size_t index = 0; index < rows_.size(); ++index) {
    Row& row = *rows_[index];
    row.burst = match.contest.timings[index];
    if (baseline.choices.empty()) continue;
    row.baseline = baseline.name;
    row.baseline_is_plain = baseline.is_plain;
    row.peer = absl::StrCat(rig_.peer->name(), " ",
                            baseline.choice_names[match.contest.best_peer]);
    row.peer_error = match.peer_error;
    if (!other) continue;
    row.other_baseline = other->baseline.name;
    row.other_burst = other->contest.timings[index];
    row.other_peer_error = other->peer_error;
  }
}

absl::Status Trial::PlaySustained(const Match& match) {
  const bool alone = match.baseline.choices.empty();
  absl::StatusOr<Contest> contest = Run(
      alone ? Baseline() : WithOnly(match.baseline, {match.contest.best_peer}),
      kSustained);
  if (!contest.ok() && !alone) {
    NoteFailure(match.baseline, contest.status());
    contest = Run({}, kSustained);
  }
  WEFT_RETURN_IF_ERROR(contest.status());
  for (size_t index = 0; index < rows_.size(); ++index) {
    rows_[index]->sustained = contest->timings[index];
  }
  return absl::OkStatus();
}

// A failure that is Weft's own comes back when it runs alone.
absl::Status Trial::PlayAll(bool sustained) {
  const Product& product = workload_.product();
  std::optional<Match> match, other;
  if (rig_.peer) {
    const absl::StatusOr<Baseline> calls = baselines_.OfCalls();
    match = TryToPlay(calls);
    if (calls.ok() && product.grouped()) {
      other = TryToPlay(baselines_.OfGroupedCall());
    }
  }
  const auto is_better = [&](const Match& grouped, const Match& loop) {
    if (grouped.is_right() != loop.is_right()) return grouped.is_right();
    return product.m > kMostRowsAgainstLoop &&
           grouped.peer_us() < loop.peer_us();
  };
  if (other && (!match || is_better(*other, *match))) std::swap(match, other);
  if (!match) {
    WEFT_ASSIGN_OR_RETURN(match, Play({}));
  }
  Record(match.value(), other);
  return sustained ? PlaySustained(match.value()) : absl::OkStatus();
}

}  // namespace weft::bench
