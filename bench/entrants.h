// Decides which kernels run a product, without touching device memory.

#ifndef WEFT_BENCH_ENTRANTS_H_
#define WEFT_BENCH_ENTRANTS_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "weft/bench/input/product.h"
#include "weft/bench/report/row.h"
#include "weft/matmul/matmul.h"

namespace weft::bench {

// By default the planner's choice alone.
struct Selection {
  std::string kernel;
  bool race = false;                 // Every kernel that accepts the product,
  std::vector<std::string> skipped;  // but for these.
  bool dependent_launch = false;
  const Tuning* tuning = nullptr;
};

struct Entrant {
  Plan plan;  // Has no memory yet.
  Row row;    // Its outcome is kPlanned.
};

// Returns what Weft is told beside the product, with a workspace yet to be
// made. They refer to `selection`.
absl::StatusOr<Options> OptionsOf(Device& device, const Product& product,
                                  const Selection& selection);

// Returns at least one entrant, or why there is none.
absl::StatusOr<std::vector<Entrant>> FindEntrants(Device& device,
                                                  const Product& product,
                                                  const Selection& selection);

}  // namespace weft::bench

#endif  // WEFT_BENCH_ENTRANTS_H_
