// Decides whether a call is valid. Each error names an argument and its value.

#ifndef WEFT_MATMUL_LAUNCH_CHECKS_H_
#define WEFT_MATMUL_LAUNCH_CHECKS_H_

#include "absl/status/status.h"
#include "weft/matmul/problem.h"

namespace weft::launch {

// Types, ranks, shapes, strides and options: all but where the memory is.
absl::Status CheckProblem(const Problem& problem, const Options& options);

absl::Status CheckTactic(const Tactic& tactic);

}  // namespace weft::launch

#endif  // WEFT_MATMUL_LAUNCH_CHECKS_H_
