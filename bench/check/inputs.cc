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

// An activation is nearly straight or flat far from 0, so a gate's sums must
// stay near it to be checked. Any less and f16 would have subnormal scales.
double DeviationOf(const Product& product, Side side) {
  const bool is_bare_fp8 = IsFp8(product.dtype) && !product.scaled();
  if (side == Side::kLhs || !product.gated() || is_bare_fp8) return 1;
  return std::exp2(-std::min(7.0, std::floor(std::log2(product.k) / 2)));
}

}  // namespace

Operand::Operand(const Product& product, Side side)
    : side_(side),
      dtype_(product.dtype),
      scaling_(product.scaling),
      matrices_(side == Side::kLhs && product.grouped() ? 1 : product.batch),
      lines_(side == Side::kLhs ? product.batch / matrices_ * product.m
                                : product.n),
      k_(product.k),
      lines_are_contiguous_(side == Side::kLhs ? !product.trans_a
                                               : product.trans_b),
      pool_lines_(std::min(matrices_ * lines_, PoolLimit(product))),
      deviation_(DeviationOf(product, side)),
      hash_(static_cast<uint64_t>(side)),
      line_hash_(2 + static_cast<uint64_t>(side)),
      depth_hash_(4 + static_cast<uint64_t>(side)) {
  if (side == Side::kRhs && product.packed()) {
    weights_.emplace(product, pool_lines_, deviation_);
  } else {
    DrawLevels();
  }
}

// Quantized elements fill their type, whose largest is four deviations out.
void Operand::DrawLevels() {
  const auto rounded = [this](double value) {
    return VisitDType(dtype_, [value](auto element) {
      return ToDouble(Convert<decltype(element)>(value));
    });
  };
  const bool fills_type = scaling_ != Scaling::kNone || dtype_ == DType::kI8;
  const double largest = fills_type ? LargestOf(dtype_) : 127;
  const double stored_deviation = fills_type ? largest / 4 : deviation_;
  if (scaling_ != Scaling::kNone) level_unit_ = deviation_ / stored_deviation;
  std::mt19937_64 random(hash_.seed());
  std::normal_distribution<double> normal(0, stored_deviation);
  while (levels_.size() < kLevels) {
    // Some matrix units flush f16 subnormals, so no level is one.
    const double level =
        rounded(std::clamp(std::abs(normal(random)), 0x1p-14, largest));
    // With both signs the mean is exactly 0, and deep sums do not drift.
    levels_.insert(levels_.end(), {level, -level});
  }
}

double Operand::LineFactor(int64_t matrix, int64_t line) const {
  if (scaling_ == Scaling::kNone) return 1;
  const int64_t block = ScaleLayoutOf(scaling_, side_, lines_, k_).block_lines;
  return line_hash_.Factor(matrix * lines_ + line / block);
}

std::vector<float> Operand::Scales(int64_t matrix, int64_t first,
                                   int64_t lines) const {
  const ScaleLayout layout = ScaleLayoutOf(scaling_, side_, lines, k_);
  std::vector<float> scales(layout.size());
  for (int64_t line = 0; line < layout.line_blocks; ++line) {
    const double factor = LineFactor(matrix, first + line * layout.block_lines);
    for (int64_t depth = 0; depth < layout.depth_blocks; ++depth) {
      scales[line * layout.line_stride() + depth * layout.depth_stride()] =
          static_cast<float>(factor * DepthFactor(depth * layout.block_depth));
    }
  }
  return scales;
}

QuantizedWeights Operand::Quantized(int64_t matrix) const {
  std::vector<int64_t> picks(lines_);
  for (int64_t line = 0; line < lines_; ++line) {
    picks[line] = Pick(matrix, line);
  }
  return weights_.value().Gather(picks);
}

template <class T>
void Operand::StoreAs(T* elements) const {
  // The few distinct values are converted once: each level, or each weight.
  std::vector<T> encoded(weights_ ? pool_lines_ * k_ : kLevels);
  ForRanges(std::ssize(encoded), [&](int64_t begin, int64_t end) {
    for (int64_t index = begin; index < end; ++index) {
      encoded[index] =
          Convert<T>(weights_ ? Value(index / k_, index % k_) : levels_[index]);
    }
  });
  const auto element = [&](int64_t pick, int64_t depth) {
    return encoded[weights_ ? pick * k_ + depth : Level(pick, depth)];
  };
  const int64_t rows = lines_are_contiguous_ ? lines_ : k_;
  const int64_t columns = lines_are_contiguous_ ? k_ : lines_;
  ForRanges(matrices_ * rows, [&](int64_t begin, int64_t end) {
    T* to = elements + begin * columns;
    for (int64_t index = begin; index < end; ++index) {
      const int64_t matrix = index / rows, row = index % rows;
      const int64_t row_pick = Pick(matrix, row);
      for (int64_t column = 0; column < columns; ++column) {
        *to++ = lines_are_contiguous_ ? element(row_pick, column)
                                      : element(Pick(matrix, column), row);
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
