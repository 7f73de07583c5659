// What it takes for a filled stage to pass to its readers, and back again.

#ifndef WEFT_MATMUL_GLOBAL_HANDOFF_H_
#define WEFT_MATMUL_GLOBAL_HANDOFF_H_

#include "weft/matmul/global/blueprint.h"
#include "weft/matmul/global/spec.h"

namespace weft {

struct Handoff {
  bool has_stores = false;  // Some of it is written by ordinary stores.
  bool has_groups = false;  // Some by copies that threads wait for in groups.
  int counted_copies = 0;   // Or by this many, which a warp waits for by count.
  bool counts_bytes = false;  // Some by copies that a barrier counts.
  bool has_loads = false;     // Its readers use ordinary loads.
  int fillers = 0;            // Threads that take part in a fill.
  // Bulk copies and warpgroup multiplies see no ordinary access without a
  // fence: after these threads' writes, or after the readers' loads.
  bool fences_writes = false;
  bool fences_reads = false;
};

constexpr Handoff HandoffOf(const Spec& spec) {
  const bool boxes = spec.Uses(Copy::kTensorMap);
  const bool loads = spec.blueprint.tile != TileKind::kWarpgroupMatrix;
  return {
      .has_stores = spec.Uses(Copy::kRegisters) || spec.Uses(Copy::kBulk) ||
                    spec.Uses(Copy::kLoop),
      .has_groups = spec.Uses(Copy::kAsync) && spec.LaneOrderCopies() == 0,
      .counted_copies = spec.LaneOrderCopies(),
      .counts_bytes = spec.CopiesInBulk(),
      .has_loads = loads,
      .fillers = boxes ? 1 : spec.LoadingThreads(),
      .fences_writes = !boxes && (spec.IsWarpgroup() || spec.CopiesInBulk()),
      .fences_reads = spec.CopiesInBulk() && loads};
}

}  // namespace weft

#endif  // WEFT_MATMUL_GLOBAL_HANDOFF_H_
