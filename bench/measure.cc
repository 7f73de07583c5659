#include "weft/bench/measure.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "weft/bench/check/reference.h"
#include "weft/bench/check/workload.h"
#include "weft/bench/timing/contest.h"
#include "weft/runtime/simulator.h"
#include "weft/runtime/status.h"

namespace weft::bench {
namespace {

absl::Status CheckSize(const Device& device, const Product& product) {
  if (OperandBytes(product) > 0x1p34) {
    return Invalid("its operands are over 16 GiB; --explain can still plan it");
  }
  if (device.info().simulated && MultiplyAdds(product) > 0x1p36) {
    return Invalid(
        "it is over 4096^3 multiply-adds, too slow to simulate; --explain can "
        "still plan it");
  }
  return absl::OkStatus();
}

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

void AddNote(Row& row, absl::string_view note) {
  if (note.empty()) return;
  absl::StrAppend(&row.note, row.note.empty() ? "" : "; ", note);
}

void Fail(Row& row, const absl::Status& status) {
  row.outcome = Outcome::kFailed;
  AddNote(row, status.message());
}

// One product's data, and the kernels that have run on it so far.
class Trial {
 public:
  Trial(const Rig& rig, const Product& product, Workload workload)
      : rig_(rig),
        product_(product),
        workload_(std::move(workload)),
        reference_(product) {}

  // A wrong kernel is still timed: its row says that it is wrong.
  void Check(Entrant& entrant) {
    const Candidate candidate = [this, &entrant](int copy) {
      return entrant.plan.Run(workload_.At(copy), rig_.stream, rig_.workspace);
    };
    const absl::StatusOr<Verdict> verdict =
        workload_.Check(candidate, rig_.stream, reference_);
    Row& row = entrant.row;
    row.counts = TakeCounts(*rig_.device);
    if (!verdict.ok()) return Fail(row, verdict.status());
    row.outcome = verdict->wrong_outputs == 0 ? Outcome::kOk : Outcome::kWrong;
    row.error = verdict->error;
    AddNote(row, verdict->complaint);
    ours_.push_back(candidate);
    rows_.push_back(&row);
  }

  void Time(bool sustained) {
    if (rows_.empty()) return;
    const absl::Status status = TimeAgainstPeer(sustained);
    if (status.ok()) return;
    for (Row* row : rows_) Fail(*row, status);
  }

 private:
  std::vector<PeerChoice> PeerChoices() {
    if (!rig_.peer) return {};
    auto choices = rig_.WorkingChoices(product_, workload_);
    if (choices.ok()) return *std::move(choices);
    for (Row* row : rows_) AddNote(*row, choices.status().message());
    return {};
  }

  absl::Status CheckPeer(const PeerChoice& choice) {
    WEFT_ASSIGN_OR_RETURN(const Verdict verdict,
                          workload_.Check(CandidateOf(choice, workload_),
                                          rig_.stream, reference_));
    for (Row* row : rows_) {
      row->peer = absl::StrCat(rig_.peer->name(), " ", choice.name);
      row->peer_error = std::max(row->peer_error.value_or(0), verdict.error);
      if (verdict.wrong_outputs == 0) continue;
      AddNote(*row, absl::StrCat(row->peer, " is wrong: ", verdict.complaint));
    }
    return absl::OkStatus();
  }

  // Returns the index of the best of `peers`.
  absl::StatusOr<size_t> Race(const std::vector<Candidate>& peers,
                              const Pace& pace,
                              std::optional<Timing> Row::* result) {
    WEFT_ASSIGN_OR_RETURN(
        const Contest contest,
        RunContest(*rig_.clock, ours_, peers, workload_.copies(), pace));
    for (size_t index = 0; index < rows_.size(); ++index) {
      rows_[index]->*result = contest.timings[index];
    }
    return contest.best_peer;
  }

  absl::Status TimeAgainstPeer(bool sustained) {
    const std::vector<PeerChoice> choices = PeerChoices();
    std::vector<Candidate> peers;
    peers.reserve(choices.size());
    for (const PeerChoice& choice : choices) {
      peers.push_back(CandidateOf(choice, workload_));
    }
    WEFT_ASSIGN_OR_RETURN(const size_t best, Race(peers, kBurst, &Row::burst));
    if (!peers.empty()) {
      if (best != 0) WEFT_RETURN_IF_ERROR(CheckPeer(choices.front()));
      WEFT_RETURN_IF_ERROR(CheckPeer(choices[best]));
      peers = {peers[best]};
    }
    if (!sustained) return absl::OkStatus();
    return Race(peers, kSustained, &Row::sustained).status();
  }

  const Rig& rig_;
  const Product& product_;
  Workload workload_;
  Reference reference_;
  std::vector<Candidate> ours_;
  std::vector<Row*> rows_;  // One for each of `ours_`.
};

absl::Status Run(const Rig& rig, const Product& product, bool sustained,
                 std::vector<Entrant>& entrants) {
  WEFT_ASSIGN_OR_RETURN(
      Workload workload,
      Workload::Create(*rig.device, product, rig.CopiesOf(product)));
  Trial trial(rig, product, std::move(workload));
  for (Entrant& entrant : entrants) trial.Check(entrant);
  if (rig.clock) trial.Time(sustained);
  return absl::OkStatus();
}

}  // namespace

std::vector<Row> Measure(const Rig& rig, const Product& product,
                         const Settings& settings) {
  auto entrants = FindEntrants(*rig.device, product, settings.selection);
  absl::Status status = entrants.status();
  if (status.ok() && !settings.plan_only) {
    status = CheckSize(*rig.device, product);
  }
  if (!status.ok()) {
    return {{.product = product,
             .device = rig.device->info().name,
             .note = std::string(status.message())}};
  }
  if (!settings.plan_only) {
    status = Run(rig, product, settings.sustained, *entrants);
  }
  std::vector<Row> rows;
  for (Entrant& entrant : *entrants) {
    Row& row = rows.emplace_back(std::move(entrant.row));
    if (!status.ok()) Fail(row, status);
    if (settings.ceilings) row.floor_us = FloorUs(product, *settings.ceilings);
  }
  std::ranges::stable_sort(rows, {}, [](const Row& row) {
    return row.burst ? row.burst->us : HUGE_VAL;
  });
  return rows;
}

}  // namespace weft::bench
