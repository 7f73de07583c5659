// The kernel that takes any strides on any device, one element at a time.

#include <cstdint>

#include "weft/matmul/kernels/catalogue.h"

namespace weft {
namespace {

struct Portable {
  static constexpr Operand kAnyStrides = {.vector_bytes = 0,
                                          .stage = {.padding_bytes = 16}};
  static constexpr Blueprint kBlueprint = {
      .block = {.m = 64, .n = 64, .k = 16},
      .tile = TileKind::kRegister,
      .partitions = {.m = 2, .n = 2},
      .pipeline = Pipeline::kMultiStage,
      .stages = 2,
      .lhs = kAnyStrides,
      .rhs = kAnyStrides,
  };
};

// Compilers for devices with range loads fetch a whole step's fragments at
// once, so f64 takes a shallower step there, with 16 sums for each thread.
struct PortableF64 {
  static constexpr Blueprint kBlueprint = [] {
    Blueprint blueprint = Portable::kBlueprint;
    if (Target::kFacts.has_range_loads) {
      blueprint.block.k = 8;
      blueprint.partitions.m = 128 / Target::kWarpSize;
    }
    return blueprint;
  }();
};

const Catalogued<F16, Portable> kF16;
const Catalogued<Bf16, Portable> kBf16;
const Catalogued<float, Portable> kF32;
const Catalogued<double, PortableF64> kF64;
const Catalogued<int8_t, Portable> kI8;

}  // namespace
}  // namespace weft
