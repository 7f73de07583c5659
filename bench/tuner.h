// The benchmark's --tuning, --tune and --sweep.

#ifndef WEFT_BENCH_TUNER_H_
#define WEFT_BENCH_TUNER_H_

#include <ostream>

#include "absl/status/statusor.h"
#include "weft/bench/flags.h"
#include "weft/matmul/tune.h"

namespace weft::bench {

// Loads the request's tuning, and tunes or sweeps its products if it says so.
// A file that cannot be used is a notice, and an error only if it would have to
// be replaced. Both files are written after each product.
absl::StatusOr<Tuning> PrepareTuning(Device& device, const Request& request,
                                     std::ostream& notices,
                                     const Timer& timer = {});

}  // namespace weft::bench

#endif  // WEFT_BENCH_TUNER_H_
