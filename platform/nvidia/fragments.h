// Which lane holds which element of an mma.sync or wgmma operand. These are
// facts, not instructions, so simulated kernels use them too.

#ifndef WEFT_PLATFORM_NVIDIA_FRAGMENTS_H_
#define WEFT_PLATFORM_NVIDIA_FRAGMENTS_H_

#include <cstdint>
#include <type_traits>

#include "weft/platform/architecture.h"
#include "weft/platform/language.h"
#include "weft/platform/numeric.h"

namespace weft::nvidia {

// An m x 8 x k product of T. Both operands are indexed (m or n, k).
template <class T, int kRows, int kDepth>
struct MmaFragments {
  static constexpr Shape kShape = {kRows, 8, kDepth};

  // Consecutive elements of a lane that are neighbours along k, and along n.
  static constexpr int kOperandRun = sizeof(T) < 4 ? 4 / sizeof(T) : 1;
  static constexpr int kSumRun = 2;

  using Lhs = Array<T, kRows * kDepth / 32>;
  using Rhs = Array<T, 8 * kDepth / 32>;
  using Sums = Array<SumOf<T>, kRows * 8 / 32>;

  static WEFT_HOST_DEVICE constexpr Coord LhsCoord(int lane, int i) {
    const int run = i / kOperandRun;
    return {lane / 4 + 8 * (run % 2),
            (lane % 4 + 4 * (run / 2)) * kOperandRun + i % kOperandRun};
  }
  static WEFT_HOST_DEVICE constexpr Coord RhsCoord(int lane, int i) {
    const int run = i / kOperandRun;
    return {lane / 4, (lane % 4 + 4 * run) * kOperandRun + i % kOperandRun};
  }
  static WEFT_HOST_DEVICE constexpr Coord SumCoord(int lane, int i) {
    return {lane / 4 + 8 * (i / 2), 2 * (lane % 4) + i % 2};
  }
};

// The wide form of each type covers 32 bytes of k; f64 covers eight elements.
template <class T>
using WideMmaFragments =
    MmaFragments<T, 16, sizeof(T) == 8 ? 8 : 32 / static_cast<int>(sizeof(T))>;

// A 64 x kColumns x (32 bytes) product of T, by the 128 threads of a warpgroup.
template <class T, int kColumns>
struct WgmmaFragments {
  static constexpr Shape kShape = {64, kColumns, 32 / sizeof(T)};
  static constexpr int kSums = kColumns / 2;
  static constexpr int kSumRun = 2;

  // For an lhs held in registers.
  static WEFT_HOST_DEVICE constexpr Coord LhsCoord(int thread, int i) {
    return WideMmaFragments<T>::LhsCoord(thread % 32, i) +
           Coord{thread / 32 * 16, 0};
  }
  static WEFT_HOST_DEVICE constexpr Coord SumCoord(int thread, int i) {
    return WideMmaFragments<T>::SumCoord(thread % 32, i % 4) +
           Coord{thread / 32 * 16, i / 4 * 8};
  }

  // The descriptor of an operand in shared memory, less its start address.
  // Groups of eight slices lie `group_bytes` apart; where m or n is the
  // contiguous axis, its swizzle-wide panels lie `panel_bytes` apart.
  // Without a swizzle, panels are 16 bytes wide along either axis, and the two
  // distances trade places where m or n is contiguous.
  static WEFT_HOST_DEVICE constexpr uint64_t Descriptor(int swizzle_bytes,
                                                        int group_bytes,
                                                        int panel_bytes) {
    const uint64_t mode = swizzle_bytes == 128  ? 1
                          : swizzle_bytes == 64 ? 2
                          : swizzle_bytes == 32 ? 3
                                                : 0;
    return mode << 62 | static_cast<uint64_t>(group_bytes / 16) << 32 |
           static_cast<uint64_t>(panel_bytes / 16) << 16;
  }
  // What a start address adds to that. Offsets of whole 16 bytes add likewise.
  static WEFT_HOST_DEVICE constexpr uint32_t DescriptorStart(uint32_t address) {
    return (address & 0x3FFFF) / 16;
  }
};

// Compiles only for a wgmma that exists. `Lhs` is an integer for a descriptor.
template <class T, int kColumns, class Lhs, bool kLhsTransposed,
          bool kRhsTransposed>
WEFT_HOST_DEVICE constexpr void CheckWgmmaForm() {
  static_assert(sizeof(T) == 2 || OcpFp8<T> || std::is_same_v<T, int8_t>,
                "wgmma is not wrapped for this type");
  static_assert(kColumns % 8 == 0 && kColumns >= 8 && kColumns <= 256,
                "wgmma is 8 to 256 wide, in steps of 8");
  static_assert(!std::is_integral_v<T> || kColumns <= 32 || kColumns % 16 == 0,
                "past 32, an integer wgmma widens in steps of 16");
  static_assert(sizeof(T) == 2 || !(kLhsTransposed || kRhsTransposed),
                "wgmma transposes only 16-bit operands");
  static_assert(sizeof(T) == 2 || std::is_integral_v<Lhs>,
                "wgmma is not wrapped for an 8-bit lhs in registers");
  static_assert(!kLhsTransposed || std::is_integral_v<Lhs>,
                "wgmma cannot transpose an lhs in registers");
}

}  // namespace weft::nvidia

#endif  // WEFT_PLATFORM_NVIDIA_FRAGMENTS_H_
