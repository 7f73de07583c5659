// The roofline: what the card at hand reaches when only arithmetic, or only
// memory, is in the way.

#ifndef WEFT_BENCH_CEILINGS_H_
#define WEFT_BENCH_CEILINGS_H_

#include <cstdint>
#include <map>
#include <optional>

#include "absl/status/statusor.h"
#include "weft/bench/input/product.h"
#include "weft/bench/rig.h"

namespace weft::bench {

struct Ceilings {
  std::map<DType, double> teraflops;  // For each RateType that is known.
  double terabytes_per_second = 0;    // Bytes read and bytes written.
};

// Returns the type whose rate limits the product. One stands for all of FP8.
DType RateType(const Product& product);

// Returns about the least time that a launch can take, if its rate is known.
std::optional<double> FloorUs(const Product& product, const Ceilings& ceilings);

// Adds what `ceilings` lacks for that type, by timing the peer on a cube of
// that side, and a copy within device memory.
absl::Status MeasureCeilings(const Rig& rig, DType dtype, Ceilings& ceilings,
                             int64_t side = 8192);

}  // namespace weft::bench

#endif  // WEFT_BENCH_CEILINGS_H_
