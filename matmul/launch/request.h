// A checked problem and its options, as the planner sees them.

#ifndef WEFT_MATMUL_LAUNCH_REQUEST_H_
#define WEFT_MATMUL_LAUNCH_REQUEST_H_

#include <cstdint>

#include "weft/matmul/launch/access.h"
#include "weft/matmul/launch/chip.h"
#include "weft/matmul/launch/cost_model.h"
#include "weft/matmul/launch/product.h"
#include "weft/matmul/problem.h"

namespace weft::launch {

struct Request {
  Request() = default;
  // `problem` has passed CheckProblem, and is not empty.
  Request(const Problem& problem, const Options& options);

  // What there is to do.
  Work WorkOn(const Chip& chip, bool swapped) const;
  // What plans are ranked on. For a batch-invariant call that is a stand-in,
  // which is the same whatever the rows and batches.
  Work RankedWorkOn(const Chip& chip, bool swapped) const;

  Product product;
  Accesses accesses;
  Writing writing = Writing::kByElement;  // Unless swapped.
  float activation_cycles = 0;
  Precision precision = Precision::kFull;
  int max_multiprocessors = 0;
  bool batch_invariant = false;
  // None for a batch-invariant call, since what fits depends on the rows.
  int64_t workspace_bytes = 0;
  Tactic tactic;

 private:
  Work WorkOf(const Product& even, const Chip& chip, bool swapped) const;
};

}  // namespace weft::launch

#endif  // WEFT_MATMUL_LAUNCH_REQUEST_H_
