#include "weft/tests/support/reference.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <optional>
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

struct Range {
  int64_t begin = 0;
  int64_t end = 0;
};

// The part of m, or of k, that a batch of sums takes.
std::vector<Range> RangesOf(const Case& c, Groups::Along along, int64_t batches,
                            int64_t extent) {
  std::vector<Range> ranges(batches, {0, extent});
  if (!c.groups || c.groups->along != along) return ranges;
  const int stride = c.groups->are_ranges ? 2 : 1;
  for (int64_t group = 0, end = 0; group < batches; ++group) {
    const int64_t begin =
        std::clamp<int64_t>(c.groups->offsets[group * stride], end, extent);
    end = std::clamp<int64_t>(c.groups->offsets[group * stride + 1], begin,
                              extent);
    ranges[group] = {begin, end};
  }
  return ranges;
}

// Before a gate halves it, and with a batch for each group of rows.
Extents ShapeOfSums(const Case& c) {
  Extents shape = c.out.shape;
  shape[shape.rank() - 1] = c.rhs.shape[c.rhs.shape.rank() - 1];
  if (!c.groups || c.groups->along != Groups::Along::kRows) return shape;
  return {c.groups->count(), shape[0], shape[1]};
}

// An input's matrices, times their scales.
class Matrices {
 public:
  Matrices(const Tensor& tensor, const std::vector<double>& elements,
           const std::optional<Scaling>& scaling,
           const std::vector<double>& scales, const Extents& sums)
      : elements_(elements),
        scales_(scales),
        starts_(Broadcast(tensor.shape, sums, 2)),
        rows_(tensor.shape[tensor.shape.rank() - 2]),
        cols_(tensor.shape[tensor.shape.rank() - 1]) {
    if (!scaling) return;
    const Extents shape = ScalesOf(tensor, *scaling).shape;
    block_ = scaling->block;
    scale_starts_ = Broadcast(shape, sums, 2);
    scale_cols_ = shape[shape.rank() - 1];
  }

  int64_t batches() const { return std::ssize(starts_); }
  std::vector<double> Of(int64_t batch) const {
    const auto first =
        elements_.begin() + (rows_ * cols_ == 0 ? 0 : starts_[batch]);
    std::vector<double> matrix(first, first + rows_ * cols_);
    for (int64_t i = 0; !scale_starts_.empty() && i < rows_ * cols_; ++i) {
      matrix[i] *=
          scales_[scale_starts_[batch] + i / cols_ / block_.rows * scale_cols_ +
                  i % cols_ / block_.cols];
    }
    return matrix;
  }

 private:
  const std::vector<double>& elements_;
  const std::vector<double>& scales_;
  std::vector<int64_t> starts_;
  std::vector<int64_t> scale_starts_;
  int64_t rows_;
  int64_t cols_;
  int64_t scale_cols_ = 0;
  Scale::Block block_;
};

struct Sums {
  std::vector<double> values;
  std::vector<double> magnitudes;  // Of |lhs| times |rhs|.
  std::vector<Range> rows;         // Those of each batch that belong to it.
};

