// The nvcc back end of platform/target.h.

#ifndef WEFT_PLATFORM_NVIDIA_TARGET_H_
#define WEFT_PLATFORM_NVIDIA_TARGET_H_

#include <type_traits>

#include "weft/platform/architecture.h"
#include "weft/platform/kernel.h"
#include "weft/platform/numeric.h"
#include "weft/platform/nvidia/sm80.h"
#include "weft/platform/nvidia/sm90.h"

namespace weft {
namespace nvidia {

struct Sm89 : Sm80 {
  static constexpr Architecture kFacts = kSm89;

  template <class T>
  using Mma = std::conditional_t<OcpFp8<T>, Fp8Mma<T>, Sm80::Mma<T>>;
};

struct Sm120 : Sm89 {
  static constexpr Architecture kFacts = kSm120;
};

// ptxas drops setmaxnreg unless both launch bounds are given, and tensor maps
// must be read where the launch put them.
template <class K, int kThreads, int kResidentBlocks, uint32_t kFingerprint>
static __global__ void __launch_bounds__(kThreads, kResidentBlocks)
    Entry(const __grid_constant__ typename K::Params params) {
  K::Run(params);
}

}  // namespace nvidia

using Target = nvidia::WEFT_TARGET;

template <class K>
static Kernel Compile() {
  return {.info = K::kInfo,
          .architecture = Target::kFacts.name,
          .params_bytes = sizeof(typename K::Params),
          .gpu_entry = reinterpret_cast<const void*>(
              &nvidia::Entry<K, K::kInfo.threads, K::kInfo.resident_blocks,
                             K::kInfo.name.Fingerprint()>)};
}

}  // namespace weft

#endif  // WEFT_PLATFORM_NVIDIA_TARGET_H_
