// Checks a problem's groups, gate and scales. Its lhs, rhs and out are sound
// views.

#ifndef WEFT_MATMUL_LAUNCH_FEATURE_CHECKS_H_
#define WEFT_MATMUL_LAUNCH_FEATURE_CHECKS_H_

#include "absl/status/status.h"
#include "weft/matmul/problem.h"

namespace weft::launch {

// These two come before SumsOf may be called.
absl::Status CheckGroups(const Problem& problem);
absl::Status CheckGate(const Problem& problem);

absl::Status CheckScales(const Problem& problem, const View& sums);

}  // namespace weft::launch

#endif  // WEFT_MATMUL_LAUNCH_FEATURE_CHECKS_H_
