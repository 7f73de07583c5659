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

// One tile of a stage, as a fragment reader takes it. With kWholeDepth, every
// partition starts at the stage's first k.
template <StageLayout kLayout, bool kWholeDepth = false>
struct TileSource {
  static constexpr int kSwizzleBytes = kLayout.format.swizzle_bytes;
  static constexpr int kPanelBytes = kLayout.PanelBytes();

  static constexpr bool kIsRegular =
      IsPowerOfTwo(kLayout.extent.row) &&
      (IsPowerOfTwo(kLayout.extent.col) ||
       (kWholeDepth && kSwizzleBytes != 0 &&
        kLayout.format.arrangement == Arrangement::kStrided));
  using Cursor = StageCursor<kLayout, kIsRegular>;

  WEFT_DEVICE SharedAddress At(Coord delta) const {
    return cursor.At(stage, tile + delta);
  }
  WEFT_DEVICE TileSource Deeper(int depth) const {
    return {cursor, stage, tile + Coord{0, depth}};
  }
  // The partition's first tile, and the distance from there to this one.
  WEFT_DEVICE SharedAddress Origin() const { return cursor.At(stage, {}); }
  WEFT_DEVICE int OffsetBytes() const { return Cursor::OffsetOf(tile); }

  const Cursor& cursor;
  SharedAddress stage;
  Coord tile;
};

}  // namespace weft

#endif  // WEFT_MATMUL_STAGE_CURSOR_H_
