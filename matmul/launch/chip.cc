#include "weft/matmul/launch/chip.h"

#include "weft/runtime/device_info.h"

namespace weft::launch {
namespace {

constexpr float kLaunchUs = 2;
constexpr float kDependentLaunchUs = 1;
constexpr float kLatencyUs = 0.45F;
constexpr float kShareOfPeakBandwidth = 0.9F;

// A repack loads by element, and a reduction waits for L2 every four parts.
constexpr float kRepackedElementsPerCycle = 8;
constexpr float kPartWaitCycles = 75;

float Reported(double value, float typical) {
  return value > 0 ? static_cast<float>(value) : typical;
}

}  // namespace

Chip::Chip(const DeviceInfo& device) : multiprocessors(device.multiprocessors) {
  const Rates& typical = RatesOf(device.architecture);
  const float size = static_cast<float>(multiprocessors) /
                     static_cast<float>(typical.architecture->multiprocessors);
  multiply_adds = typical.multiply_adds;
  cycles_per_us = 1e3F * Reported(device.clock_hz / 1e9, typical.clock_ghz);
  const float bytes_per_us =
      1e3F * Reported(device.memory_bytes_per_second / 1e9,
                      size * typical.memory_gigabytes_per_second);
  cycles_per_memory_byte =
      cycles_per_us / (kShareOfPeakBandwidth * bytes_per_us);
  cached_bytes =
      Reported(static_cast<double>(device.l2_bytes),
               size * static_cast<float>(typical.l2_mebibytes << 20)) /
      2;
  launch_cycles = kLaunchUs * cycles_per_us;
  latency_cycles = kLatencyUs * cycles_per_us;
  pass_cycles =
      latency_cycles + cycles_per_us * (device.architecture.has_dependent_launch
                                            ? kDependentLaunchUs
                                            : kLaunchUs);
}

// A copy that fits in L2 saves the product its own trip to memory.
float Chip::RepackCycles(float elements, float bytes, bool along_lines,
                         int usable) const {
  const float per_element = along_lines ? 1 / kRepackedElementsPerCycle
                                        : kSectorBytes / kL2BytesPerCycle;
  const float memory_bytes = bytes <= cached_bytes ? bytes : 2 * bytes;
  return pass_cycles +
         Overlapped(elements * per_element / static_cast<float>(usable),
                    memory_bytes * cycles_per_memory_byte);
}

float Chip::CyclesPerPart(float part_bytes, int usable) const {
  return kPartWaitCycles +
         2 * part_bytes / (kL2BytesPerCycle * static_cast<float>(usable));
}

float Chip::ReduceCycles(float part_bytes, int parts, int usable) const {
  const auto count = static_cast<float>(parts);
  const float spilled_bytes = Max(0.0F, count * part_bytes - cached_bytes);
  return pass_cycles + count * CyclesPerPart(part_bytes, usable) +
         2 * spilled_bytes * cycles_per_memory_byte;
}

}  // namespace weft::launch
