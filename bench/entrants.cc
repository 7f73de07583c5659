#include "weft/bench/entrants.h"

#include <algorithm>
#include <utility>

#include "weft/bench/check/problem_of.h"
#include "weft/bench/rig.h"
#include "weft/runtime/status.h"

namespace weft::bench {

absl::StatusOr<Options> OptionsOf(Device& device, const Product& product,
                                  const Selection& selection) {
  WEFT_RETURN_IF_ERROR(CheckExtents(product));
  Options options = {.workspace = {nullptr, kWorkspaceBytes},
                     .precision = product.precision,
                     .kernel = selection.kernel,
                     .dependent_launch = selection.dependent_launch};
  if (product.precision == Precision::kFastF32) {
    WEFT_ASSIGN_OR_RETURN(
        const int64_t wanted,
        WorkspaceBytesWanted(device, ProblemOf(product), options));
    options.workspace.bytes = std::max(wanted, kWorkspaceBytes);
  }
  options.tuning = selection.tuning;
  return options;
}

absl::StatusOr<std::vector<Entrant>> FindEntrants(Device& device,
                                                  const Product& product,
                                                  const Selection& selection) {
  WEFT_ASSIGN_OR_RETURN(const Options options,
                        OptionsOf(device, product, selection));
  const auto make_plan = [&](const std::string& kernel) {
    Options forced = options;
    forced.kernel = kernel;
    return MakePlanWithoutMemory(device, ProblemOf(product), forced);
  };
  WEFT_ASSIGN_OR_RETURN(const Plan favourite, make_plan(""));
  std::vector<Entrant> entrants;
  absl::Status refusal = Invalid("every kernel that accepts it is skipped");
  for (const std::string& kernel :
       selection.race ? KernelNames(device) : std::vector{selection.kernel}) {
    if (std::ranges::contains(selection.skipped, kernel)) continue;
    const absl::StatusOr<Plan> plan = make_plan(kernel);
    if (!plan.ok()) {
      if (!selection.race) refusal = plan.status();
      continue;
    }
    // With enough repacking any kernel takes any layout, to no purpose.
    // Fast f32's split counts as repacking, and is what was asked for.
    if (selection.race && plan->repacks() > favourite.repacks() &&
        product.precision != Precision::kFastF32) {
      continue;
    }
    Row row = {.product = product,
               .device = device.info().name,
               .outcome = Outcome::kPlanned,
               .kernel = plan->kernel_name(),
               .instruction = plan->instruction(),
               .tactic = plan->tactic(),
               .tuned = plan->tuned(),
               .modelled_busy = plan->modelled_busy(),
               .modelled_us = plan->modelled_us(),
               .explanation = selection.race ? "" : plan->Explain()};
    row.chosen = row.kernel == favourite.kernel_name();
    entrants.push_back({*plan, std::move(row)});
  }
  if (entrants.empty()) return refusal;
  return entrants;
}

}  // namespace weft::bench
