#include "weft/bench/check/inputs.h"

#include <algorithm>
#include <cmath>
#include <random>

#include "weft/bench/check/parallel.h"
#include "weft/platform/convert.h"

namespace weft::bench {
namespace {

// Returns the most distinct lines that one operand may have.
int64_t PoolLimit(const Product& product) {
  const auto k = static_cast<double>(product.k);
  const double sums = static_cast<double>(product.batch * product.m) *
                      static_cast<double>(product.batch * product.n);
  if (sums <= 0x1p22 && sums * k <= 0x1p30) return INT64_MAX;
  return std::clamp<int64_t>(std::lround(std::sqrt(0x1p28 / k)), 64, 1024);
}

}  // namespace

Operand::Operand(const Product& product, Side side)
    : dtype_(product.dtype),
      batch_(product.batch),
      lines_(side == Side::kLhs ? product.m : product.n),
      k_(product.k),
      lines_are_contiguous_(side == Side::kLhs ? !product.trans_a
                                               : product.trans_b),
      pool_lines_(std::min(batch_ * lines_, PoolLimit(product))),
      seed_(static_cast<uint64_t>(side) << 48) {
  std::mt19937_64 random(seed_);
  std::normal_distribution<double> normal(0, dtype_ == DType::kI8 ? 32 : 1);
  while (levels_.size() < kLevels) {
    // Some matrix units flush f16 subnormals, so no level is one.
    const double drawn = std::clamp(std::abs(normal(random)), 0x1p-14, 127.0);
    const double level = VisitDType(dtype_, [drawn](auto element) {
      return ToDouble(Convert<decltype(element)>(drawn));
    });
    // With both signs the mean is exactly 0, and deep sums do not drift.
    levels_.insert(levels_.end(), {level, -level});
  }
}

template <class T>
void Operand::StoreAs(T* elements) const {
  std::vector<T> encoded(kLevels);
  std::ranges::transform(levels_, encoded.begin(), Convert<T, double>);
  const int64_t rows = lines_are_contiguous_ ? lines_ : k_;
  const int64_t columns = lines_are_contiguous_ ? k_ : lines_;
  ForRanges(batch_ * rows, [&](int64_t begin, int64_t end) {
    T* to = elements + begin * columns;
    for (int64_t index = begin; index < end; ++index) {
      const int64_t matrix = index / rows, row = index % rows;
      const int64_t row_pick = Pick(matrix, row);
      for (int64_t column = 0; column < columns; ++column) {
        *to++ =
            encoded[lines_are_contiguous_ ? Level(row_pick, column)
                                          : Level(Pick(matrix, column), row)];
      }
    }
  });
}

void Operand::Store(void* host) const {
  VisitDType(dtype_, [&](auto element) {
    StoreAs(static_cast<decltype(element)*>(host));
  });
}

}  // namespace weft::bench
