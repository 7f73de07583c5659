// AMD's own memory instructions, waits and barrier. The contracts are those of
// amd/waves.h and amd/cdna.h.

#ifndef WEFT_PLATFORM_SIM_AMD_MEMORY_H_
#define WEFT_PLATFORM_SIM_AMD_MEMORY_H_

#include <cstdint>

#include "weft/platform/global_range.h"
#include "weft/platform/sim/site.h"

namespace weft::sim::amd {

void LoadRange(void* to, int bytes, GlobalRange range, uint32_t offset,
               Site site);
void CopyInLaneOrder(uint32_t to, int bytes, GlobalRange range, uint32_t offset,
                     Site site);
uint64_t LoadTransposed(uint32_t from, Site site);

// Counts only copies. On hardware other global accesses count too, but the
// compiler may merge, move or drop those, so no kernel may rely on them.
void WaitGlobal(int pending, Site site);
void WaitShared(Site site);
void Rendezvous(Site site);

// The lanes that are served together, as banks.h asks.
int Cdna3LaneGroup(int lane, int bytes, bool store);
int Cdna4LaneGroup(int lane, int bytes, bool store);

}  // namespace weft::sim::amd

#endif  // WEFT_PLATFORM_SIM_AMD_MEMORY_H_
