// Decides whether a call is valid. Each error names an argument and its value.

#ifndef WEFT_MATMUL_LAUNCH_CHECKS_H_
#define WEFT_MATMUL_LAUNCH_CHECKS_H_

#include <string>

#include "absl/status/status.h"
#include "weft/matmul/problem.h"

namespace weft::launch {

// Types, ranks, shapes, strides and options: all but where the memory is.
absl::Status CheckProblem(const Problem& problem, const Options& options);

// Its type, rank, shape and strides.
absl::Status CheckView(const char* name, const View& view, int min_rank);

absl::Status CheckTactic(const Tactic& tactic);

// "[2, 3, 5]"
std::string Text(const Extents& extents);

}  // namespace weft::launch

#endif  // WEFT_MATMUL_LAUNCH_CHECKS_H_
