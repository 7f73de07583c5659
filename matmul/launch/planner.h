// Chooses how to run a request: of the ways that it allows, the one that the
// cost model finds fastest. Nothing is timed, and no shape is known by heart.

#ifndef WEFT_MATMUL_LAUNCH_PLANNER_H_
#define WEFT_MATMUL_LAUNCH_PLANNER_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "weft/matmul/launch/catalogue.h"
#include "weft/matmul/launch/request.h"
#include "weft/matmul/launch/search.h"

namespace weft::launch {

enum class Origin : uint8_t { kModel, kForced, kTuned, kModelForStaleTuning };

struct Decision {
  Choice choice;
  Origin origin = Origin::kModel;
};

// FailedPrecondition if the `forced` kernel or the request's tactic cannot be
// had, and Unimplemented if every kernel declines.
absl::StatusOr<Decision> Choose(const Catalogue& catalogue,
                                const Request& request, std::string_view forced,
                                const Tuning* tuning);

// "swapped, rhs repacked, k/4 in a cluster", or "direct".
std::string Text(const Choice& choice, const Request& request);

// The choice, the other ways with their modelled times, and why the remaining
// kernels have none.
std::string Explain(const Catalogue& catalogue, const Request& request,
                    const Decision& decision, const Schedule& schedule);

}  // namespace weft::launch

#endif  // WEFT_MATMUL_LAUNCH_PLANNER_H_
