// Where each element of one operand's stage lies in shared memory.
//
// A slice is a line of elements along the major axis. The stage is cut into
// panels, each a dense run of equally long pieces of slices, and a swizzle then
// permutes the 16-byte chunks within every 128 bytes.

#ifndef WEFT_MATMUL_STAGE_LAYOUT_H_
#define WEFT_MATMUL_STAGE_LAYOUT_H_

#include <cstdint>

#include "weft/matmul/stage/address_map.h"
#include "weft/matmul/tile/major.h"
#include "weft/matmul/tile/slab_layout.h"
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
  SwizzleKey key = SwizzleKey::kLow;

  friend constexpr bool operator==(StageFormat, StageFormat) = default;
};

constexpr bool IsPowerOfTwo(int value) {
  return value > 0 && (value & (value - 1)) == 0;
}

struct StageLayout {
  int element_bytes = 0;
  Coord extent;  // {m or n, k}, as is `tile`.
  Coord tile;
  int owners = 1;  // Partitions along m or n.
  Major major = Major::kK;
  StageFormat format;
  // If set, the stage is whole slabs, and has no panels; see slab_source.h.
  WeightFormat weights = WeightFormat::kNone;

  constexpr Coord Oriented(Coord at) const { return weft::Oriented(major, at); }
  constexpr int Slices() const { return Oriented(extent).row; }
  constexpr int SliceElements() const { return Oriented(extent).col; }

  constexpr Coord Panel() const {
    if (format.arrangement != Arrangement::kStrided) return tile;
    if (format.swizzle_bytes == 0) return extent;
    return Oriented({Slices(), format.swizzle_bytes / element_bytes});
  }
  constexpr int PitchBytes() const {
    return Oriented(Panel()).col * element_bytes + format.padding_bytes;
  }
  constexpr int PanelBytes() const {
    return Oriented(Panel()).row * PitchBytes();
  }
  constexpr int Bytes() const {
    if (weights != WeightFormat::kNone) {
      return extent.row / SlabLayout::kRows * SlabLayout{weights}.MostBytes();
    }
    return extent.row / Panel().row * (extent.col / Panel().col) * PanelBytes();
  }
  // A swizzle repeats every eight slices, and the stage starts with a repeat.
  constexpr int AlignmentBytes() const {
    return Max(16, 8 * format.swizzle_bytes);
  }

  constexpr AddressMap Map() const {
    const auto size = [](int value) { return static_cast<unsigned>(value); };
    // Folding also trades neighbouring slices of 64 bytes.
    const int reach_bytes =
        format.key == SwizzleKey::kFolded ? 128 : format.swizzle_bytes;
    int group = 1;
    if (format.arrangement == Arrangement::kTiledByColumn) {
      group = extent.row / tile.row;
    } else if (format.arrangement == Arrangement::kTiledByOwner) {
      group = extent.row / tile.row / owners;
    }
    return {.major = major,
            .element_bytes = size(element_bytes),
            .pitch_bytes = size(PitchBytes()),
            .panel_bytes = size(PanelBytes()),
            .panel_rows = size(Panel().row),
            .panel_cols = size(Panel().col),
            .group_panels = size(group),
            .panels_across = size(extent.col / Panel().col),
            .swizzle_mask = size(Max(0, reach_bytes - 16)),
            .key = format.key};
  }
};

}  // namespace weft

#endif  // WEFT_MATMUL_STAGE_LAYOUT_H_
