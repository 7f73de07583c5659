#include "weft/tests/support/drawn_weights.h"

#include <cmath>
#include <cstdint>
#include <random>
#include <vector>

#include "weft/runtime/status.h"

namespace weft::test {
namespace {

QuantizedWeights DrawMatrix(const Weights& weights, int64_t k, int64_t n,
                            bool exact, std::mt19937_64& random) {
  const bool is_integer = weights.format != WeightFormat::kMxfp4;
  const int codes = weights.format == WeightFormat::kInt8 ? 256 : 16;
  QuantizedWeights matrix = {
      .format = weights.format,
      .k = k,
      .n = n,
      .group_size = weights.group_size == 0 ? k : weights.group_size};
  const int64_t groups = CeilDiv(k, matrix.group_size);
  for (int64_t i = 0; i < n * k; ++i) matrix.codes.push_back(random() % codes);
  for (int64_t i = 0; i < n * groups; ++i) {
    const double scale =
        is_integer ? DrawScale(random, exact)
                   : std::ldexp(1, static_cast<int>(random() % 5) - 2);
    matrix.scales.push_back(static_cast<float>(scale));
    if (is_integer) matrix.zero_points.push_back(random() % codes);
  }
  for (int64_t i = 0; weights.reordered && i < k; ++i) {
    matrix.group_of_k.push_back(static_cast<int32_t>(random() % groups));
  }
  return matrix;
}

}  // namespace

double DrawScale(std::mt19937_64& random, bool exact) {
  return exact ? static_cast<double>(1 + random() % 7) / 4
               : 0.1 + static_cast<double>(random() >> 11) * 0x1p-53;
}

absl::StatusOr<DrawnWeights> DrawWeights(const Case& test_case,
                                         const Weights& weights,
                                         std::mt19937_64& random) {
  const Tensor& rhs = test_case.rhs;
  const int rank = rhs.shape.rank();
  const int64_t k = rhs.shape[rank - 2];
  const int64_t n = rhs.shape[rank - 1];
  int64_t count = 1;
  for (int axis = 0; axis < rank - 2; ++axis) count *= rhs.shape[axis];

  DrawnWeights drawn;
  std::vector<QuantizedWeights> matrices;
  for (int64_t i = 0; i < count; ++i) {
    const QuantizedWeights& matrix = matrices.emplace_back(
        DrawMatrix(weights, k, n, test_case.exact, random));
    for (int64_t at = 0; at < k * n; ++at) {
      drawn.elements.push_back(matrix.ValueAt(at / n, at % n, rhs.dtype));
    }
  }
  WEFT_ASSIGN_OR_RETURN(const PackedWeights packed,
                        Pack(matrices, {rhs.dtype, test_case.gate}));
  drawn.bytes = {.dtype = DType::kI8,
                 .shape = {packed.bytes().size()},
                 .values = [packed](Index at) {
                   return static_cast<int8_t>(packed.bytes()[at.col]);
                 }};

  // The experts, as the case's batch axes.
  drawn.view = packed.At(nullptr);
  Extents one_each = drawn.view.shape = rhs.shape;
  one_each[rank - 2] = 1;
  one_each[rank - 1] = drawn.view.strides[0];
  drawn.view.strides = DenseStrides(one_each);
  drawn.view.strides[rank - 2] = drawn.view.strides[rank - 1] = 0;
  return drawn;
}

}  // namespace weft::test
