// Kernels for 16-bit operands whose rows start at any element, where there is
// no workspace to repack them in or they are read only once.

#include "weft/matmul/kernels/catalogue.h"

namespace weft {
namespace {

constexpr Operand Shifted(Major major) {
  return {.major = major, .stage = {.swizzle_bytes = 128}, .shifts = true};
}

// The producers shift, and the consumers run wgmma as on any other stage.
constexpr Blueprint Specialized(Majors majors) {
  return {
      .block = {.m = 128, .n = 128, .k = 64},
      .tile = TileKind::kWarpgroupMatrix,
      .partitions = {.m = 2, .n = 1},
      .pipeline = Pipeline::kSpecialized,
      .stages = 3,
      .lhs = Shifted(majors.lhs),
      .rhs = Shifted(majors.rhs),
      .writer = Writer::kVector,
  };
}

// Several of these share a multiprocessor, and hide each other's waits.
constexpr Blueprint Small(Majors majors, const Architecture& device) {
  const bool as_one = device.has_warpgroup_matrix;
  return {
      .block = {.m = 64, .n = 64, .k = 64},
      .tile = as_one ? TileKind::kWarpgroupMatrix : TileKind::kWarpMatrix,
      .partitions = as_one ? Grid{} : Grid{.m = 2, .n = 2},
      .lhs = Shifted(majors.lhs),
      .rhs = Shifted(majors.rhs),
      .writer = as_one ? Writer::kVector : Writer::kElement,
      .resident_blocks = 3,
  };
}

struct Recipe {
  static constexpr Family For(const Architecture& device, InputType /*input*/) {
    Family family;
    // The fourth layout is the second with its operands swapped.
    if (device.has_warpgroup_matrix) family.AddLayouts(3, Specialized);
    family.AddLayouts(device.has_warpgroup_matrix ? 2 : 4, Small, device);
    return family;
  }
};

const CataloguedFamily<WEFT_INPUT, Recipe> kKernels;

}  // namespace
}  // namespace weft
