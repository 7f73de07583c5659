// The back end that a kernel source is being compiled for. Only the `src` of a
// weft_kernel includes this; everything else takes `Arch` as a parameter.
//
// Each back end supplies `Target`, its architecture type, and `Compile<K>()`,
// which gives a kernel type its entry point.

#ifndef WEFT_PLATFORM_TARGET_H_
#define WEFT_PLATFORM_TARGET_H_

#include "weft/platform/kernel.h"
#include "weft/platform/registry.h"

#if defined(__CUDACC__)
#include "weft/platform/nvidia/target.h"
#elif defined(__HIP__)
#include "weft/platform/amd/target.h"
#elif defined(WEFT_SIMULATE_NVIDIA)
#include "weft/platform/sim/nvidia_target.h"
#elif defined(WEFT_SIMULATE_AMD)
#include "weft/platform/sim/amd_target.h"
#else
#error "weft/platform/target.h belongs in the src of a weft_kernel"
#endif

namespace weft {

// A namespace-scope `const Export<Scale<Target>> scale;` compiles that kernel
// and lets devices find it by name.
template <class K>
struct Export {
  Registered<Kernel> kernel{Compile<K>()};
};

}  // namespace weft

#endif  // WEFT_PLATFORM_TARGET_H_
