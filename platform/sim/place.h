// Where the running simulated thread is.

#ifndef WEFT_PLATFORM_SIM_PLACE_H_
#define WEFT_PLATFORM_SIM_PLACE_H_

#include <cstdint>

#include "weft/platform/sim/banks.h"

namespace weft::sim {

struct Place {
  int thread = 0;
  int lane = 0;
  int block = 0;
  int blocks = 0;
  int cluster_rank = 0;
  uint32_t shared_base = 0;
};

// Constant for the life of a thread's stack.
[[gnu::const]] const Place& Here();

// Each thread's first call, which tells the machine about its architecture.
void Enter(LaneGroup lane_group);

}  // namespace weft::sim

#endif  // WEFT_PLATFORM_SIM_PLACE_H_
