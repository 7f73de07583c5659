// One tile of a stage of packed weights, as a SlabReader takes it.

#ifndef WEFT_MATMUL_STAGE_SLAB_SOURCE_H_
#define WEFT_MATMUL_STAGE_SLAB_SOURCE_H_

#include "weft/matmul/tile/slab_layout.h"
#include "weft/platform/language.h"
#include "weft/platform/shared_memory.h"

namespace weft {

// Slabs lie a constant distance apart, however many records they have. A lane's
// origin and each delta have no bit in common, so their offsets add.
template <WeightFormat kFormat>
struct SlabSource {
  struct Cursor {
    WEFT_DEVICE explicit Cursor(Coord at)
        : origin(at), offset(Opaque(UnitOffset(at))) {}

    Coord origin;
    int offset;
  };

  // The unit that holds that element.
  WEFT_DEVICE SharedAddress At(Coord delta) const {
    return stage + cursor.offset + UnitOffset(tile + delta);
  }
  // The first record of one of the warp's 16 rows.
  WEFT_DEVICE SharedAddress RecordsOf(int row) const {
    return stage + RecordOffset((cursor.origin.row & -16) + row) +
           (RecordOffset(tile.row) - RecordOffset(0));
  }
  WEFT_DEVICE int Depth() const { return cursor.origin.col + tile.col; }

  const Cursor& cursor;
  SharedAddress stage;
  Coord tile;

 private:
  static constexpr unsigned kRows = SlabLayout::kRows;
  static constexpr int kPitch = SlabLayout{kFormat}.MostBytes();

  static WEFT_DEVICE int UnitOffset(Coord at) {
    return at.row / kRows * kPitch +
           SlabLayout{kFormat}.UnitOffset(
               {static_cast<int>(at.row % kRows), at.col});
  }
  static WEFT_DEVICE int RecordOffset(int row) {
    return row / kRows * kPitch +
           SlabLayout{kFormat}.RecordOffset(row % kRows, 0);
  }
};

}  // namespace weft

#endif  // WEFT_MATMUL_STAGE_SLAB_SOURCE_H_
