// When a thread may reach into another block of its cluster.

#ifndef WEFT_PLATFORM_SIM_NVIDIA_CLUSTER_H_
#define WEFT_PLATFORM_SIM_NVIDIA_CLUSTER_H_

#include "weft/platform/sim/cluster.h"

namespace weft::sim {

// The block of that rank, if it is certain to have started and has not exited.
Block& BlockOfRank(Thread& thread, int rank);

}  // namespace weft::sim

#endif  // WEFT_PLATFORM_SIM_NVIDIA_CLUSTER_H_
