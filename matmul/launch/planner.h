// Chooses the kernel for a request: of those that accept it, the one that the
// cost model finds fastest. Nothing is timed, and no shape is known by heart.

#ifndef WEFT_MATMUL_LAUNCH_PLANNER_H_
#define WEFT_MATMUL_LAUNCH_PLANNER_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "weft/matmul/launch/catalogue.h"
#include "weft/matmul/launch/cost_model.h"
#include "weft/matmul/launch/request.h"
#include "weft/runtime/device.h"

namespace weft::launch {

struct Choice {
  const Candidate* candidate = nullptr;
  Estimate estimate;
  bool forced = false;
};

// FailedPrecondition if the `forced` kernel declines, and Unimplemented if all
// of them do.
absl::StatusOr<Choice> Choose(const Device& device, const Request& request,
                              std::string_view forced);

std::string Explain(const Device& device, const Request& request,
                    const Choice& choice);

}  // namespace weft::launch

#endif  // WEFT_MATMUL_LAUNCH_PLANNER_H_
