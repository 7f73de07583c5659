#include "weft/matmul/launch/explain.h"

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"

namespace weft::launch {
namespace {

// What limits a way, and how well it fills the chip.
std::string Weakness(const Chip& chip, const Request& request,
                     const Choice& way) {
  const KernelModel& model = way.candidate->model;
  const Work work = request.RankedWorkOn(chip, way.swapped);
  const Cover cover = model.CoverOf(work, way.repacks);
  const Schedule schedule = model.ScheduleOf(work, cover, way.parts, INT64_MAX);
  const Shape block = way.candidate->spec->blueprint.block;
  const float passes =
      way.cycles - chip.launch_cycles - model.Cycles(work, cover, way.parts);
  return absl::StrFormat(
      "busy %.2f, %.0f multiply-adds a cycle%s", schedule.busy,
      static_cast<float>(block.m * block.n * way.candidate->spec->StepDepth()) /
          cover.step_cycles,
      way.workspace_bytes == 0 ? ""
                               : absl::StrFormat(", %.1f us in passes",
                                                 passes / chip.cycles_per_us));
}

// "swapped, rhs repacked, k/4 in a cluster", or "direct".
std::string Steps(const Choice& choice, const Request& request) {
  std::vector<std::string> steps;
  if (choice.swapped) steps.emplace_back("swapped");
  for (const Role input : {kLhs, kRhs}) {
    if (!choice.repacks[Swapped(input, choice.swapped)]) continue;
    steps.push_back(absl::StrCat(request.product.NameOf(input),
                                 choice.candidate->spec->TakesTerms() ? " split"
                                 : request.product.packing.is_reordered
                                     ? " reordered"
                                     : " repacked"));
  }
  if (choice.parts.cluster_shift > 0) {
    steps.push_back(
        absl::StrCat("k/", choice.parts.in_cluster(), " in a cluster"));
  }
  if (choice.parts.in_workspace > 1) {
    steps.push_back(
        absl::StrCat("k/", choice.parts.in_workspace, " in the workspace"));
  }
  return steps.empty() ? "direct" : absl::StrJoin(steps, ", ");
}

}  // namespace

std::string Refusal(const Search& search, const Candidate& candidate,
                    const Request& request) {
  const auto reason = [&](bool swapped) {
    return Text(search.ObjectionOf(candidate, swapped), candidate, request,
                swapped);
  };
  const std::string first = reason(request.tactic.swapped.value_or(false));
  const std::string second = reason(request.tactic.swapped.value_or(true));
  return absl::StrCat(candidate.name(), " ", first,
                      first == second ? "" : "; swapped, it " + second);
}

std::string Refusals(const Search& search, const Shelf& shelf,
                     const Request& request, const std::vector<Choice>& ways) {
  std::string text;
  for (const Candidate& candidate : shelf.candidates) {
    if (std::ranges::contains(ways, &candidate, &Choice::candidate)) continue;
    absl::StrAppend(&text, "\n  ", Refusal(search, candidate, request));
  }
  return text;
}

std::string Explain(const Catalogue& catalogue, const Request& request,
                    const Decision& decision, const Schedule& schedule) {
  const auto& [choice, origin] = decision;
  constexpr const char* kVerbs[] = {
      "Chose", "Forced", "Tuned to",
      "The tuning's winner cannot run this call, so chose"};
  const Chip& chip = catalogue.chip();
  const Product& product = request.product;
  const Shelf& shelf = catalogue.For(product);
  std::string text = absl::StrFormat(
      "%s %dx%dx%d, batch %d%s, on %s\n"
      "%s %s (%s): %s, %d blocks, modelled busy %.2f, modelled %.1f us%s, "
      "%d of %d workspace bytes\n"
      "Each kernel's best other way, and those that have none:",
      NameOf(product.dtypes[kLhs]), product.m.extent, product.n.extent,
      product.k.extent, product.batches(),
      product.transposed ? ", transposed to suit out" : "",
      catalogue.device().info().name, kVerbs[static_cast<int>(origin)],
      choice.candidate->name(), Steps(choice, request),
      choice.candidate->spec->Instruction(), schedule.blocks, schedule.busy,
      choice.cycles / chip.cycles_per_us,
      request.batch_invariant ? " for the nominal rows" : "",
      choice.workspace_bytes, request.workspace_bytes);
  Search search(catalogue, request);
  const std::vector<Choice> ways = search.All(shelf.candidates, request.tactic);
  std::vector<const Candidate*> listed;
  for (const Choice& way : ways) {
    if (way.candidate == choice.candidate && way.tactic() == choice.tactic()) {
      continue;
    }
    if (std::ranges::contains(listed, way.candidate)) continue;
    listed.push_back(way.candidate);
    absl::StrAppendFormat(
        &text, "\n  %s (%s) is modelled at %.2f times as long: %s",
        way.candidate->name(), Steps(way, request), way.cycles / choice.cycles,
        Weakness(chip, request, way));
  }
  return absl::StrCat(text, Refusals(search, shelf, request, ways), "\n");
}

}  // namespace weft::launch
