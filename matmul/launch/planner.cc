#include "weft/matmul/launch/planner.h"

#include <algorithm>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "weft/matmul/launch/explain.h"
#include "weft/matmul/launch/tuning_key.h"
#include "weft/matmul/tuning.h"
#include "weft/runtime/status.h"

namespace weft::launch {
namespace {

// Null if there is none. A winner for one number of rows would make the bits of
// a batch-invariant call depend on it.
absl::StatusOr<const Tuning::Winner*> WinnerFor(const Catalogue& catalogue,
                                                const Request& request,
                                                const Tuning* tuning) {
  if (tuning == nullptr || request.batch_invariant ||
      request.tactic != Tactic()) {
    return nullptr;
  }
  const DeviceInfo& device = catalogue.device().info();
  if (!tuning->IsFor(device)) {
    return Invalid("tuning is for another device than this %s", device.name);
  }
  const Tuning::Winner* winner = tuning->Find(TuningKey(request).text());
  if (winner != nullptr || request.workspace_bytes > 0) return winner;
  // Most winners need none of the workspace that they were offered.
  return tuning->Find(TuningKey(request, /*has_workspace=*/true).text());
}

}  // namespace

absl::StatusOr<Decision> Choose(const Catalogue& catalogue,
                                const Request& request, std::string_view forced,
                                const Tuning* tuning) {
  const DType input = request.product.dtypes[kLhs];
  const Shelf& shelf = catalogue.For(request.product);
  Search search(catalogue, request);
  if (!forced.empty()) {
    WEFT_ASSIGN_OR_RETURN(const Candidate* named, catalogue.Find(forced));
    const Choice choice = search.Best({named, 1}, request.tactic);
    if (choice.candidate != nullptr) return Decision{choice, Origin::kForced};
    return absl::FailedPreconditionError(Refusal(search, *named, request));
  }
  WEFT_ASSIGN_OR_RETURN(const Tuning::Winner* winner,
                        WinnerFor(catalogue, request, tuning));
  if (winner != nullptr) {
    // It goes through the same checks as a forced kernel.
    const auto named = std::ranges::find(
        shelf.candidates, std::string_view(winner->kernel), &Candidate::name);
    if (named != shelf.candidates.end()) {
      const Choice choice = search.Best({&*named, 1}, winner->tactic);
      if (choice.candidate != nullptr) return Decision{choice, Origin::kTuned};
    }
  }
  const Choice choice = search.Best(shelf.candidates, request.tactic);
  if (choice.candidate != nullptr) {
    return Decision{choice, winner == nullptr ? Origin::kModel
                                              : Origin::kModelForStaleTuning};
  }
  if (search.Best(shelf.candidates, {}).candidate != nullptr) {
    return absl::FailedPreconditionError(
        absl::StrCat("no kernel can follow the tactic:",
                     Refusals(search, shelf, request, {})));
  }
  const WeightFormat weights = request.product.packing.format;
  return absl::UnimplementedError(absl::StrCat(
      "lhs and rhs are ", NameOf(input),
      request.product.is_packed()
          ? absl::StrCat(" by ", NameOf(weights), " weights")
          : "",
      ", and no kernel linked for ", catalogue.device().info().name, " takes ",
      shelf.candidates.empty() ? "that type" : "them as they are:",
      Refusals(search, shelf, request, {})));
}

}  // namespace weft::launch
