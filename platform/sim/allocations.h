// A simulated device's global memory: host memory, and which bytes of it
// kernels may touch.

#ifndef WEFT_PLATFORM_SIM_ALLOCATIONS_H_
#define WEFT_PLATFORM_SIM_ALLOCATIONS_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>

#include "absl/functional/function_ref.h"
#include "weft/platform/sim/report.h"

namespace weft::sim {

class Allocations {
 public:
  // Up to this size fresh memory is filled with 0xFF, a NaN in every float type
  // but the fnuz ones. Larger allocations are zero, and free until touched.
  static constexpr int64_t kMaxPoisonedBytes = int64_t{16} << 20;

  // Aligned to 256 bytes. Null if the host has no room.
  void* Allocate(int64_t bytes);
  void Free(void* pointer);

  // Whether one allocation holds the whole range.
  bool Holds(const void* pointer, int64_t bytes) const;
  // Requires Holds.
  void Permit(const void* pointer, int64_t bytes, Permission permission);

  // Visits the parts of [begin, end) that lie in allocations.
  void ForEachSpan(
      uintptr_t begin, uintptr_t end,
      absl::FunctionRef<void(uintptr_t, uintptr_t, Permission)> visit) const;

  // Says where an address lies, in words that are the same on every run.
  std::string Describe(uintptr_t address) const;

 private:
  struct Allocation {
    int64_t bytes;
    // Each holds from its address up to the next one's.
    std::map<uintptr_t, Permission> permissions;
  };
  using ByAddress = std::map<uintptr_t, Allocation>;

  // The last allocation that starts at or before `address`, or else the first.
  ByAddress::const_iterator Near(uintptr_t address) const;

  ByAddress allocations_;
};

}  // namespace weft::sim

#endif  // WEFT_PLATFORM_SIM_ALLOCATIONS_H_
