// The Instinct parts: warps of 64, MFMA, direct-to-LDS loads and counted waits.

#ifndef WEFT_PLATFORM_AMD_CDNA_H_
#define WEFT_PLATFORM_AMD_CDNA_H_

#include <cstdint>

#include "weft/platform/amd/fragments.h"
#include "weft/platform/amd/matrix.h"
#include "weft/platform/amd/registers.h"
#include "weft/platform/amd/waves.h"
#include "weft/platform/architecture.h"
#include "weft/platform/global_range.h"
#include "weft/platform/language.h"
#include "weft/platform/shared_memory.h"

namespace weft::amd {

__attribute__((device)) void BufferLoadToLds(
    BufferDescriptor, WEFT_AMD_SHARED uint32_t* to, int lane_bytes,
    uint32_t lane_offset, uint32_t scalar_offset, int immediate_offset,
    int cache_policy) __asm("llvm.amdgcn.raw.buffer.load.lds");

template <const Architecture& kArchitecture>
struct Cdna : Waves<64, 0x00020000> {
  static constexpr Architecture kFacts = kArchitecture;

  template <class T>
  using Mma =
      WarpMatrix<T, MfmaFragments<T, DepthOf<T>(kFacts.warp_matrix)>, Mfma>;

  // The whole warp starts copying kBytes a lane, from a multiple of 4. Lane i's
  // land at `to` + i * kBytes, so every lane must give the same `to`.
  template <int kBytes>
  static WEFT_DEVICE void CopyInLaneOrder(SharedAddress to, GlobalRange range,
                                          uint32_t offset_bytes) {
    static_assert(kBytes == 4 || kBytes == kFacts.async_copy_bytes);
    BufferLoadToLds(Describe(range), Shared<uint32_t>(to), kBytes, offset_bytes,
                    0, 0, 0);
  }

  // Waits for all but the newest kPending of this warp's copies. Other global
  // accesses share the counter, which can only make the wait longer.
  template <int kPending>
  static WEFT_DEVICE void WaitGlobal() {
    static_assert(kPending >= 0 && kPending < 64, "vmcnt has six bits");
    Wait<kPending, 15>();
  }
  // Waits for this warp's loads and stores of shared memory.
  static WEFT_DEVICE void WaitShared() { Wait<63, 0>(); }

 private:
  // Bits 0-3 and 14-15 hold vmcnt, 4-6 expcnt and 8-11 lgkmcnt.
  template <int kVmcnt, int kLgkmcnt>
  static WEFT_DEVICE void Wait() {
    KeepMemoryOrder();
    __builtin_amdgcn_s_waitcnt(kVmcnt % 16 | kVmcnt / 16 << 14 | 7 << 4 |
                               kLgkmcnt << 8);
    KeepMemoryOrder();
  }
};

struct Gfx90a : Cdna<kGfx90a> {};
struct Gfx942 : Cdna<kGfx942> {};

struct Gfx950 : Cdna<kGfx950> {
  // The whole warp loads four 4 x 16 matrices of 16-bit items, one for each 16
  // lanes. Of those, lane 4r + q gives the address of items 4q to 4q + 3 of row
  // r, a multiple of 8, and lane c receives column c.
  template <class T>
  static WEFT_DEVICE Vector<T, 4> LoadTransposed(SharedAddress from) {
    static_assert(sizeof(T) == 2);
    using Items = Native<int16_t, 8 / sizeof(T)>;
    return BitCast<Vector<T, 4>>(ReadTransposed(Shared<Items>(from)));
  }

 private:
  // clang drains every pending copy before a shared load that has no alias
  // information, and __restrict__ gives this one some. As a template, it hides
  // the builtin from compilers older than gfx950.
  template <class Items>
  static WEFT_DEVICE Items
  ReadTransposed(WEFT_AMD_SHARED Items* __restrict__ from) {
    return __builtin_amdgcn_ds_read_tr16_b64_v4i16(from);
  }
};

}  // namespace weft::amd

#endif  // WEFT_PLATFORM_AMD_CDNA_H_
