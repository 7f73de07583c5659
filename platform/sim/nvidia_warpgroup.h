// Warpgroups: four consecutive warps that run an instruction together.

#ifndef WEFT_PLATFORM_SIM_NVIDIA_WARPGROUP_H_
#define WEFT_PLATFORM_SIM_NVIDIA_WARPGROUP_H_

#include "weft/platform/sim/cluster.h"

namespace weft::sim {

Team& WarpgroupOf(Thread& thread);

}  // namespace weft::sim

#endif  // WEFT_PLATFORM_SIM_NVIDIA_WARPGROUP_H_
