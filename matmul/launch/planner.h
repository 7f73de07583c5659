// Chooses how to run a request: of the ways that it allows, the one that the
// cost model finds fastest. Nothing is timed, and no shape is known by heart.

#ifndef WEFT_MATMUL_LAUNCH_PLANNER_H_
#define WEFT_MATMUL_LAUNCH_PLANNER_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "weft/matmul/launch/catalogue.h"
#include "weft/matmul/launch/request.h"
#include "weft/matmul/launch/search.h"

namespace weft::launch {

// FailedPrecondition if the `forced` kernel or the request's tactic cannot be
// had, and Unimplemented if every kernel declines.
absl::StatusOr<Decision> Choose(const Catalogue& catalogue,
                                const Request& request, std::string_view forced,
                                const Tuning* tuning);

}  // namespace weft::launch

#endif  // WEFT_MATMUL_LAUNCH_PLANNER_H_
