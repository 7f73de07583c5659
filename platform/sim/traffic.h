// Counts sectors and bank conflicts. Lanes run one at a time, so each logs its
// accesses, and the logs are lined up into requests when the warp next meets.

#ifndef WEFT_PLATFORM_SIM_TRAFFIC_H_
#define WEFT_PLATFORM_SIM_TRAFFIC_H_

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "weft/platform/sim/banks.h"
#include "weft/platform/sim/lines.h"

namespace weft::sim {

inline constexpr int kMaxWarpSize = 64;

struct Touch {
  enum Kind : uint8_t { kSharedLoad, kSharedStore, kGlobal };

  uint64_t address;
  uint16_t line;
  Kind kind;
  uint8_t bytes;  // At most 16, and 0 for a lane that is masked off.
};

using TouchLog = std::vector<Touch>;

class TrafficCounter {
 public:
  void Reset(int banks) {
    banks_ = banks;
    lane_group_ = nullptr;
  }
  void UseLaneGroups(LaneGroup lane_group) {
    if (lane_group != lane_group_) orders_ = {};
    lane_group_ = lane_group;
  }

  // Adds the requests in one warp's logs to their lines, and empties the logs.
  void Count(std::span<TouchLog> logs, Lines& lines);

 private:
  // A touch for each lane, or null.
  using Request = std::array<const Touch*, kMaxWarpSize>;
  // The lanes sorted by group.
  struct LaneOrder {
    bool known = false;
    std::array<uint8_t, kMaxWarpSize> lanes = {};
    std::array<uint8_t, kMaxWarpSize> groups = {};
  };

  const LaneOrder& OrderFor(const Touch& touch, int lanes);
  int BankConflicts(const Request& request, const Touch& leader, int lanes);

  int banks_ = 0;
  LaneGroup lane_group_ = nullptr;
  std::array<std::array<LaneOrder, 17>, 2> orders_;  // By kind and bytes.
};

// Counts one request for a contiguous range.
inline void CountRange(uint64_t address, int bytes, Counts& counts) {
  if (bytes == 0) return;
  counts.global_bytes += bytes;
  counts.global_sectors += static_cast<int64_t>(
      (address + bytes - 1) / kSectorBytes - address / kSectorBytes + 1);
}

}  // namespace weft::sim

#endif  // WEFT_PLATFORM_SIM_TRAFFIC_H_
