// Kernels for FP8, and for i8 on wgmma or with block scales. A step is 128 of
// k: one block of scales, and as long a sum as FP8's accumulator is trusted
// for.

#include "weft/matmul/kernels/along_depth.h"
#include "weft/matmul/kernels/catalogue.h"
#include "weft/matmul/kernels/warpgroup.h"

namespace weft {
namespace {

// Of a 16-bit blueprint, whose stages have just as many bytes.
constexpr Blueprint Narrowed(Blueprint blueprint, Promotion promotion) {
  blueprint.block.k = kScaleBlock;
  blueprint.promotion = promotion;
  return blueprint;
}

// Each consumer has 128 x 128 totals, and promotes half of them at a time.
constexpr Blueprint TwiceAsTall() {
  Blueprint blueprint = Abreast(128);
  blueprint.block.m = 256;
  blueprint.stages = 4;
  return blueprint;
}

// With few tokens the operands are swapped, so tokens' scales are by column.
constexpr void AddForWarpgroups(Family& family, DType dtype) {
  family.Add(Narrowed(Cooperative({}, 128), Promotion::kByBlock));
  family.Add(Narrowed(SplitInCluster({}, 64, 16), Promotion::kByColumn));
  if (dtype == DType::kE4m3) {
    family.Add(Narrowed(TwiceAsTall(), Promotion::kByBlock));
    family.Add(Narrowed(Abreast(128), Promotion::kByBlock));
    family.Add(Narrowed(Cooperative({}, 64), Promotion::kByColumn));
    family.Add(Narrowed(SplitInCluster({}, 64, 32), Promotion::kByColumn));
    family.Add(Narrowed(SplitInCluster({}, 64, 128), Promotion::kByBlock));
  } else if (dtype == DType::kI8) {
    family.Add(Narrowed(Cooperative({}), Promotion::kNone));
    family.Add(Narrowed(Alternating({}), Promotion::kNone));
    family.Add(Narrowed(SplitInCluster({}, 64, 16), Promotion::kNone));
    family.Add(Narrowed(SplitInCluster({}, 64, 128), Promotion::kNone));
  }
}

struct Recipe {
  static constexpr Family For(const Architecture& device, InputType input) {
    const auto promoted = [&](int m, int n, Grid partitions,
                              Promotion promotion) {
      return Spec{
          device, input,
          Narrowed({.block = {.m = m, .n = n}, .partitions = partitions},
                   promotion)};
    };
    Family family;
    family.Add(LastResort(promoted(32, 32, {2, 2}, Promotion::kByColumn)));
    if (device.has_warpgroup_matrix && !IsFnuz(input.dtype)) {
      AddForWarpgroups(family, input.dtype);
      return family;
    }
    // Widened operands take twice the registers, and nvcc needs more than there
    // are for the square on the small parts.
    const int rows = IsShortOfRegisters(device) ? 64 : 128;
    const bool is_small = device.vendor == Vendor::kNvidia &&
                          device.shared_bytes < kSm80.shared_bytes;
    const int columns =
        is_small || device.warp_matrix.MustWiden(input.dtype) ? 64 : rows;
    Spec large = promoted(rows, columns, {4, 2}, Promotion::kByBlock);
    large.blueprint.writer = Writer::kVector;
    family.Add(AlongDepth(large, 3));
    if (input.dtype != DType::kE5m2 && input.dtype != DType::kE5m2Fnuz &&
        !device.has_warpgroup_matrix) {
      Spec skinny = promoted(64, 16, {device.warp_size == 64 ? 2 : 4, 1},
                             Promotion::kByColumn);
      skinny.blueprint.resident_blocks = 2;
      family.Add(AlongDepth(skinny, 6));
    }
    return family;
  }
};

const CataloguedFamily<WEFT_INPUT, Recipe> kKernels;

}  // namespace
}  // namespace weft
