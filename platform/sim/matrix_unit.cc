#include "weft/platform/sim/matrix_unit.h"

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>
#include <vector>

#include "weft/platform/convert.h"

namespace weft::sim {
namespace {

template <int kFractionBits>
double Truncate(double value) {
  constexpr int kDropped =
      std::numeric_limits<double>::digits - 1 - kFractionBits;
  return BitCast<double>(BitCast<uint64_t>(value) >> kDropped << kDropped);
}

double FlushBelow(double smallest_normal, double value) {
  return std::fabs(value) < smallest_normal ? std::copysign(0.0, value) : value;
}

// Decoding one takes branches that real data makes unpredictable.
const std::vector<float>& F16Values() {
  static const auto kValues = [] {
    std::vector<float> values(1 << 16);
    for (size_t bits = 0; bits < values.size(); ++bits) {
      values[bits] = Convert<float>(F16{static_cast<uint16_t>(bits)});
    }
    return values;
  }();
  return kValues;
}

template <class T>
double Input(T element, Inputs inputs) {
  if constexpr (std::is_same_v<T, float>) {
    // On the bits, so a NaN with only low ones set becomes an infinity.
    if (inputs == Inputs::kTruncatedToTf32) {
      return BitCast<float>(BitCast<uint32_t>(element) >> 13 << 13);
    }
  }
  double value;
  if constexpr (std::is_same_v<T, F16>) {
    value = F16Values()[element.bits];
  } else {
    value = ToDouble(element);
  }
  if (inputs != Inputs::kSubnormalsFlushed) return value;
  return FlushBelow(std::is_same_v<T, F16> ? 0x1p-14 : 0x1p-126, value);
}

// Sums each row of products in doubles, and calls `round` on the total.
template <class Round>
void SumAtOnce(Shape shape, const double* lhs, const double* rhs, double* sums,
               Round round) {
  constexpr int kWidth = 8;
  for (int m = 0; m < shape.m; ++m, lhs += shape.k) {
    for (int n = 0; n < shape.n; n += kWidth, sums += kWidth) {
      std::array<double, kWidth> totals = {};
      const double* row = rhs + n;
      for (int k = 0; k < shape.k; ++k, row += shape.n) {
        for (int i = 0; i < kWidth; ++i) totals[i] += lhs[k] * row[i];
      }
      for (int i = 0; i < kWidth; ++i) sums[i] = round(totals[i] + sums[i]);
    }
  }
}

template <class T>
void SumInOrder(Shape shape, const double* lhs, const double* rhs,
                double* sums) {
  for (int m = 0; m < shape.m; ++m, sums += shape.n) {
    const double* row = rhs;
    for (int k = 0; k < shape.k; ++k, ++lhs, row += shape.n) {
      for (int n = 0; n < shape.n; ++n) {
        sums[n] = std::fma(static_cast<T>(*lhs), static_cast<T>(row[n]),
                           static_cast<T>(sums[n]));
      }
    }
  }
}

}  // namespace

void Widen(DType dtype, Inputs inputs, const void* from, int count, double* to,
           ptrdiff_t stride) {
  VisitDType(dtype, [&](auto element) {
    const auto* bytes = static_cast<const std::byte*>(from);
    for (int i = 0; i < count; ++i, bytes += sizeof(element), to += stride) {
      std::memcpy(&element, bytes, sizeof(element));
      *to = Input(element, inputs);
    }
  });
}

void MultiplyAccumulate(Shape shape, Summation summation, const double* lhs,
                        const double* rhs, double* sums) {
  const auto at_once = [&](auto round) {
    SumAtOnce(shape, lhs, rhs, sums, round);
  };
  switch (summation) {
    case Summation::kTruncated:
      return at_once([](double sum) { return Truncate<23>(sum); });
    case Summation::kShort:
      return at_once([](double sum) { return Truncate<13>(sum); });
    case Summation::kNearest:
      return at_once([](double sum) { return static_cast<float>(sum); });
    case Summation::kFlushed:
      return at_once([](double sum) {
        return FlushBelow(0x1p-126, static_cast<float>(sum));
      });
    case Summation::kWrapped:
      return at_once([](double sum) {
        return static_cast<int32_t>(static_cast<int64_t>(sum));
      });
    case Summation::kFusedF32:
      return SumInOrder<float>(shape, lhs, rhs, sums);
    case Summation::kFusedF64:
      return SumInOrder<double>(shape, lhs, rhs, sums);
  }
}

}  // namespace weft::sim
