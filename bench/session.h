// Runs a list of products as Google Benchmark cases, named "NUMBER/LABEL", and
// writes each result to the table and the report as it comes.

#ifndef WEFT_BENCH_SESSION_H_
#define WEFT_BENCH_SESSION_H_

#include <ostream>

#include "absl/status/statusor.h"
#include "weft/bench/flags.h"
#include "weft/bench/rig.h"

namespace weft::bench {

// Returns whether no result was wrong and no call failed. It is an error if not
// one product could be run.
absl::StatusOr<bool> RunSession(Rig& rig, const Request& request,
                                std::ostream& out);

}  // namespace weft::bench

#endif  // WEFT_BENCH_SESSION_H_
