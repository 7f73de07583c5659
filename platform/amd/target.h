// The HIP back end of platform/target.h.

#ifndef WEFT_PLATFORM_AMD_TARGET_H_
#define WEFT_PLATFORM_AMD_TARGET_H_

// clang's host stub for a kernel calls hipLaunchKernel.
#include <hip/hip_runtime_api.h>

#include "weft/platform/amd/cdna.h"
#include "weft/platform/amd/rdna.h"
#include "weft/platform/kernel.h"

namespace weft {
namespace amd {

// Reads the parameters where the launch put them. Naming the argument would
// copy it, and a copy that is indexed at run time lives in scratch memory.
template <class K, int kThreads, int kWarpsPerSimd, uint32_t kFingerprint>
static __attribute__((global, amdgpu_flat_work_group_size(kThreads, kThreads),
                      amdgpu_waves_per_eu(kWarpsPerSimd))) void
Entry(const typename K::Params /*params*/) {
  K::Run(*(const typename K::Params*)__builtin_amdgcn_kernarg_segment_ptr());
}

inline constexpr int kSimdsPerMultiprocessor = 4;

}  // namespace amd

// The build names the architecture, so that clang's host and device passes
// agree on every kernel's name.
using Target = amd::WEFT_TARGET;

template <class K>
static Kernel Compile() {
  constexpr int kWarpsPerSimd = CeilDiv(
      CeilDiv(K::kInfo.threads, Target::kWarpSize) * K::kInfo.resident_blocks,
      amd::kSimdsPerMultiprocessor);
  return {.info = K::kInfo,
          .architecture = Target::kFacts.name,
          .params_bytes = sizeof(typename K::Params),
          .gpu_entry = reinterpret_cast<const void*>(
              &amd::Entry<K, K::kInfo.threads, kWarpsPerSimd,
                          K::kInfo.name.Fingerprint()>)};
}

}  // namespace weft

#endif  // WEFT_PLATFORM_AMD_TARGET_H_
