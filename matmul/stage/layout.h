// Where each element of one operand's stage lies in shared memory.
//
// A slice is a line of elements along the major axis. The stage is cut into
// panels, each a dense run of equally long pieces of slices, and a swizzle then
// permutes the 16-byte chunks within every 128 bytes.

#ifndef WEFT_MATMUL_STAGE_LAYOUT_H_
#define WEFT_MATMUL_STAGE_LAYOUT_H_

#include <cstdint>

#include "weft/matmul/tile/major.h"
#include "weft/platform/language.h"

namespace weft {

enum class Arrangement : uint8_t {
  // As in global memory: a panel holds every slice, whole or as wide as the
  // swizzle. Tensor maps write this, and wgmma reads it.
  kStrided,
  // A panel is an instruction tile. Tiles follow each other along k, along m or
  // n, or along m or n within the share of each partition in turn.
  kTiledByRow,
  kTiledByColumn,
  kTiledByOwner,
};

// How a stage is stored, whatever its size.
struct StageFormat {
  Arrangement arrangement = Arrangement::kStrided;
  int swizzle_bytes = 0;  // 0, 32, 64 or 128.
  int padding_bytes = 0;  // After each slice of a panel.

  friend constexpr bool operator==(StageFormat, StageFormat) = default;
};

WEFT_HOST_DEVICE constexpr bool IsPowerOfTwo(int value) {
  return value > 0 && (value & (value - 1)) == 0;
}

struct StageLayout {
  int element_bytes = 0;
  Coord extent;  // {m or n, k}, as is `tile`.
  Coord tile;
  int owners = 1;  // Partitions along m or n.
  Major major = Major::kK;
  StageFormat format;

  // Turns {m or n, k} into {slice, element within it}, and back.
  WEFT_HOST_DEVICE constexpr Coord Oriented(Coord at) const {
    return major == Major::kK ? at : Coord{at.col, at.row};
  }
  WEFT_HOST_DEVICE constexpr int Slices() const { return Oriented(extent).row; }
  WEFT_HOST_DEVICE constexpr int SliceElements() const {
    return Oriented(extent).col;
  }

  WEFT_HOST_DEVICE constexpr Coord Panel() const {
    if (format.arrangement != Arrangement::kStrided) return tile;
    if (format.swizzle_bytes == 0) return extent;
    return Oriented({Slices(), format.swizzle_bytes / element_bytes});
  }
  WEFT_HOST_DEVICE constexpr int PitchBytes() const {
    return Oriented(Panel()).col * element_bytes + format.padding_bytes;
  }
  WEFT_HOST_DEVICE constexpr int PanelBytes() const {
    return Oriented(Panel()).row * PitchBytes();
  }
  WEFT_HOST_DEVICE constexpr int Bytes() const {
    return extent.row / Panel().row * (extent.col / Panel().col) * PanelBytes();
  }
  // A swizzle repeats every eight slices, and the stage starts with a repeat.
  WEFT_HOST_DEVICE constexpr int AlignmentBytes() const {
    return Max(16, 8 * format.swizzle_bytes);
  }

  // The bits of an offset that the swizzle may flip.
  WEFT_HOST_DEVICE constexpr int SwizzleMask() const {
    return Max(0, format.swizzle_bytes - 16);
  }
  // Its own inverse.
  WEFT_HOST_DEVICE constexpr int Swizzled(int offset) const {
    return offset ^ (offset >> 3 & SwizzleMask());
  }

  WEFT_HOST_DEVICE constexpr int OffsetOf(Coord at) const {
    const Coord panel = Panel();
    const Coord within = Oriented({at.row % panel.row, at.col % panel.col});
    return Swizzled(PanelIndex({at.row / panel.row, at.col / panel.col}) *
                        PanelBytes() +
                    within.row * PitchBytes() + within.col * element_bytes);
  }

  // The inverse of OffsetOf, for an offset that is not padding.
  WEFT_HOST_DEVICE constexpr Coord CoordAt(int offset) const {
    const int plain = Swizzled(offset);
    const int within = plain % PanelBytes();
    const Coord panel = PanelAt(plain / PanelBytes());
    return Coord{panel.row * Panel().row, panel.col * Panel().col} +
           Oriented(
               {within / PitchBytes(), within % PitchBytes() / element_bytes});
  }

  // Panels run down a group of rows, then along k, then to the next group.
  WEFT_HOST_DEVICE constexpr int PanelIndex(Coord panel) const {
    const int group = GroupRows();
    return (panel.row / group * (extent.col / Panel().col) + panel.col) *
               group +
           panel.row % group;
  }
  WEFT_HOST_DEVICE constexpr Coord PanelAt(int index) const {
    const int group = GroupRows();
    const int columns = extent.col / Panel().col;
    return {index / group / columns * group + index % group,
            index / group % columns};
  }
  WEFT_HOST_DEVICE constexpr int GroupRows() const {
    const int rows = extent.row / Panel().row;
    if (format.arrangement == Arrangement::kTiledByColumn) return rows;
    return format.arrangement == Arrangement::kTiledByOwner ? rows / owners : 1;
  }
};

}  // namespace weft

#endif  // WEFT_MATMUL_STAGE_LAYOUT_H_
