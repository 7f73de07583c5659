// Lays quantized weights out for kernels. One layout serves every device and
// every number of rows.

#ifndef WEFT_MATMUL_WEIGHTS_PACK_H_
#define WEFT_MATMUL_WEIGHTS_PACK_H_

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "weft/matmul/problem.h"
#include "weft/matmul/weights/packed.h"
#include "weft/matmul/weights/quantized.h"
#include "weft/platform/numeric.h"

namespace weft {

struct PackOptions {
  DType activations = DType::kF32;  // Must be set, to f16 or bf16.
  Gate gate = Gate::kNone;          // That of the products that will use them.
};

// Refuses, by row and group, a scale that is not finite, and one that the
// activations' type cannot hold unless all of its weights are zero.
absl::StatusOr<PackedWeights> Pack(const QuantizedWeights& matrix,
                                   const PackOptions& options);

// The same for a grouped or batched product. The experts must have one format,
// k and n. Each may have its own activation order.
absl::StatusOr<PackedWeights> Pack(absl::Span<const QuantizedWeights> experts,
                                   const PackOptions& options);

}  // namespace weft

#endif  // WEFT_MATMUL_WEIGHTS_PACK_H_
