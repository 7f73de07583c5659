// Decodes the descriptor of a wgmma operand in shared memory.

#ifndef WEFT_PLATFORM_SIM_NVIDIA_DESCRIPTOR_H_
#define WEFT_PLATFORM_SIM_NVIDIA_DESCRIPTOR_H_

#include <cstdint>

#include "weft/platform/sim/nvidia_tensor_map.h"

namespace weft::sim {

class Descriptor {
 public:
  static constexpr int kDepthBytes = 32;  // The k of one instruction.

  explicit Descriptor(uint64_t bits)
      : bits_(bits),
        start_(Field(bits, 0)),
        leading_(Field(bits, 16)),
        stride_(Field(bits, 32)),
        width_(bits >> 62 == 0 ? 16 : 256 >> (bits >> 62)) {}

  // Why hardware's reading of it is unknown, or null.
  const char* Flaw(bool transposed) const {
    constexpr uint64_t kFieldBits = 0xC0003FFF3FFF3FFF;
    if ((bits_ & ~kFieldBits) != 0) {
      return "it has a base offset or reserved bits";
    }
    if (width_ == 16) return nullptr;
    if (start_ % (8 * width_) >= width_) {
      return "it starts outside the first row of a swizzle pattern";
    }
    if (!transposed && start_ % width_ + kDepthBytes > width_) {
      return "its k runs past the end of a swizzled row";
    }
    return nullptr;
  }

  // The address of element (mn, k), with k contiguous.
  uint32_t KMajor(uint32_t mn, uint32_t k, uint32_t element_bytes) const {
    const uint32_t x = k * element_bytes;
    const uint32_t along_k = width_ == 16 ? x / 16 * leading_ + x % 16 : x;
    return At(mn / 8 * stride_ + mn % 8 * width_ + along_k);
  }
  // The same with m or n contiguous. Swizzling makes the offsets trade roles.
  uint32_t MnMajor(uint32_t mn, uint32_t k, uint32_t element_bytes) const {
    const uint32_t y = mn * element_bytes;
    const uint32_t panel_step = width_ == 16 ? stride_ : leading_;
    const uint32_t k_step = width_ == 16 ? leading_ : stride_;
    return At(y / width_ * panel_step + y % width_ + k / 8 * k_step +
              k % 8 * width_);
  }

 private:
  static uint32_t Field(uint64_t bits, int shift) {
    return (bits >> shift & 0x3FFF) * 16;
  }
  uint32_t At(uint32_t offset) const {
    return Swizzle(start_ + offset, static_cast<int>(width_));
  }

  uint64_t bits_;
  uint32_t start_;
  uint32_t leading_;
  uint32_t stride_;
  uint32_t width_;
};

}  // namespace weft::sim

#endif  // WEFT_PLATFORM_SIM_NVIDIA_DESCRIPTOR_H_
