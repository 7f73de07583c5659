// The roofline: what the card at hand reaches when only arithmetic, or only
// memory, is in the way.

#ifndef WEFT_BENCH_CEILINGS_H_
#define WEFT_BENCH_CEILINGS_H_

#include <cstdint>

#include "absl/status/statusor.h"
#include "weft/bench/input/product.h"
#include "weft/bench/rig.h"

namespace weft::bench {

struct Ceilings {
  double teraflops = 0;
  double terabytes_per_second = 0;  // Bytes read and bytes written.
};

// Returns about the least time that a launch can take.
double FloorUs(const Product& product, const Ceilings& ceilings);

// Times the peer on a cube of that side, and a copy within device memory.
absl::StatusOr<Ceilings> MeasureCeilings(const Rig& rig, DType dtype,
                                         int64_t side = 8192);

}  // namespace weft::bench

#endif  // WEFT_BENCH_CEILINGS_H_
