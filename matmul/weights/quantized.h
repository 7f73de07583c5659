// Quantized weights in the open: one code a byte, with no format's packing.
// Importers make them, and so may a program that quantizes for itself.

#ifndef WEFT_MATMUL_WEIGHTS_QUANTIZED_H_
#define WEFT_MATMUL_WEIGHTS_QUANTIZED_H_

#include <cstdint>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "weft/matmul/tile/slab_layout.h"
#include "weft/platform/numeric.h"

namespace weft {

// A k x n matrix, held as n rows of k. An integer weight is
// (code - zero point) * scale, and an MXFP4 weight is e2m1(code) * scale.
struct QuantizedWeights {
  friend bool operator==(const QuantizedWeights&,
                         const QuantizedWeights&) = default;

  // Whether the sizes agree, and every code, zero point and group is in range.
  // The other members assume so.
  absl::Status Check() const;

  int64_t groups() const { return static_cast<int64_t>(scales.size()) / n; }
  int64_t GroupOf(int64_t at_k) const {
    return group_of_k.empty() ? at_k / group_size : group_of_k[at_k];
  }

  // The weight that a kernel multiplies by. For integers, the scale is rounded
  // to `activations`, and then so is the weight.
  double ValueAt(int64_t at_k, int64_t at_n, DType activations) const;

  WeightFormat format = WeightFormat::kNone;
  int64_t k = 0;
  int64_t n = 0;
  std::vector<uint8_t> codes;  // [n][k], unsigned.
  // A multiple of 32, or k. The last group may be partial. 32 for MXFP4.
  int64_t group_size = 0;
  std::vector<float> scales;         // [n][groups]. Powers of two for MXFP4.
  std::vector<uint8_t> zero_points;  // [n][groups]. Empty for MXFP4.
  // Empty, or for integers each k's group (activation order). It overrules
  // group_size: groups may then have any sizes, and some may be empty.
  std::vector<int32_t> group_of_k;
};

// Joins matrices along n: gate and up, or query, key and value. They must have
// the same format and k, and each k must be in the same group in all of them.
absl::StatusOr<QuantizedWeights> Stack(
    absl::Span<const QuantizedWeights> parts);

}  // namespace weft

#endif  // WEFT_MATMUL_WEIGHTS_QUANTIZED_H_
