// An architecture on which each warp believes that it is a whole block. A
// kernel compiled for it takes several tiny matrices per real block, each with
// its own shared memory and no barrier between them.

#ifndef WEFT_MATMUL_GLOBAL_WARP_AS_BLOCK_H_
#define WEFT_MATMUL_GLOBAL_WARP_AS_BLOCK_H_

#include <cstdint>

#include "weft/platform/capabilities.h"
#include "weft/platform/language.h"
#include "weft/platform/shared_memory.h"

namespace weft {

// `kPitchBytes` of shared memory belong to each of the block's kWarps warps.
template <class Arch, int kWarps, int kPitchBytes>
struct WarpAsBlock : Arch {
  static WEFT_DEVICE int ThreadIndex() { return Arch::LaneIndex(); }
  static WEFT_DEVICE int64_t BlockIndex() {
    return int64_t{Arch::BlockIndex()} * kWarps + Warp();
  }
  static WEFT_DEVICE int64_t BlockCount() {
    return int64_t{Arch::BlockCount()} * kWarps;
  }
  static WEFT_DEVICE SharedAddress SharedBase() {
    return Arch::SharedBase() + Warp() * kPitchBytes;
  }
  static WEFT_DEVICE void SyncBlock() { Arch::SyncWarp(); }
  static WEFT_DEVICE void Rendezvous()
    requires HasRendezvous<Arch>
  {
    Arch::SyncWarp();
  }

 private:
  static WEFT_DEVICE int Warp() {
    return Arch::ThreadIndex() / Arch::kWarpSize;
  }
};

}  // namespace weft

#endif  // WEFT_MATMUL_GLOBAL_WARP_AS_BLOCK_H_
