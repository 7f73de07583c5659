#include "weft/bench/check/reference.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <mutex>

#include "absl/strings/str_format.h"
#include "weft/bench/check/parallel.h"
#include "weft/platform/convert.h"

namespace weft::bench {
namespace {

constexpr int kBlock = 64;

struct Tolerance {
  double relative = 0;
  double absolute = 0;
};

// Half a unit in the last place, at most, as a share of the value.
double Roundoff(DType dtype) {
  if (dtype == DType::kBf16) return 0x1p-8;
  if (dtype == DType::kF16) return 0x1p-11;
  return dtype == DType::kF64 ? 0x1p-53 : 0x1p-24;
}

// The worst-case bound grows with k^2, and from k = 8192 would hide a dropped
// step. This one uses that terms are independent with variance 1, which makes
// partial sums a random walk. Each allowance is over six standard deviations.
Tolerance ToleranceOf(const Product& product) {
  if (product.dtype == DType::kI8) return {.absolute = 0.5};
  const auto k = static_cast<double>(product.k);
  const double unit =
      Roundoff(product.dtype == DType::kF64 ? DType::kF64 : DType::kF32);
  // Roundings to nearest have random signs, and add up to this.
  const double rounding = unit * (16 * k + 64);
  // A matrix unit truncates as often as every 8 terms, losing `unit` of the
  // partial sum on average. The mean partial sum is within 2 sqrt(k) of half
  // the result.
  const double truncated_share = unit * k / 8;
  // FP8 units keep about 14 bits within each 128 terms.
  const double short_sums = BytesOf(product.dtype) == 1 ? 0x1p-6 : 0;
  return {
      .relative = Roundoff(OutputType(product)) + truncated_share / 2,
      .absolute = rounding + (2 * truncated_share + short_sums) * std::sqrt(k)};
}

}  // namespace

Reference::Reference(const Product& product)
    : product_(product),
      lhs_(product, Operand::Side::kLhs),
      rhs_(product, Operand::Side::kRhs),
      sums_(lhs_.pool_lines() * rhs_.pool_lines()) {
  const int64_t down = (lhs_.pool_lines() + kBlock - 1) / kBlock;
  const int64_t across = (rhs_.pool_lines() + kBlock - 1) / kBlock;
  ForRanges(down * across, [&](int64_t begin, int64_t end) {
    for (int64_t block = begin; block < end; ++block) {
      SumBlock(block / across * kBlock, block % across * kBlock);
    }
  });
}

void Reference::SumBlock(int64_t first_row, int64_t first_column) {
  const int64_t rows = std::min<int64_t>(kBlock, lhs_.pool_lines() - first_row);
  const int64_t columns =
      std::min<int64_t>(kBlock, rhs_.pool_lines() - first_column);
  double sums[kBlock][kBlock] = {};
  double right[kBlock] = {};
  for (int64_t depth = 0; depth < product_.k; ++depth) {
    for (int64_t column = 0; column < columns; ++column) {
      right[column] = rhs_.Value(first_column + column, depth);
    }
    for (int64_t row = 0; row < rows; ++row) {
      const double left = lhs_.Value(first_row + row, depth);
      for (int column = 0; column < kBlock; ++column) {
        sums[row][column] += left * right[column];
      }
    }
  }
  for (int64_t row = 0; row < rows; ++row) {
    std::copy_n(sums[row], columns,
                &sums_[(first_row + row) * rhs_.pool_lines() + first_column]);
  }
}

template <class T>
Verdict Reference::CheckRows(const T* out, int64_t begin, int64_t end) const {
  const Tolerance tolerance = ToleranceOf(product_);
  Verdict verdict;
  for (int64_t index = begin; index < end; ++index) {
    const int64_t matrix = index / product_.m, row = index % product_.m;
    const double* sums = &sums_[lhs_.Pick(matrix, row) * rhs_.pool_lines()];
    for (int64_t column = 0; column < product_.n; ++column) {
      const double found = ToDouble(out[index * product_.n + column]);
      const double expected = sums[rhs_.Pick(matrix, column)];
      const double allowed =
          tolerance.relative * std::abs(expected) + tolerance.absolute;
      const double error = std::isnan(found)
                               ? std::numeric_limits<double>::infinity()
                               : std::abs(found - expected) / allowed;
      if (error > 1) ++verdict.wrong_outputs;
      if (error <= verdict.error) continue;
      verdict.error = error;
      if (error <= 1) continue;
      verdict.complaint =
          absl::StrFormat("out[%d, %d, %d] is %.9g, not %.9g within %.2g",
                          matrix, row, column, found, expected, allowed);
    }
  }
  return verdict;
}

Verdict Reference::Check(const void* out) const {
  Verdict worst;
  int64_t wrong_outputs = 0;
  std::mutex mutex;
  ForRanges(product_.batch * product_.m, [&](int64_t begin, int64_t end) {
    const Verdict part = VisitDType(OutputType(product_), [&](auto element) {
      return CheckRows(static_cast<const decltype(element)*>(out), begin, end);
    });
    const std::scoped_lock lock(mutex);
    wrong_outputs += part.wrong_outputs;
    if (part.error > worst.error) worst = part;
  });
  worst.wrong_outputs = wrong_outputs;
  if (wrong_outputs > 0) {
    absl::StrAppendFormat(&worst.complaint, "; %d of %d outputs are wrong",
                          wrong_outputs,
                          product_.batch * product_.m * product_.n);
  }
  return worst;
}

}  // namespace weft::bench
