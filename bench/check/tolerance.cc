#include "weft/bench/check/tolerance.h"

#include <cmath>
#include <numbers>

namespace weft::bench {
namespace {

// Half a unit in the last place, at most, as a share of the value.
double Roundoff(DType dtype) {
  if (dtype == DType::kBf16) return 0x1p-8;
  if (dtype == DType::kF16) return 0x1p-11;
  return dtype == DType::kF64 ? 0x1p-53 : 0x1p-24;
}

double Activated(Activation activation, double x) {
  if (activation == Activation::kSilu) return x / (1 + std::exp(-x));
  if (activation == Activation::kGelu) {
    return x / 2 * std::erfc(-x / std::numbers::sqrt2);
  }
  const double inner = x + 0.044715 * x * x * x;
  return x / 2 * (1 + std::tanh(std::sqrt(2 / std::numbers::pi) * inner));
}

}  // namespace

// The worst-case bound grows with k^2, and from k = 8192 would hide a dropped
// step. This one uses that terms are independent, which makes partial sums a
// random walk. Each allowance is over six standard deviations.
Tolerance::Tolerance(const Product& product) : activation_(product.activation) {
  const DType out = OutputType(product);
  if (out == DType::kI32) {
    least_rounding_ = 0.5;
    return;
  }
  roundoff_ = Roundoff(out);
  if (out == DType::kF16) least_rounding_ = 0x1p-25;
  const auto k = static_cast<double>(product.k);
  const double unit = Roundoff(out == DType::kF64 ? DType::kF64 : DType::kF32);
  // Roundings to nearest have random signs, and add up to this.
  const double rounding = unit * (16 * k + 64);
  // A matrix unit truncates as often as every 8 terms, losing `unit` of the
  // partial sum on average. The mean partial sum is within 2 sqrt(k) of half
  // the result.
  const double truncated_share = unit * k / 8;
  per_sum_ = truncated_share / 2;
  per_deviation_ = rounding + 2 * truncated_share * std::sqrt(k);
  // FP8 units truncate to about 13 fraction bits within each 128 terms.
  if (IsFp8(product.dtype)) per_magnitude_ = 0x1p-11;
}

Estimate Tolerance::OfSum(double sum, double magnitudes,
                          double deviation) const {
  return {sum, per_sum_ * std::abs(sum) + per_magnitude_ * magnitudes +
                   per_deviation_ * deviation};
}

Estimate Tolerance::Gated(Estimate gate, Estimate other) const {
  constexpr double kSteepestSlope = 1.13;  // GELU's; SiLU's is 1.10.
  constexpr double kF32Evaluation = 0x1p-20;
  const double activated = Activated(activation_, gate.value);
  const double slack =
      kSteepestSlope * gate.slack + kF32Evaluation * std::abs(gate.value);
  return {activated * other.value,
          slack * (std::abs(other.value) + other.slack) +
              std::abs(activated) * other.slack};
}

Estimate Tolerance::Rounded(Estimate estimate) const {
  const double most = std::abs(estimate.value) + estimate.slack;
  return {estimate.value, estimate.slack + roundoff_ * most + least_rounding_};
}

}  // namespace weft::bench
