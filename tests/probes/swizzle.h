// The swizzle as the PTX manual draws it, apart from both the simulator's and
// the kernels' versions.

#ifndef WEFT_TESTS_PROBES_SWIZZLE_H_
#define WEFT_TESTS_PROBES_SWIZZLE_H_

#include <string>

namespace weft::probes {

inline constexpr int kSwizzles[] = {0, 32, 64, 128};

// The bytes in a row of a tile with this swizzle.
constexpr int PanelBytes(int swizzle_bytes) {
  return swizzle_bytes == 0 ? 16 : swizzle_bytes;
}

// The number of a 128-byte line flips the low bits of its chunks' numbers.
constexpr int Swizzled(int offset, int swizzle_bytes) {
  const int chunks = PanelBytes(swizzle_bytes) / 16;
  return offset ^ (offset / 128 % chunks * 16);
}

inline std::string SwizzleName(int swizzle_bytes) {
  return swizzle_bytes == 0 ? "unswizzled"
                            : "swizzle" + std::to_string(swizzle_bytes);
}

}  // namespace weft::probes

#endif  // WEFT_TESTS_PROBES_SWIZZLE_H_
