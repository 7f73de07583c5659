// The back end of platform/target.h that simulates an NVIDIA GPU.

#ifndef WEFT_PLATFORM_SIM_NVIDIA_TARGET_H_
#define WEFT_PLATFORM_SIM_NVIDIA_TARGET_H_

#include <type_traits>

#include "weft/platform/architecture.h"
#include "weft/platform/kernel.h"
#include "weft/platform/numeric.h"
#include "weft/platform/sim/nvidia_sm80.h"
#include "weft/platform/sim/nvidia_sm90.h"
#include "weft/platform/sim/threads.h"

namespace weft {
namespace sim {

struct Sm89 : Sm80 {
  static constexpr Architecture kFacts = kSm89;

  template <class T>
  using Mma = std::conditional_t<OcpFp8<T>, Fp8Mma<T>, Sm80::Mma<T>>;
};

struct Sm120 : Sm89 {
  static constexpr Architecture kFacts = kSm120;
};

}  // namespace sim

using Target = sim::WEFT_TARGET;

template <class K>
static Kernel Compile() {
  return sim::CompileFor<Target, K>();
}

}  // namespace weft

#endif  // WEFT_PLATFORM_SIM_NVIDIA_TARGET_H_
