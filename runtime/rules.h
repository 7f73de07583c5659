// The hardware's rules for kernels, launches and tensor maps. Each check names
// the one that is broken.

#ifndef WEFT_RUNTIME_RULES_H_
#define WEFT_RUNTIME_RULES_H_

#include <cstdint>

#include "absl/status/status.h"
#include "weft/platform/kernel.h"
#include "weft/platform/tensor_map.h"
#include "weft/runtime/device_info.h"

namespace weft {

inline constexpr int kTensorMapAlignment = 16;  // Of the base and the strides.
inline constexpr int64_t kTensorMapStrideLimit = int64_t{1} << 40;

// ResourceExhausted if the kernel is sound but too large for this device.
absl::Status CheckKernel(const DeviceInfo& device, const Kernel& kernel);

// The most blocks that one launch may have, in whole clusters.
int64_t MaxBlocks(const DeviceInfo& device, const KernelInfo& kernel);

absl::Status CheckGrid(const DeviceInfo& device, const KernelInfo& kernel,
                       int64_t blocks);

absl::Status CheckTensorMap(const TensorMapSpec& spec);

// The option max_multiprocessors: whether it is valid, and then the limit that
// it sets on this device, or 0 for none.
absl::Status CheckMultiprocessors(int most);
inline int MultiprocessorLimit(int multiprocessors, int most) {
  return most < multiprocessors ? most : 0;
}

}  // namespace weft

#endif  // WEFT_RUNTIME_RULES_H_
