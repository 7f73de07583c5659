// The record that shadow memory keeps of an access to a 16-byte cell.

#ifndef WEFT_PLATFORM_SIM_ACCESS_H_
#define WEFT_PLATFORM_SIM_ACCESS_H_

#include <algorithm>
#include <cstdint>

#include "weft/platform/sim/clock.h"
#include "weft/platform/sim/fault.h"

namespace weft::sim {

inline constexpr int kCellBytes = 16;

// Bulk copies and wgmmas reach memory by a path of their own, which sees
// ordinary accesses only through a fence.
enum class Proxy : uint8_t { kGeneric, kAsync };

struct Access {
  Access() = default;
  Access(Stamp stamp, Origin origin, Proxy proxy)
      : time(stamp.time),
        agent(stamp.agent),
        line(origin.line),
        thread(origin.thread),
        async_proxy(proxy == Proxy::kAsync) {}

  Stamp stamp() const { return {agent, time}; }
  Origin origin() const { return {thread, line}; }

  uint32_t time = 0;
  Agent agent = 0;
  uint16_t bytes = 0;  // A bit for each byte of the cell.
  uint16_t line = 0;
  uint16_t thread : 15 = 0;
  uint16_t async_proxy : 1 = 0;
};

// An access about to be made, and all that it is certain to come after.
struct Actor {
  const Knowledge& knowledge;
  Access access;
};

// Thrown when two accesses to a byte are not ordered and one is a write.
struct Hazard {
  Rule rule;
  uint64_t address;
  Access later;
  Access earlier;
  bool earlier_wrote;
  int earlier_block = -1;  // Set for global memory, where clusters meet.
};

// Calls `visit(cell number, byte mask)` for each cell of a range.
template <class Visitor>
void ForEachCell(uint64_t address, uint64_t bytes, Visitor visit) {
  const uint64_t end = address + bytes;
  while (address < end) {
    const uint64_t first = address % kCellBytes;
    const uint64_t count = std::min(kCellBytes - first, end - address);
    visit(address / kCellBytes,
          static_cast<uint16_t>(((1U << count) - 1) << first));
    address += count;
  }
}

}  // namespace weft::sim

#endif  // WEFT_PLATFORM_SIM_ACCESS_H_
