// Cuts a product into the calls that a library can make: one, or one for each
// expert that has rows.

#ifndef WEFT_BENCH_BASELINE_CALLS_H_
#define WEFT_BENCH_BASELINE_CALLS_H_

#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "weft/bench/input/product.h"
#include "weft/bench/peer/peer.h"

namespace weft::bench {

// cuBLASLt wants block-scaled rows in multiples of this. A call's extra rows
// are the next call's first, which that one writes again, or spare ones at the
// end.
inline constexpr int kBlockScaledRows = ScaleLayout::kPadding;

struct Calls {
  struct Offsets {
    int64_t lhs_bytes = 0;
    int64_t rhs_bytes = 0;
    int64_t out_bytes = 0;  // In an out of n columns, before any gate.
  };

  // Returns a call's lhs, rhs and out within the whole product's.
  Pointers At(size_t call, const Pointers& whole) const;

  std::vector<PeerCall> calls;
  std::vector<Offsets> offsets;
  std::vector<Buffer> scales;
  bool is_padded = false;
};

absl::StatusOr<Calls> CutIntoCalls(Device& device, const Product& product);

}  // namespace weft::bench

#endif  // WEFT_BENCH_BASELINE_CALLS_H_
