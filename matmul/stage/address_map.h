// The arithmetic of a stage layout, with every size already worked out. Device
// code takes one as a constant, and its divisions become shifts.

#ifndef WEFT_MATMUL_STAGE_ADDRESS_MAP_H_
#define WEFT_MATMUL_STAGE_ADDRESS_MAP_H_

#include <cstdint>

#include "weft/matmul/tile/major.h"
#include "weft/platform/language.h"

namespace weft {

// Which bits of a slice's number choose its permutation of chunks. The last two
// serve lanes that reach slices eight apart at once.
enum class SwizzleKey : uint8_t {
  kLow,       // The lowest. Tensor maps and warpgroup tiles know only this.
  kSkipping,  // Bit 3 stands in for bit 2.
  kFolded,    // The lowest, and bits 3 and 4 flip the chunk's bits 1 and 2.
};

// Panels run down a group of rows, then along k, then to the next group. The
// sizes are unsigned, since coordinates and offsets are never negative.
struct AddressMap {
  Major major;
  unsigned element_bytes;
  unsigned pitch_bytes;
  unsigned panel_bytes;
  unsigned panel_rows;
  unsigned panel_cols;
  unsigned group_panels;   // Down one group.
  unsigned panels_across;  // Along k.
  unsigned swizzle_mask;   // The bits of an offset that the swizzle may flip.
  SwizzleKey key;

  WEFT_HOST_DEVICE constexpr int OffsetOf(Coord at) const {
    const unsigned down = at.row / panel_rows;
    const unsigned panel =
        (down / group_panels * panels_across + at.col / panel_cols) *
            group_panels +
        down % group_panels;
    const Coord within =
        Oriented(major, ToCoord(at.row % panel_rows, at.col % panel_cols));
    return static_cast<int>(Swizzled(panel * panel_bytes +
                                     within.row * pitch_bytes +
                                     within.col * element_bytes));
  }

  // The inverse, for an offset that is not padding.
  WEFT_HOST_DEVICE constexpr Coord CoordAt(int offset) const {
    const unsigned plain = Swizzled(offset);
    const unsigned panel = plain / panel_bytes;
    const unsigned within = plain % panel_bytes;
    const unsigned column = panel / group_panels;
    const unsigned down =
        column / panels_across * group_panels + panel % group_panels;
    return ToCoord(down * panel_rows, column % panels_across * panel_cols) +
           Oriented(major, ToCoord(within / pitch_bytes,
                                   within % pitch_bytes / element_bytes));
  }

  // Its own inverse.
  WEFT_HOST_DEVICE constexpr unsigned Swizzled(unsigned offset) const {
    unsigned flips = offset >> 3;
    if (key == SwizzleKey::kSkipping) {
      flips = (flips & 0x30) | (flips >> 1 & 0x40);
    }
    if (key == SwizzleKey::kFolded) flips ^= offset / pitch_bytes * 4 & 0x60;
    return offset ^ (flips & swizzle_mask);
  }

  static WEFT_HOST_DEVICE constexpr Coord ToCoord(unsigned row, unsigned col) {
    return {static_cast<int>(row), static_cast<int>(col)};
  }
};

}  // namespace weft

#endif  // WEFT_MATMUL_STAGE_ADDRESS_MAP_H_
