// A simulated tensor map, and the swizzle that it shares with wgmma.

#ifndef WEFT_PLATFORM_SIM_NVIDIA_TENSOR_MAP_H_
#define WEFT_PLATFORM_SIM_NVIDIA_TENSOR_MAP_H_

#include <array>
#include <cstdint>

#include "weft/platform/language.h"
#include "weft/platform/tensor_map.h"

namespace weft::sim {

// What a TensorMap's bytes mean on the simulator.
struct alignas(TensorMap) EncodedMap {
  static constexpr uint64_t kMagic = 0x70616D2074666577;

  uint64_t magic = kMagic;
  uintptr_t base = 0;
  std::array<int64_t, kMaxTensorMapRank> extents = {};
  std::array<int64_t, kMaxTensorMapRank> stride_bytes = {};
  std::array<int16_t, kMaxTensorMapRank> box = {};
  int16_t element_bytes = 0;
  int16_t rank = 0;
  int16_t swizzle_bytes = 0;
  bool fill_with_nan = false;
};

// `spec` has passed the rules for tensor maps.
inline TensorMap Encode(const TensorMapSpec& spec) {
  EncodedMap map = {.base = reinterpret_cast<uintptr_t>(spec.base),
                    .element_bytes = static_cast<int16_t>(spec.element_bytes),
                    .rank = static_cast<int16_t>(spec.rank),
                    .swizzle_bytes = static_cast<int16_t>(spec.swizzle_bytes),
                    .fill_with_nan = spec.fill_with_nan};
  for (int axis = 0; axis < spec.rank; ++axis) {
    map.extents[axis] = spec.extents[axis];
    map.stride_bytes[axis] = spec.stride_bytes[axis];
    map.box[axis] = static_cast<int16_t>(spec.box[axis]);
  }
  return BitCast<TensorMap>(map);
}

// Acts on the final shared address. A width of 0 or 16 changes nothing.
inline uint32_t Swizzle(uint32_t address, int width_bytes) {
  const uint32_t chunks = width_bytes == 0 ? 1 : width_bytes / 16;
  return address ^ (address >> 7 & (chunks - 1)) << 4;
}

}  // namespace weft::sim

#endif  // WEFT_PLATFORM_SIM_NVIDIA_TENSOR_MAP_H_
