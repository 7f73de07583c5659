// The functions that a product can apply to its result.

#ifndef WEFT_MATMUL_GLOBAL_ACTIVATION_H_
#define WEFT_MATMUL_GLOBAL_ACTIVATION_H_

#include <cstdint>

namespace weft {

enum class Activation : uint8_t { kNone, kRelu, kGelu, kGeluTanh, kSilu };

}  // namespace weft

#endif  // WEFT_MATMUL_GLOBAL_ACTIVATION_H_
