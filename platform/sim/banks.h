// How an architecture serves a warp's shared-memory request.

#ifndef WEFT_PLATFORM_SIM_BANKS_H_
#define WEFT_PLATFORM_SIM_BANKS_H_

namespace weft::sim {

// Lanes conflict only with those of their own group, a number from 0 to 63.
// `bytes` is what each lane moves.
using LaneGroup = int (*)(int lane, int bytes, bool store);

// As many consecutive lanes as fill 32 banks.
inline int ConsecutiveLanes(int lane, int bytes, bool /*store*/) {
  return lane * (bytes < 4 ? 4 : bytes) / 128;
}

}  // namespace weft::sim

#endif  // WEFT_PLATFORM_SIM_BANKS_H_