Sums Multiply(const Case& c, const Inputs& inputs, const Extents& shape,
              int64_t k) {
  const int64_t m = shape[shape.rank() - 2];
  const int64_t n = shape[shape.rank() - 1];
  const Matrices lhs(c.lhs, inputs.lhs, c.lhs_scale, inputs.lhs_scale, shape);
  const Matrices rhs(c.rhs, inputs.rhs, c.rhs_scale, inputs.rhs_scale, shape);
  const std::vector<Range> depths =
      RangesOf(c, Groups::Along::kDepth, lhs.batches(), k);
  Sums sums = {.rows = RangesOf(c, Groups::Along::kRows, lhs.batches(), m)};
  sums.values = sums.magnitudes = std::vector<double>(lhs.batches() * m * n);
  for (int64_t batch = 0; batch < lhs.batches(); ++batch) {
    const std::vector<double> left = lhs.Of(batch);
    const std::vector<double> right = rhs.Of(batch);
    for (int64_t row = sums.rows[batch].begin; row < sums.rows[batch].end;
         ++row) {
      double* values = sums.values.data() + (batch * m + row) * n;
      double* magnitudes = sums.magnitudes.data() + (batch * m + row) * n;
      for (int64_t step = depths[batch].begin; step < depths[batch].end;
           ++step) {
        for (int64_t col = 0; col < n; ++col) {
          const double term = left[row * k + step] * right[step * n + col];
          values[col] += term;
          magnitudes[col] += std::abs(term);
        }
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
double SumError(const Case& c, Precision precision, int64_t k,
                double roundoff) {
  const DType input = c.lhs.dtype;
  if (input == DType::kI8 && !c.lhs_scale && !c.rhs_scale) return 0;
  const bool shortened = input == DType::kF32 && precision == Precision::kTf32;
  return 2 * static_cast<double>(k + 2) * roundoff + (shortened ? 0x1p-9 : 0) +
         (IsFp8(input) ? static_cast<double>(Min<int64_t>(k, 128)) * 0x1p-13
                       : 0);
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

// What enters the activation, for each sum.
std::vector<Expected> Finish(const Case& c, const Inputs& inputs,
                             const Sums& sums, const Extents& shape,
                             double sum_error, double roundoff) {
  const bool adds_acc = (c.acc || c.in_place) && c.beta != 0;
  const bool multiplies = c.alpha != 0 && !inputs.lhs.empty();
  const std::vector<int64_t> acc =
      Broadcast(c.acc ? c.acc->shape : c.out.shape, shape, 0);
  const std::vector<int64_t> bias =
      Broadcast(c.bias ? c.bias->shape : c.out.shape, shape, 0);
  std::vector<Expected> finished(sums.values.size());
  for (size_t i = 0; i < finished.size(); ++i) {
    const double terms[] = {multiplies ? c.alpha * sums.values[i] : 0,
                            adds_acc ? c.beta * inputs.acc[acc[i]] : 0,
                            c.bias ? inputs.bias[bias[i]] : 0};
    finished[i].value = terms[0] + terms[1] + terms[2];
    if (c.exact) continue;
    finished[i].tolerance = std::abs(c.alpha) * sum_error * sums.magnitudes[i];
    for (const double term : terms) {
      finished[i].tolerance += 6 * roundoff * std::abs(term);
    }
  }
  return finished;
}

// The smooth activations have slopes below 1.13.
Expected Activated(Activation activation, Expected x, double roundoff) {
  return {Activate(activation, x.value),
          activation > Activation::kRelu
              ? 1.13 * x.tolerance + 8 * roundoff * std::abs(x.value)
              : x.tolerance};
}

Expected Times(Expected a, Expected b, double roundoff) {
  const double most =
      (std::abs(a.value) + a.tolerance) * (std::abs(b.value) + b.tolerance);
  return {a.value * b.value,
          most * (1 + roundoff) - std::abs(a.value * b.value)};
}

}  // namespace

std::vector<Expected> Reference(const Case& test_case, const Inputs& inputs,
                                Precision precision) {
  const Case& c = test_case;
  const int64_t k = c.alpha == 0 ? 0 : c.lhs.shape[c.lhs.shape.rank() - 1];
  const Extents shape = ShapeOfSums(c);
  const Sums sums = Multiply(c, inputs, shape, k);
  const double roundoff = c.lhs.dtype == DType::kF64 ? 0x1p-53 : 0x1p-24;
  const std::vector<Expected> x = Finish(
      c, inputs, sums, shape, SumError(c, precision, k, roundoff), roundoff);

  const int64_t m = shape[shape.rank() - 2];
  const int64_t width = shape[shape.rank() - 1];
  const int64_t n = c.gate == Gate::kNone ? width : width / 2;
  const bool shares_out = shape.rank() > c.out.shape.rank();
  std::vector<Expected> expected((shares_out ? 1 : sums.rows.size()) * m * n);
  for (size_t i = 0; i < inputs.out.size(); ++i) {
    expected[i].value = inputs.out[i];
  }
  for (int64_t batch = 0; batch < std::ssize(sums.rows); ++batch) {
    for (int64_t at = sums.rows[batch].begin * n; at < sums.rows[batch].end * n;
         ++at) {
      const Expected* gate =
          &x[(batch * m + at / n) * width +
             at % n * (c.gate == Gate::kInterleaved ? 2 : 1)];
      Expected result = Activated(c.activation, *gate, roundoff);
      if (c.gate != Gate::kNone) {
        result =
            Times(result, gate[c.gate == Gate::kStacked ? n : 1], roundoff);
      }
      expected[(shares_out ? 0 : batch * m * n) + at] = result;
    }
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
