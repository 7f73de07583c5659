// Stacked weights reach a kernel with their two halves interleaved.

#ifndef WEFT_MATMUL_GLOBAL_PAIRING_H_
#define WEFT_MATMUL_GLOBAL_PAIRING_H_

#include "weft/platform/language.h"

namespace weft {

// Where the row or column that a kernel calls `index` really is. A `half` of 0
// means that nothing is stacked.
template <class Index>
WEFT_HOST_DEVICE constexpr Index Unpaired(Index index, int half) {
  return half == 0 ? index : (index >> 1) + (index & 1) * half;
}

}  // namespace weft

#endif  // WEFT_MATMUL_GLOBAL_PAIRING_H_
