// How far a correct kernel may be from the result in f64.

#ifndef WEFT_BENCH_CHECK_TOLERANCE_H_
#define WEFT_BENCH_CHECK_TOLERANCE_H_

#include "weft/bench/input/product.h"

namespace weft::bench {

// A value in f64, and how much a kernel's may differ.
struct Estimate {
  double value = 0;
  double slack = 0;
};

class Tolerance {
 public:
  explicit Tolerance(const Product& product);

  // `magnitudes` is the sum of the terms' absolute values, which counts only
  // for FP8, and `deviation` bounds a term's standard deviation.
  Estimate OfSum(double sum, double magnitudes, double deviation) const;
  // activation(gate) * other.
  Estimate Gated(Estimate gate, Estimate other) const;
  // In the output's type.
  Estimate Rounded(Estimate estimate) const;

 private:
  Activation activation_;
  double per_sum_ = 0;
  double per_magnitude_ = 0;
  double per_deviation_ = 0;
  double roundoff_ = 0;
  double least_rounding_ = 0;
};

}  // namespace weft::bench

#endif  // WEFT_BENCH_CHECK_TOLERANCE_H_
