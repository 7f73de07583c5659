// The Radeon parts: warps of 32 and WMMA. They have no direct-to-LDS loads.

#ifndef WEFT_PLATFORM_AMD_RDNA_H_
#define WEFT_PLATFORM_AMD_RDNA_H_

#include <type_traits>

#include "weft/platform/amd/fragments.h"
#include "weft/platform/amd/matrix.h"
#include "weft/platform/amd/waves.h"
#include "weft/platform/architecture.h"
#include "weft/platform/language.h"
#include "weft/platform/numeric.h"

namespace weft::amd {

using RdnaWaves = Waves<32, 0x31004000>;

struct Gfx1100 : RdnaWaves {
  static constexpr Architecture kFacts = kGfx1100;

  template <class T>
  using Mma = WarpMatrix<T, Rdna3Fragments<T>, Rdna3Wmma>;

  // Waits for this warp's loads and stores of shared memory.
  static WEFT_DEVICE void WaitShared() {
    asm volatile("s_waitcnt lgkmcnt(0)" ::: "memory");
  }
};

struct Gfx1201 : RdnaWaves {
  static constexpr Architecture kFacts = kGfx1201;

  template <class T>
  using Mma =
      WarpMatrix<T, Rdna4Fragments<T>,
                 std::conditional_t<OcpFp8<T>, Rdna4Fp8Wmma, Rdna4Wmma>>;

  static WEFT_DEVICE void WaitShared() {
    asm volatile("s_wait_dscnt 0" ::: "memory");
  }
};

}  // namespace weft::amd

#endif  // WEFT_PLATFORM_AMD_RDNA_H_
