// The function that a product's epilogue ends with. Kernels include this.

#ifndef WEFT_MATMUL_ACTIVATION_H_
#define WEFT_MATMUL_ACTIVATION_H_

#include <cstdint>

namespace weft {

enum class Activation : uint8_t {
  kNone,
  kRelu,      // max(x, 0), and NaN for NaN.
  kGelu,      // x / 2 * (1 + erf(x / sqrt(2)))
  kGeluTanh,  // x / 2 * (1 + tanh(sqrt(2 / pi) * (x + 0.044715 * x^3)))
  kSilu,      // x / (1 + exp(-x))
};

}  // namespace weft

#endif  // WEFT_MATMUL_ACTIVATION_H_
