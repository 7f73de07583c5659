// Addresses in a block's shared memory. They are numbers, never pointers, so
// every access goes through an architecture's loads and stores.

#ifndef WEFT_PLATFORM_SHARED_MEMORY_H_
#define WEFT_PLATFORM_SHARED_MEMORY_H_

#include <cstdint>

#include "weft/platform/language.h"

namespace weft {

struct SharedAddress {
  uint32_t bytes = 0;

  WEFT_HOST_DEVICE constexpr SharedAddress operator+(int offset) const {
    return {bytes + offset};
  }
};

// The block's shared memory from its first multiple of kAlignment. The kernel
// must have asked for kAlignment - Architecture::shared_alignment spare bytes.
template <class Arch, int kAlignment>
WEFT_DEVICE SharedAddress AlignedSharedBase() {
  if constexpr (kAlignment <= Arch::kFacts.shared_alignment) {
    return Arch::SharedBase();
  } else {
    return {RoundUp(Arch::SharedBase().bytes, kAlignment)};
  }
}

}  // namespace weft

#endif  // WEFT_PLATFORM_SHARED_MEMORY_H_
