#include "weft/bench/check/reference.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <mutex>

#include "absl/strings/str_format.h"
#include "weft/bench/check/parallel.h"
#include "weft/bench/input/routing.h"
#include "weft/platform/convert.h"

namespace weft::bench {
namespace {

constexpr int kBlock = 64;

}  // namespace

Reference::Reference(const Product& product)
    : product_(product),
      lhs_(product, Side::kLhs),
      rhs_(product, Side::kRhs),
      tolerance_(product),
      sums_(SumPools([](double value) { return value; })) {
  if (product.grouped()) offsets_ = Route(product.batch, product.m);
  if (IsFp8(product.dtype)) {
    magnitudes_ = SumPools([](double value) { return std::abs(value); });
  }
}

template <class Term>
std::vector<double> Reference::SumPools(Term term) const {
  std::vector<double> table(lhs_.pool_lines() * rhs_.pool_lines());
  const int64_t across = CeilDiv(rhs_.pool_lines(), kBlock);
  ForRanges(CeilDiv(lhs_.pool_lines(), kBlock) * across, [&](int64_t begin,
                                                             int64_t end) {
    for (int64_t block = begin; block < end; ++block) {
      SumBlock(block / across * kBlock, block % across * kBlock, term, table);
    }
  });
  return table;
}

template <class Term>
void Reference::SumBlock(int64_t first_row, int64_t first_column, Term term,
                         std::vector<double>& table) const {
  const int64_t rows = std::min<int64_t>(kBlock, lhs_.pool_lines() - first_row);
  const int64_t columns =
      std::min<int64_t>(kBlock, rhs_.pool_lines() - first_column);
  double sums[kBlock][kBlock] = {};
  double right[kBlock] = {};
  for (int64_t depth = 0; depth < product_.k; ++depth) {
    for (int64_t column = 0; column < columns; ++column) {
      right[column] = term(rhs_.Value(first_column + column, depth));
    }
    for (int64_t row = 0; row < rows; ++row) {
      const double left = term(lhs_.Value(first_row + row, depth));
      for (int column = 0; column < kBlock; ++column) {
        sums[row][column] += left * right[column];
      }
    }
  }
  for (int64_t row = 0; row < rows; ++row) {
    std::copy_n(sums[row], columns,
                &table[(first_row + row) * rhs_.pool_lines() + first_column]);
  }
}

void Reference::ExpectRow(int64_t row, Gating gating,
                          std::vector<Estimate>& expected) const {
  const int64_t left = row / lhs_.lines(), line = row % lhs_.lines();
  const int64_t right =
      offsets_.empty()
          ? left
          : std::ranges::upper_bound(offsets_, row) - offsets_.begin() - 1;
  const int64_t first = lhs_.Pick(left, line) * rhs_.pool_lines();
  const double row_factor = lhs_.LineFactor(left, line);
  const auto sum = [&](int64_t column) {
    const int64_t at = first + rhs_.Pick(right, column);
    const double factor = row_factor * rhs_.LineFactor(right, column);
    const Estimate estimate = tolerance_.OfSum(
        factor * sums_[at], magnitudes_.empty() ? 0 : factor * magnitudes_[at],
        factor * lhs_.deviation() * rhs_.deviation());
    const bool is_stored = !product_.gated() || gating == Gating::kSeparate;
    return is_stored ? tolerance_.Rounded(estimate) : estimate;
  };
  const int64_t columns = product_.out_columns();
  const bool stacked = product_.gate == Gate::kStacked;
  expected.resize(columns);
  for (int64_t column = 0; column < columns; ++column) {
    const int64_t gate = stacked ? column : 2 * column;
    expected[column] =
        product_.gated() ? tolerance_.Rounded(tolerance_.Gated(
                               sum(gate), sum(gate + (stacked ? columns : 1))))
                         : sum(column);
  }
}

template <class T>
Verdict Reference::CheckRows(const T* out, int64_t begin, int64_t end,
                             Gating gating) const {
  const int64_t columns = product_.out_columns();
  std::vector<Estimate> estimates;
  Verdict verdict;
  for (int64_t index = begin; index < end; ++index) {
    const int64_t matrix = index / lhs_.lines(), row = index % lhs_.lines();
    ExpectRow(index, gating, estimates);
    for (int64_t column = 0; column < columns; ++column) {
      const double found = ToDouble(out[index * columns + column]);
      const auto [expected, allowed] = estimates[column];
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

Verdict Reference::Check(const void* out, Gating gating) const {
  Verdict worst;
  int64_t wrong_outputs = 0;
  std::mutex mutex;
  ForRanges(product_.batch * product_.m, [&](int64_t begin, int64_t end) {
    const Verdict part = VisitDType(OutputType(product_), [&](auto element) {
      return CheckRows(static_cast<const decltype(element)*>(out), begin, end,
                       gating);
    });
    const std::scoped_lock lock(mutex);
    wrong_outputs += part.wrong_outputs;
    if (part.error > worst.error) worst = part;
  });
  worst.wrong_outputs = wrong_outputs;
  if (wrong_outputs > 0) {
    absl::StrAppendFormat(&worst.complaint, "; %d of %d outputs are wrong",
                          wrong_outputs,
                          product_.batch * product_.m * product_.out_columns());
  }
  return worst;
}

}  // namespace weft::bench
