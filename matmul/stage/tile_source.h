// One tile of a stage, as a fragment reader takes it.

#ifndef WEFT_MATMUL_STAGE_TILE_SOURCE_H_
#define WEFT_MATMUL_STAGE_TILE_SOURCE_H_

#include "weft/matmul/stage/cursor.h"
#include "weft/matmul/stage/layout.h"
#include "weft/platform/language.h"
#include "weft/platform/shared_memory.h"

namespace weft {

// With kWholeDepth, every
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

#endif  // WEFT_MATMUL_STAGE_TILE_SOURCE_H_
