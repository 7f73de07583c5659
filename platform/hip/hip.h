// The part of the HIP runtime API that Weft uses: ROCm's own on AMD, and the
// same names over the CUDA runtime on NVIDIA.

#ifndef WEFT_PLATFORM_HIP_HIP_H_
#define WEFT_PLATFORM_HIP_HIP_H_

#if defined(__HIP_PLATFORM_AMD__)
#include <hip/hip_runtime_api.h>  // IWYU pragma: export
#else
#include "weft/platform/hip/hip_on_cuda.h"  // IWYU pragma: export
#endif

#endif  // WEFT_PLATFORM_HIP_HIP_H_
