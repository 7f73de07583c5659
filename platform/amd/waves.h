// What a tuned loop needs on every AMD architecture: range-checked loads, a
// barrier that waits for nothing else, and a say in who issues first.

#ifndef WEFT_PLATFORM_AMD_WAVES_H_
#define WEFT_PLATFORM_AMD_WAVES_H_

#include <cstdint>

#include "weft/platform/amd/arithmetic.h"
#include "weft/platform/amd/registers.h"
#include "weft/platform/amd/threads.h"
#include "weft/platform/global_range.h"
#include "weft/platform/language.h"

namespace weft::amd {

using BufferDescriptor = Native<uint32_t, 4>;

// Named by their intrinsics, because ROCm 6.0 has no builtins for them.
#define WEFT_BUFFER_LOAD(kWords, type)                                 \
  __attribute__((device)) Native<uint32_t, kWords> BufferLoad##kWords( \
      BufferDescriptor, uint32_t lane_offset, uint32_t scalar_offset,  \
      int cache_policy) __asm("llvm.amdgcn.raw.buffer.load." type)
WEFT_BUFFER_LOAD(2, "v2i32");
WEFT_BUFFER_LOAD(4, "v4i32");
#undef WEFT_BUFFER_LOAD

// kRawFormat is the last word of the descriptor of an untyped, unstrided
// buffer.
template <int kLanes, uint32_t kRawFormat>
struct Waves : Threads<kLanes>, Arithmetic {
  // Loads 8 or 16 bytes from a multiple of 4.
  template <class T>
  static WEFT_DEVICE T LoadRange(GlobalRange range, uint32_t offset_bytes) {
    if constexpr (sizeof(T) == 8) {
      return BitCast<T>(BufferLoad2(Describe(range), offset_bytes, 0, 0));
    } else {
      return BitCast<T>(BufferLoad4(Describe(range), offset_bytes, 0, 0));
    }
  }

  // Meets the block's other warps, each at any Rendezvous or SyncBlock of its
  // own. It orders only the accesses that were waited for before it.
  static WEFT_DEVICE void Rendezvous() {
    KeepMemoryOrder();
    __builtin_amdgcn_s_barrier();
    KeepMemoryOrder();
  }

  // Of the warps that share an issue port, the highest goes first: 0 to 3.
  template <int kPriority>
  static WEFT_DEVICE void SetPriority() {
    __builtin_amdgcn_s_setprio(kPriority);
  }

 protected:
  static WEFT_DEVICE BufferDescriptor Describe(GlobalRange range) {
    const auto address = reinterpret_cast<uint64_t>(range.base);
    return {static_cast<uint32_t>(address),
            static_cast<uint32_t>(address >> 32) & 0xFFFF, range.bytes,
            kRawFormat};
  }
};

}  // namespace weft::amd

#endif  // WEFT_PLATFORM_AMD_WAVES_H_
