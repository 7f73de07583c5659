// Cuts 16 bytes out of two neighbouring vectors, in registers.

#ifndef WEFT_MATMUL_GLOBAL_SHIFT_H_
#define WEFT_MATMUL_GLOBAL_SHIFT_H_

#include <cstdint>

#include "weft/platform/language.h"

namespace weft {

using Words = Vector<uint32_t, 4>;

// For Arch::Permute: the four bytes that start two bytes in.
inline constexpr uint32_t kTwoBytesOn = 0x05040302;

// The piece that starts `bytes` into the pair: an even number below 16.
template <class Arch>
WEFT_DEVICE Words ShiftedBy(const Array<Words, 2>& pair, uint32_t bytes) {
  auto words = BitCast<Array<uint32_t, 8>>(pair);
  WEFT_UNROLL
  for (int i = 0; i < 6; ++i) {
    words[i] = (bytes & 8) != 0 ? words[i + 2] : words[i];
  }
  WEFT_UNROLL
  for (int i = 0; i < 5; ++i) {
    words[i] = (bytes & 4) != 0 ? words[i + 1] : words[i];
  }
  const uint32_t selector = (bytes & 2) != 0 ? kTwoBytesOn : 0x03020100;
  Words piece;
  WEFT_UNROLL
  for (int i = 0; i < 4; ++i) {
    piece[i] = Arch::Permute(words[i], words[i + 1], selector);
  }
  return piece;
}

}  // namespace weft

#endif  // WEFT_MATMUL_GLOBAL_SHIFT_H_
