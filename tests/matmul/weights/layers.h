// Weights for tests: seeded ones, and those on which other libraries went
// wrong.

#ifndef WEFT_TESTS_MATMUL_WEIGHTS_LAYERS_H_
#define WEFT_TESTS_MATMUL_WEIGHTS_LAYERS_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "weft/matmul/weights.h"

namespace weft::test {

// Codes, zero points and scales differ everywhere. The same seed gives the same
// weights with every standard library.
QuantizedWeights SeededWeights(WeightFormat format, int64_t k, int64_t n,
                               int64_t group_size, uint32_t seed = 1);

// Puts each k into any of the groups, which so have uneven sizes.
QuantizedWeights Scattered(QuantizedWeights matrix, uint32_t seed = 1);

// Group 2 of row 1 has this scale, and zeros but for one such code.
QuantizedWeights WithBlock(WeightFormat format, float scale, int code);

// Each has a scale at the edge of what f16 activations take.
std::vector<QuantizedWeights> ExtremeWeights();

// [n][k]
std::vector<double> ValuesOf(const QuantizedWeights& matrix, DType activations);

// A layer of 8 outputs, and what it gives when the first `ones` activations
// are 1 and the rest 0.
struct KnownProduct {
  std::string name;
  absl::StatusOr<QuantizedWeights> weights;
  int64_t ones = 0;
  std::vector<float> out;
};
std::vector<KnownProduct> KnownProducts();

}  // namespace weft::test

#endif  // WEFT_TESTS_MATMUL_WEIGHTS_LAYERS_H_
