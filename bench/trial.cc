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

absl::StatusOr<Trial::Match> Trial::Play(Baseline baseline) {
  Match match;
  WEFT_ASSIGN_OR_RETURN(match.contest,
                        RunContest(*rig_.clock, ours_, baseline.choices,
                                   workload_.copies(), kBurst));
  if (baseline.choices.empty()) return match;
  for (const size_t choice : std::set<size_t>{0, match.contest.best_peer}) {
    WEFT_ASSIGN_OR_RETURN(const Verdict verdict,
                          baselines_.Check(baseline.choices[choice]));
    match.peer_error = std::max(match.peer_error, verdict.error);
    if (verdict.wrong_outputs == 0) continue;
    NoteAll(absl::StrCat(rig_.peer->name(), " ", baseline.choice_names[choice],
                         " is wrong: ", verdict.complaint));
  }
  match.baseline = std::move(baseline);
  return match;
}

absl::StatusOr<Trial::Match> Trial::PlayGroupedCall() {
  WEFT_ASSIGN_OR_RETURN(Baseline grouped, baselines_.OfGroupedCall());
  return Play(std::move(grouped));
}

void Trial::Record(const Match& match, const std::optional<Match>& other) {
  const Baseline& baseline = match.baseline;
  for (size_t index = 0; index < rows_.size(); ++index) {
    Row& row = *rows_[index];
    row.burst = match.contest.timings[index];
    if (baseline.choices.empty()) continue;
    row.baseline = baseline.name;
    row.peer = absl::StrCat(rig_.peer->name(), " ",
                            baseline.choice_names[match.contest.best_peer]);
    row.peer_error = std::max(match.peer_error, other ? other->peer_error : 0);
    if (!other) continue;
    row.other_baseline = other->baseline.name;
    row.other_burst = other->contest.timings[index];
  }
}

absl::Status Trial::PlayAll(bool sustained) {
  const absl::StatusOr<Baseline> calls =
      rig_.peer ? baselines_.OfCalls() : Baseline();
  NoteAll(calls.status().message());
  WEFT_ASSIGN_OR_RETURN(Match match, Play(calls.value_or(Baseline())));
  const Product& product = workload_.product();
  std::optional<Match> other;
  if (product.grouped() && !match.baseline.choices.empty()) {
    absl::StatusOr<Match> grouped = PlayGroupedCall();
    NoteAll(grouped.status().message());
    if (grouped.ok()) other = *std::move(grouped);
  }
  if (other && product.m > kMostRowsAgainstLoop && other->peer_error <= 1 &&
      other->peer_us() < match.peer_us()) {
    std::swap(match, *other);
  }
  Record(match, other);
  if (!sustained) return absl::OkStatus();

  std::vector<Candidate> best = match.baseline.choices;
  if (!best.empty()) best = {best[match.contest.best_peer]};
  WEFT_ASSIGN_OR_RETURN(
      const Contest contest,
      RunContest(*rig_.clock, ours_, best, workload_.copies(), kSustained));
  for (size_t index = 0; index < rows_.size(); ++index) {
    rows_[index]->sustained = contest.timings[index];
  }
  return absl::OkStatus();
}

}  // namespace weft::bench
