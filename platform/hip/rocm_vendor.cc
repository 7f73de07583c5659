// vendor.h on AMD, in calls that HIP 5.2 and ROCm 6 and 7 all have.

#include <cstdint>
#include <limits>
#include <string>

#include "weft/platform/hip/vendor.h"

namespace weft::vendor {

hipError_t DescribeChip(int ordinal, Chip* chip) {
  // The architecture has no attribute of its own. The headers pair this struct
  // with the version of the function that fills it.
  hipDeviceProp_t properties;
  const hipError_t error = hipGetDeviceProperties(&properties, ordinal);
  if (error != hipSuccess) return error;
  const std::string target = properties.gcnArchName;  // "gfx942:sramecc+"
  *chip = {
      .name = properties.name,
      .architecture = target.substr(0, target.find(':')),
      .shared_bytes = static_cast<int>(properties.sharedMemPerBlock),
      .max_threads_per_launch = std::numeric_limits<uint32_t>::max(),
  };
  return hipSuccess;
}

hipError_t OpenContext(int ordinal, Context* context) {
  *context = ordinal;
  return hipSuccess;
}

hipError_t GetCurrentContext(Context* context) {
  int ordinal = 0;
  const hipError_t error = hipGetDevice(&ordinal);
  *context = ordinal;
  return error;
}

hipError_t SetCurrentContext(Context context) {
  return hipSetDevice(static_cast<int>(context));
}

hipError_t LoadKernel(const Kernel& kernel, int multiprocessors,
                      int* resident_blocks) {
  // Asking for a kernel's attributes is what loads it.
  hipFuncAttributes attributes;
  hipError_t error = hipFuncGetAttributes(&attributes, kernel.gpu_entry);
  int count = 0;
  if (error == hipSuccess &&
      kernel.info.threads <= attributes.maxThreadsPerBlock) {
    error = hipOccupancyMaxActiveBlocksPerMultiprocessor(
        &count, kernel.gpu_entry, kernel.info.threads,
        kernel.info.shared_bytes);
    // The count is an estimate. The compiler kept to the launch bounds, so one
    // block always fits.
    count = Max(count, 1);
  }
  *resident_blocks = count * multiprocessors;
  return error;
}

hipError_t LaunchKernel(const Kernel& kernel, const void* params,
                        uint32_t blocks, hipStream_t stream, bool dependent) {
  if (dependent) return hipErrorNotSupported;
  void* arguments[] = {const_cast<void*>(params)};
  return hipLaunchKernel(kernel.gpu_entry, dim3(blocks),
                         dim3(kernel.info.threads), arguments,
                         kernel.info.shared_bytes, stream);
}

hipError_t EncodeTensorMap(const TensorMapSpec& /*spec*/, TensorMap* /*map*/) {
  return hipErrorNotSupported;
}

}  // namespace weft::vendor
