// What a code is worth, and how kernels round it.

#ifndef WEFT_MATMUL_WEIGHTS_ARITHMETIC_H_
#define WEFT_MATMUL_WEIGHTS_ARITHMETIC_H_

#include <cstdint>

#include "weft/matmul/tile/slab_layout.h"
#include "weft/platform/convert.h"
#include "weft/platform/numeric.h"

namespace weft::weights {

inline constexpr int kMxfp4Group = 32;

constexpr bool IsActivationType(DType dtype) {
  return dtype == DType::kF16 || dtype == DType::kBf16;
}

constexpr int LargestCode(WeightFormat format) {
  return (1 << SlabLayout{format}.CodeBits()) - 1;
}

// A weight before its scale.
inline double Unscaled(WeightFormat format, int code, int zero_point) {
  if (format != WeightFormat::kMxfp4) return code - zero_point;
  static constexpr double kE2m1[] = {0, 0.5, 1, 1.5, 2, 3, 4, 6};
  return code < 8 ? kE2m1[code] : -kE2m1[code - 8];
}

inline uint16_t BitsIn(DType activations, double value) {
  return activations == DType::kF16 ? Convert<F16>(value).bits
                                    : Convert<Bf16>(value).bits;
}

inline double RoundedTo(DType activations, double value) {
  const uint16_t bits = BitsIn(activations, value);
  return activations == DType::kF16 ? ToDouble(F16{bits})
                                    : ToDouble(Bf16{bits});
}

}  // namespace weft::weights

#endif  // WEFT_MATMUL_WEIGHTS_ARITHMETIC_H_
