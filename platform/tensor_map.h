// A tiled tensor map: a tensor in global memory and the box that one
// instruction copies between it and shared memory.

#ifndef WEFT_PLATFORM_TENSOR_MAP_H_
#define WEFT_PLATFORM_TENSOR_MAP_H_

#include <cstdint>

#include "weft/platform/language.h"

namespace weft {

inline constexpr int kMaxTensorMapRank = 5;

// What a map is made from. Axis 0 is innermost and dense.
struct TensorMapSpec {
  const void* base = nullptr;
  int element_bytes = 0;  // Bits are copied unchanged: 1, 2, 4 or 8.
  int rank = 0;
  Array<int64_t, kMaxTensorMapRank> extents = {};
  Array<int64_t, kMaxTensorMapRank> stride_bytes = {};  // [0] is not used.
  Array<int, kMaxTensorMapRank> box = {};
  int swizzle_bytes = 0;       // 0, 32, 64 or 128.
  int l2_promotion_bytes = 0;  // 0, 64, 128 or 256.
  bool fill_with_nan = false;  // Otherwise loads past an edge give zero.
};

// A map as its device encodes it. A kernel must receive it among its
// parameters and pass it by reference: a copy is not usable.
struct alignas(64) TensorMap {
  uint64_t opaque[16];
};

}  // namespace weft

#endif  // WEFT_PLATFORM_TENSOR_MAP_H_
