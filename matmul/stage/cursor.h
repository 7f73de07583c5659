// A thread's place in a stage, from which it reaches other elements cheaply.

#ifndef WEFT_MATMUL_STAGE_CURSOR_H_
#define WEFT_MATMUL_STAGE_CURSOR_H_

#include "weft/matmul/stage/layout.h"
#include "weft/platform/language.h"
#include "weft/platform/shared_memory.h"

namespace weft {

// With kDisjoint, the origin and each delta have no bit in common. Layouts only
// move and flip bits, so the two offsets can be found apart, and that of a
// constant delta costs at most one XOR.
template <StageLayout kLayout, bool kDisjoint = true>
class StageCursor {
 public:
  WEFT_DEVICE explicit StageCursor(Coord origin)
      : origin_(origin), offset_(Opaque(OffsetOf(origin))) {}

  WEFT_DEVICE SharedAddress At(SharedAddress stage, Coord delta) const {
    if constexpr (kDisjoint) {
      const int further = OffsetOf(delta);
      return SharedAddress{(stage + offset_).bytes ^ (further & kMask)} +
             (further & ~kMask);
    } else {
      return stage + OffsetOf(origin_ + delta);
    }
  }

  static WEFT_DEVICE int OffsetOf(Coord at) {
    constexpr AddressMap kLocal = kMap;  // Device code needs its own copy.
    return kLocal.OffsetOf(at);
  }

 private:
  static constexpr AddressMap kMap = kLayout.Map();
  static constexpr int kMask = kMap.swizzle_mask;

  Coord origin_;
  int offset_;
};

}  // namespace weft

#endif  // WEFT_MATMUL_STAGE_CURSOR_H_
