// What a device is, and how much it holds.

#ifndef WEFT_RUNTIME_DEVICE_INFO_H_
#define WEFT_RUNTIME_DEVICE_INFO_H_

#include <cstdint>
#include <limits>
#include <string>

#include "weft/platform/architecture.h"

namespace weft {

struct DeviceInfo {
  std::string name;  // "NVIDIA H100 80GB HBM3", or "sim:sm90".
  bool simulated = false;
  // The one whose kernels this device runs, which may be older than the chip.
  Architecture architecture;

  // The chip's own limits. Those of a simulator are its architecture's.
  int multiprocessors = architecture.multiprocessors;
  int shared_bytes = architecture.shared_bytes;
  int shared_bytes_per_multiprocessor =
      architecture.shared_bytes_per_multiprocessor;
  int64_t max_threads_per_launch = std::numeric_limits<int64_t>::max();

  // Zero where unknown, as on a simulator.
  int64_t l2_bytes = 0;
  double clock_hz = 0;
  double memory_bytes_per_second = 0;
};

}  // namespace weft

#endif  // WEFT_RUNTIME_DEVICE_INFO_H_
