#include "weft/tests/support/reference.h"

#include <cmath>
#include <cstdint>
#include <numbers>
#include <vector>

#include "absl/strings/str_format.h"
#include "weft/platform/convert.h"
#include "weft/tests/support/guarded_tensor.h"

namespace weft::test {
namespace {

// For each index over the axes of `out` but its last `skipped`, where that is
// in the elements of a tensor of this shape.
std::vector<int64_t> Broadcast(const Extents& shape, const Extents& out,
                               int skipped) {
  const Extents dense = DenseStrides(shape);
  Extents extents;
  Extents strides;
  for (int axis = 0; axis < out.rank() - skipped; ++axis) {
    const int own = axis + shape.rank() - out.rank();
    extents.Append(out[axis]);
    strides.Append(own < 0 || shape[own] == 1 ? 0 : dense[own]);
  }
  return ElementOffsets(extents, strides);
}

struct Sums {
  std::vector<double> values;
  std::vector<double> magnitudes;  // Of |lhs| times |rhs|.
};

Sums Multiply(const Case& c, const Inputs& inputs, int64_t k) {
  const int64_t m = c.out.shape[c.out.shape.rank() - 2];
  const int64_t n = c.out.shape[c.out.shape.rank() - 1];
  const std::vector<int64_t> lhs = Broadcast(c.lhs.shape, c.out.shape, 2);
  const std::vector<int64_t> rhs = Broadcast(c.rhs.shape, c.out.shape, 2);
  Sums sums;
  sums.values = sums.magnitudes = std::vector<double>(lhs.size() * m * n);
  for (int64_t row = 0; row < std::ssize(lhs) * m; ++row) {
    double* values = sums.values.data() + row * n;
    double* magnitudes = sums.magnitudes.data() + row * n;
    for (int64_t step = 0; step < k; ++step) {
      const double left = inputs.lhs[lhs[row / m] + row % m * k + step];
      const double* right = inputs.rhs.data() + rhs[row / m] + step * n;
      for (int64_t col = 0; col < n; ++col) {
        values[col] += left * right[col];
        magnitudes[col] += std::abs(left * right[col]);
      }
    }
  }
  return sums;
}

double Activate(Activation activation, double x) {
  switch (activation) {
    case Activation::kRelu:
      return x < 0 ? 0 : x;
    case Activation::kGelu:
      return x / 2 * std::erfc(-x / std::numbers::sqrt2);
    case Activation::kGeluTanh:
      return x / 2 *
             (1 + std::tanh(std::sqrt(2 / std::numbers::pi) *
                            (x + 0.044715 * x * x * x)));
    case Activation::kSilu:
      return x / (1 + std::exp(-x));
    default:
      return x;
  }
}

// Of a sum of k products, relative to the sum of their magnitudes. A matrix
// unit may cut where an FMA rounds, so a term costs two roundoffs.
double SumError(DType input, Precision precision, int64_t k, double roundoff) {
  if (input == DType::kI8) return 0;
  const bool shortened = input == DType::kF32 && precision == Precision::kTf32;
  return 2 * static_cast<double>(k + 2) * roundoff + (shortened ? 0x1p-9 : 0);
}

double RoundTo(DType dtype, double value) {
  double element = 0;
  WriteElement(dtype, &element, value);
  return ReadElement(dtype, &element);
}

bool Matches(DType dtype, double actual, Expected expected) {
  const auto [value, tolerance] = expected;
  if (std::isnan(RoundTo(dtype, value))) return std::isnan(actual);
  if (!std::isfinite(value)) return actual == RoundTo(dtype, value);
  return RoundTo(dtype, value - tolerance) <= actual &&
         actual <= RoundTo(dtype, value + tolerance);
}

}  // namespace

std::vector<Expected> Reference(const Case& test_case, const Inputs& inputs,
                                Precision precision) {
  const Case& c = test_case;
  const int64_t k = c.alpha == 0 ? 0 : c.lhs.shape[c.lhs.shape.rank() - 1];
  const Sums sums = Multiply(c, inputs, k);
  const double roundoff = c.lhs.dtype == DType::kF64 ? 0x1p-53 : 0x1p-24;
  const double sum_error = SumError(c.lhs.dtype, precision, k, roundoff);
  const bool adds_acc = (c.acc || c.in_place) && c.beta != 0;
  const std::vector<int64_t> acc =
      Broadcast(c.acc ? c.acc->shape : c.out.shape, c.out.shape, 0);
  const std::vector<int64_t> bias =
      Broadcast(c.bias ? c.bias->shape : c.out.shape, c.out.shape, 0);

  std::vector<Expected> expected(sums.values.size());
  for (size_t i = 0; i < expected.size(); ++i) {
    const double terms[] = {k == 0 ? 0 : c.alpha * sums.values[i],
                            adds_acc ? c.beta * inputs.acc[acc[i]] : 0,
                            c.bias ? inputs.bias[bias[i]] : 0};
    const double x = terms[0] + terms[1] + terms[2];
    double error = 0;
    if (!c.exact) {
      error = std::abs(c.alpha) * sum_error * sums.magnitudes[i];
      for (const double term : terms) error += 6 * roundoff * std::abs(term);
    }
    // The smooth activations have slopes below 1.13.
    if (c.activation > Activation::kRelu) {
      error = 1.13 * error + 8 * roundoff * std::abs(x);
    }
    expected[i] = {Activate(c.activation, x), error};
  }
  return expected;
}

absl::Status Compare(const Tensor& out, const std::vector<double>& actual,
                     const std::vector<Expected>& expected) {
  int64_t wrong = 0;
  int64_t first = 0;
  for (int64_t i = std::ssize(expected) - 1; i >= 0; --i) {
    if (Matches(out.dtype, actual[i], expected[i])) continue;
    ++wrong;
    first = i;
  }
  if (wrong == 0) return absl::OkStatus();
  const Index at = IndexOf(out.shape, first);
  return absl::DataLossError(absl::StrFormat(
      "%d of %d outputs are wrong; the first, in batch %d, row %d, column %d, "
      "is %.17g and not %.17g +- %g",
      wrong, expected.size(), at.batch, at.row, at.col, actual[first],
      expected[first].value, expected[first].tolerance));
}

}  // namespace weft::test
