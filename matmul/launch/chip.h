// A device as the cost model sees it, with time in cycles of its clock, and
// what the two passes through the workspace cost on it.

#ifndef WEFT_MATMUL_LAUNCH_CHIP_H_
#define WEFT_MATMUL_LAUNCH_CHIP_H_

#include "weft/platform/rates.h"
#include "weft/runtime/device_info.h"

namespace weft::launch {

// What L2 gives one multiprocessor while all the others are asking too.
inline constexpr float kL2BytesPerCycle = 47;
inline constexpr int kSectorBytes = 32;  // The least that memory delivers.

// The time of two things that run together and get a little in each other's
// way.
inline constexpr float kInterference = 0.1F;
inline float Overlapped(float a, float b) {
  return Max(a, b) + kInterference * Min(a, b);
}

// Memory comes in bursts, so it overlaps less well with a multiprocessor's
// work.
inline float BesideMemory(float work, float memory) {
  return Overlapped(work, memory) + kInterference * Min(work, memory);
}

struct Chip {
  explicit Chip(const DeviceInfo& device);

  // Each includes its launch, and has `usable` multiprocessors. Without
  // `along_lines`, every element is read from a sector of its own.
  float RepackCycles(float elements, float bytes, bool along_lines,
                     int usable) const;
  float ReduceCycles(float part_bytes, int parts, int usable) const;
  // What each further part adds to that.
  float CyclesPerPart(float part_bytes, int usable) const;

  MultiplyAddRates multiply_adds;
  int multiprocessors;
  float cycles_per_us;
  float cycles_per_memory_byte;
  float cached_bytes;  // What stays in L2 from one use to the next.
  float launch_cycles;
  float pass_cycles;     // From one kernel's end to the next one's first bytes.
  float latency_cycles;  // Of a load from memory.
};

}  // namespace weft::launch

#endif  // WEFT_MATMUL_LAUNCH_CHIP_H_
