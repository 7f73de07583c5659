#include "weft/matmul/launch/search.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <vector>

#include "weft/matmul/launch/workspace.h"

namespace weft::launch {
namespace {

// With more tiles for each multiprocessor, no split wins back its cost.
constexpr int kMostWavesToSplit = 3;
constexpr int kMostWavesOfClusters = 2;
// A split through the workspace aims to fill so many next counts of waves.
constexpr int kWaveCountsToTry = 3;
constexpr int kFewRows = 64;
constexpr int kManyRows = 512;

bool Allows(int forced, int parts) { return forced == 0 || forced == parts; }

}  // namespace

Search::Search(const Catalogue& catalogue, const Request& request)
    : chip_(catalogue.chip()),
      shelf_(catalogue.For(request.product)),
      passes_(catalogue.passes()),
      request_(request),
      work_{request.RankedWorkOn(chip_, false),
            request.RankedWorkOn(chip_, true)},
      is_plain_(!request.product.ScalesSteps() && !request.product.groups &&
                request.product.gate == Gate::kNone),
      room_bytes_(static_cast<double>(
          Max<int64_t>(0, request.workspace_bytes - kWorkspaceSlackBytes))),
      part_bytes_(static_cast<double>(work_[0].batches * work_[0].rows[0] *
                                      work_[0].rows[1]) *
                  BytesOf(SumTypeOf(request.product))),
      supplies_(shelf_.needs.size()) {
  FindSupplies(kLhs);
  FindSupplies(kRhs);
}

// What it takes for a pass to copy an input, and how the copy can be moved.
Search::Supply Search::CopyOf(Role input, const InputNeeds& needs,
                              Access& copied) const {
  const Product& product = request_.product;
  const bool splits = needs.form == Form::kTerms;
  const Form form = splits ? Form::kTerms : Form::kPlain;
  // One copy of the activations can follow only one order of k.
  const bool can_order =
      !product.packing.is_reordered ||
      (needs.major == Major::kK && product.MatricesOf(product.weights()) == 1);
  if (room_bytes_ <= 0 || !product.used[input] || !can_order ||
      (product.is_packed() && input == product.weights()) ||
      passes_.Copying(product, form).kernel == nullptr) {
    return {kNever};
  }
  const Repacked copy(product, input, needs.major, form);
  copied = copy.access;
  const auto bytes = static_cast<float>(copy.bytes);
  const float elements =
      bytes / static_cast<float>(BytesOf(copy.dtype) * (splits ? kTerms : 1));
  const float cycles = chip_.RepackCycles(
      elements, bytes,
      splits || request_.accesses.Of(input, needs.major).contiguous,
      work_[0].multiprocessors);
  // Terms also take a counter, which is cleared, and a kernel that stands by.
  return splits ? Supply{cycles + chip_.pass_cycles,
                         copy.bytes + kWorkspaceAlignment}
                : Supply{cycles, copy.bytes};
}

void Search::FindSupplies(Role input) {
  // Along k, along m or n, and as terms: each is worked out when first needed.
  std::array<std::optional<Supply>, 3> copies;
  std::array<Access, 3> copied;
  for (int index = 0; index < std::ssize(supplies_); ++index) {
    const InputNeeds& needs = shelf_.needs[index];
    if (!ObjectionTo(needs, request_.accesses.Of(input, needs.major))) continue;
    const int kind =
        needs.form == Form::kTerms ? 2 : static_cast<int>(needs.major);
    std::optional<Supply>& copy = copies[kind];
    if (!copy) copy = CopyOf(input, needs, copied[kind]);
    supplies_[index][input] =
        ObjectionTo(needs, copied[kind]) ? Supply{kNever} : *copy;
  }
}

Choice Search::Best(absl::Span<const Candidate> candidates,
                    const Tactic& tactic) {
  const bool is_free = candidates.size() > 1 && tactic == Tactic();
  Visit(candidates, tactic, /*prunes=*/is_free);
  // A program may link no better kernel than those passed over.
  const bool is_last_resort = best_.candidate == nullptr ||
                              best_.candidate->inputs[kRhs].alignment == 0;
  if (is_free && is_last_resort) Visit(candidates, tactic, /*prunes=*/false);
  return best_;
}

std::vector<Choice> Search::All(absl::Span<const Candidate> candidates,
                                const Tactic& tactic) {
  std::vector<Choice> all;
  all_ = &all;
  Visit(candidates, tactic, /*prunes=*/false);
  all_ = nullptr;
  std::ranges::stable_sort(all, {}, &Choice::cycles);
  return all;
}

Objection Search::ObjectionOf(const Candidate& candidate, bool swapped) const {
  if (const Objection objection = launch::ObjectionOf(candidate, request_)) {
    return objection;
  }
  if (const Objection objection =
          launch::ObjectionOf(candidate, request_.product, swapped)) {
    return objection;
  }
  double bytes = 0;
  for (const Role input : {kLhs, kRhs}) {
    const Role side = Swapped(input, swapped);
    const Supply& supply = supplies_[candidate.needs_index[side]][input];
    bytes += supply.workspace_bytes;
    if (supply.cycles < kNever && bytes <= room_bytes_) continue;
    if (!request_.product.used[input]) return {Objection::kNoInputs};
    const InputNeeds& needs = candidate.inputs[side];
    return {ObjectionTo(needs, request_.accesses.Of(input, needs.major)),
            input};
  }
  return {Objection::kTactic};
}

// Most kernels fall at a first bound, which knows only their peak, their
// padding and the repacks that they need. It cuts best if a good way comes
// early: a large kernel's where arithmetic is the limit, and a small one's
// elsewhere.
void Search::Visit(absl::Span<const Candidate> candidates, const Tactic& tactic,
                   bool prunes) {
  tactic_ = tactic;
  best_ = {};

  const bool small_first = Min(work_[0].rows[0], work_[0].rows[1]) < kFewRows;
  const std::array promises = {PromiseOf(false, prunes),
                               PromiseOf(true, prunes)};
  for (size_t i = 0; i < candidates.size(); ++i) {
    const Candidate& candidate =
        candidates[small_first ? candidates.size() - 1 - i : i];
    const std::array tries = {promises[0].Covers(candidate),
                              promises[1].Covers(candidate)};
    if ((!tries[0] && !tries[1]) || launch::ObjectionOf(candidate, request_)) {
      continue;
    }
    for (const bool swapped : {false, true}) {
      if (tries[swapped] &&
          (is_plain_ ||
           !launch::ObjectionOf(candidate, request_.product, swapped))) {
        Visit(candidate, swapped);
      }
    }
  }
}

// No layout has more kernels than aligned rows along k, so repacking such an
// input into another never pays. Nor does a large block that is mostly padding,
// nor a swap that takes a large out away from the packed writer.
Search::Promise Search::PromiseOf(bool swapped, bool prunes) const {
  Promise promise;
  const Work& direct = work_[0];
  if (tactic_.swapped == !swapped ||
      (prunes && swapped && is_plain_ && !request_.product.is_packed() &&
       direct.writing <= Writing::kPeeled && direct.contiguous[kLhs][0] &&
       Min(direct.rows[0], direct.rows[1]) >= kManyRows)) {
    return {.most_rows = {0, 0}};
  }
  for (const Role input : {kLhs, kRhs}) {
    if (!prunes) break;
    const Role side = Swapped(input, swapped);
    promise.is_along_k[side] = request_.accesses.Of(input, Major::kK).mappable;
    promise.most_rows[side] = Max<int64_t>(
        2 * kFewRows, 3 * Min<int64_t>(INT32_MAX, work_[swapped].rows[side]));
  }
  return promise;
}

bool Search::Promise::Covers(const Candidate& candidate) const {
  const auto suits = [&](Role side) {
    return candidate.model.place_rows(side) <= most_rows[side] &&
           (!is_along_k[side] || candidate.inputs[side].major == Major::kK);
  };
  return suits(kLhs) && suits(kRhs);
}

void Search::Visit(const Candidate& candidate, bool swapped) {
  const Supply& lhs =
      supplies_[candidate.needs_index[0]][Swapped(kLhs, swapped)];
  const Supply& rhs =
      supplies_[candidate.needs_index[1]][Swapped(kRhs, swapped)];
  const Supply both = {lhs.cycles + rhs.cycles,
                       lhs.workspace_bytes + rhs.workspace_bytes};
  const Work& work = work_[swapped];
  const float before = chip_.launch_cycles + both.cycles;
  if (both.workspace_bytes > room_bytes_ ||
      !CanWin(before + work.memory_bytes * chip_.cycles_per_memory_byte) ||
      !CanWin(before + candidate.model.LeastCycles(work, room_bytes_ > 0))) {
    return;
  }
  const std::array repacks = {lhs.cycles > 0, rhs.cycles > 0};
  Split({candidate, swapped, repacks, both, work,
         candidate.model.CoverOf(work, repacks)});
}

void Search::Split(const Start& start) {
  const Cover& cover = start.cover;
  const int multiprocessors = start.work.multiprocessors;
  const bool is_limited = multiprocessors < chip_.multiprocessors;
  for (int shift = 0; shift < kClusterShifts && start.candidate.Splits(shift);
       ++shift) {
    const int parts = 1 << shift;
    const int waves = shift == 0 ? kMostWavesToSplit : kMostWavesOfClusters;
    const bool is_few = cover.tiles <= waves * multiprocessors >> shift;
    if (is_limited && parts > multiprocessors) return;
    if (!Allows(tactic_.cluster_parts, parts)) continue;
    if (shift > 0 && tactic_.cluster_parts == 0 &&
        (!is_few || parts > cover.steps)) {
      return;
    }
    const float fixed = chip_.launch_cycles + start.supply.cycles +
                        start.candidate.model.ClusterCycles(shift);
    if (tactic_.workspace_parts <= 1 && CanWin(fixed + cover.least_cycles)) {
      Offer(start, {shift, 1});
    }
    if (!CanWin(fixed + cover.least_cycles_to_workspace + chip_.pass_cycles)) {
      continue;
    }
    // Both kinds at once pay only where the largest cluster leaves the chip
    // idle.
    const bool is_very_few = cover.tiles <= multiprocessors >> kClusterShifts;
    if (tactic_.workspace_parts > 1) {
      Offer(start, {shift, tactic_.workspace_parts});
    } else if (tactic_.workspace_parts == 0 &&
               (shift == 0 ? is_few : is_very_few)) {
      SplitInWorkspace(start, shift);
    }
  }
}

// Tries the most parts that fill whole waves, but no more than fit, nor than
// save more time than they take to add up.
void Search::SplitInWorkspace(const Start& start, int cluster_shift) {
  const double spare_bytes = room_bytes_ - start.supply.workspace_bytes;
  if (spare_bytes < 2 * part_bytes_) return;
  const Cover& cover = start.cover;
  const int multiprocessors = start.work.multiprocessors;
  const int64_t steps = cover.steps >> cluster_shift;
  const float tile_cycles =
      static_cast<float>(steps) *
      std::max(cover.step_cycles, start.candidate.model.step_wait_cycles());
  const auto most = static_cast<int>(std::min<double>(
      {Tactic::kMaxWorkspaceParts, static_cast<double>(steps),
       spare_bytes / part_bytes_,
       std::sqrt(tile_cycles /
                 chip_.CyclesPerPart(static_cast<float>(part_bytes_),
                                     multiprocessors))}));
  const int tiles = static_cast<int>(cover.tiles) << cluster_shift;
  const int first = tiles / multiprocessors + 1;
  for (int waves = first, last = 1;
       waves < first + kWaveCountsToTry && last < most; ++waves) {
    const int parts = Min(most, waves * multiprocessors / tiles);
    if (parts <= last) continue;
    Offer(start, {cluster_shift, last = parts});
    if (8 * parts * tiles >= 7 * waves * multiprocessors) {
      return;  // Full enough.
    }
  }
}

// Groups have no dense array of sums, nor one k if they cut that. The reducing
// pass holds a gate and its partner only if they are neighbours down a column.
bool Search::MaySplit(Parts parts, bool swapped) const {
  const Product& product = request_.product;
  if (parts.in_workspace == 1) {
    return parts.cluster_shift == 0 || product.GroupedAlong() != Along::kDepth;
  }
  return !product.groups && (product.gate == Gate::kNone ||
                             Swapped(product.weights(), swapped) == kLhs);
}

void Search::Offer(const Start& start, Parts parts) {
  if (!is_plain_ && !MaySplit(parts, start.swapped)) return;
  float cycles = chip_.launch_cycles + start.supply.cycles;
  double bytes = start.supply.workspace_bytes;
  if (parts.in_workspace > 1) {
    bytes += parts.in_workspace * part_bytes_;
    if (passes_.Reducing(request_.product).kernel == nullptr ||
        bytes > room_bytes_) {
      return;
    }
    cycles +=
        chip_.ReduceCycles(static_cast<float>(part_bytes_), parts.in_workspace,
                           start.work.multiprocessors);
  }
  cycles += start.candidate.model.Cycles(start.work, start.cover, parts);
  if (!CanWin(cycles)) return;
  best_ = {&start.candidate,
           start.swapped,
           start.repacks,
           parts,
           cycles,
           bytes > 0 ? static_cast<int64_t>(bytes) + kWorkspaceSlackBytes : 0};
  if (all_ != nullptr) all_->push_back(best_);
}

}  // namespace weft::launch
