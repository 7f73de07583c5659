// What the runtime needs and HIP cannot say for both vendors. cuda_vendor.cc
// and rocm_vendor.cc each define all of it.

#ifndef WEFT_PLATFORM_HIP_VENDOR_H_
#define WEFT_PLATFORM_HIP_VENDOR_H_

#include <cstdint>
#include <limits>
#include <string>

#include "weft/platform/hip/hip.h"
#include "weft/platform/kernel.h"
#include "weft/platform/tensor_map.h"

namespace weft::vendor {

// A zero means that the vendor's library has no figure to rely on.
struct Chip {
  std::string name;
  std::string architecture;        // "sm86" or "gfx942".
  std::string older_architecture;  // One whose kernels also run here, if any.
  int shared_bytes = 0;
  int shared_bytes_per_multiprocessor = 0;
  int64_t max_threads_per_launch = std::numeric_limits<int64_t>::max();
  double memory_bytes_per_second = 0;
};

hipError_t DescribeChip(int ordinal, Chip* chip);

// What decides the GPU that a thread's calls go to. A CUDA thread may have
// none, which hipSetDevice cannot restore: it would take memory on GPU 0.
using Context = intptr_t;

// The context stays open until the process ends.
hipError_t OpenContext(int ordinal, Context* context);
hipError_t GetCurrentContext(Context* context);
hipError_t SetCurrentContext(Context context);

// Loads the kernel's code on the current GPU, lets it have its shared memory,
// and counts the blocks that the chip holds at once.
hipError_t LoadKernel(const Kernel& kernel, int multiprocessors,
                      int* resident_blocks);

hipError_t LaunchKernel(const Kernel& kernel, const void* params,
                        uint32_t blocks, hipStream_t stream, bool dependent);

// `spec` must keep the rules of tensor maps.
hipError_t EncodeTensorMap(const TensorMapSpec& spec, TensorMap* map);

}  // namespace weft::vendor

#endif  // WEFT_PLATFORM_HIP_VENDOR_H_
