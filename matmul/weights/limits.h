// Which matrices weights can be. Within these limits no size overflows.

#ifndef WEFT_MATMUL_WEIGHTS_LIMITS_H_
#define WEFT_MATMUL_WEIGHTS_LIMITS_H_

#include <bit>
#include <cstdint>

#include "absl/status/status.h"
#include "weft/matmul/global/packing.h"
#include "weft/matmul/tile/slab_layout.h"
#include "weft/runtime/status.h"

namespace weft::weights {

static_assert(std::endian::native == std::endian::little,
              "Checkpoints, packed weights and GPUs are little-endian.");

inline constexpr int64_t kMaxExtent = Packing::kMaxExtent;

inline absl::Status CheckMatrix(WeightFormat format, int64_t k, int64_t n) {
  if (format < WeightFormat::kInt4 || format > WeightFormat::kMxfp4) {
    return Invalid("the format is %d, which is none of int4, int8 and mxfp4",
                   static_cast<int>(format));
  }
  if (k < 1 || n < 1 || k > kMaxExtent || n > kMaxExtent) {
    return Invalid("k is %d and n is %d, but each must be from 1 to %d", k, n,
                   kMaxExtent);
  }
  return absl::OkStatus();
}

}  // namespace weft::weights

#endif  // WEFT_MATMUL_WEIGHTS_LIMITS_H_
