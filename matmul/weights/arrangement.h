// Where each k goes. A record serves a fixed run of packed k, so the k are
// sorted by group and each group is filled up to whole runs.

#ifndef WEFT_MATMUL_WEIGHTS_ARRANGEMENT_H_
#define WEFT_MATMUL_WEIGHTS_ARRANGEMENT_H_

#include <cstdint>
#include <vector>

#include "absl/types/span.h"
#include "weft/matmul/global/packing.h"
#include "weft/matmul/weights/quantized.h"

namespace weft::weights {

// Packed k that share a scale. Filler follows the caller's k.
struct Run {
  int64_t group = 0;
  int count = 0;  // Of the caller's k.
};

struct Arrangement {
  int run_depth = 0;
  std::vector<Run> runs;
  std::vector<int32_t> order;  // The caller's k for each packed k, or -1.
};

// The packing of a matrix that has no group_of_k.
Packing PackingInOrder(WeightFormat format, int64_t k, int64_t group_size);

// The packing that suits all of these checked matrices: one that needs no
// order if there is such, since a kernel then reads activations in place, and
// otherwise the smallest.
Packing ChoosePacking(absl::Span<const QuantizedWeights> matrices);

Arrangement Arrange(const QuantizedWeights& matrix, const Packing& packing);

}  // namespace weft::weights

#endif  // WEFT_MATMUL_WEIGHTS_ARRANGEMENT_H_
