// Ceilings as --ceilings gives them, and as the benchmark prints them.

#ifndef WEFT_BENCH_CEILINGS_TEXT_H_
#define WEFT_BENCH_CEILINGS_TEXT_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "weft/bench/ceilings.h"

namespace weft::bench {

// Reads "bf16=798", "e4m3=1400" and so on, and then "3.0". A rate with no type
// is that of `unnamed`.
absl::StatusOr<Ceilings> ParseCeilings(const std::vector<std::string>& rates,
                                       DType unnamed);

// Returns "bf16=798.0,e4m3=1400.0 TFLOP/s, 3.000 TB/s".
std::string CeilingsText(const Ceilings& ceilings);

}  // namespace weft::bench

#endif  // WEFT_BENCH_CEILINGS_TEXT_H_
