// A block's scale and zero point in the activations' type, or the reason that
// this type cannot stand for them.

#ifndef WEFT_MATMUL_WEIGHTS_RECORD_H_
#define WEFT_MATMUL_WEIGHTS_RECORD_H_

#include <cstdint>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "weft/matmul/tile/slab_layout.h"
#include "weft/platform/numeric.h"

namespace weft::weights {

// One row's run of k.
struct Block {
  WeightFormat format = WeightFormat::kNone;
  absl::Span<const uint8_t> codes;
  float scale = 1;
  int zero_point = 0;
};

// The block's record, or for MXFP4 its byte of one.
absl::StatusOr<uint32_t> RecordOf(const Block& block, DType activations);

}  // namespace weft::weights

#endif  // WEFT_MATMUL_WEIGHTS_RECORD_H_
