// The kernels of ranged.h: each size of block, in as many layouts as it earns.

#include "weft/matmul/kernels/ranged.h"

#include "weft/matmul/kernels/catalogue.h"

namespace weft {
namespace {

struct Recipe {
  static constexpr Family For(const Architecture& device, InputType input) {
    Family family;
    const auto add = [&](int side, int layouts) {
      family.AddLayouts(layouts, Ranged, device, input, side);
    };
    const bool is_wide = device.warp_size == 64;
    if (Spec{device, input}.WarpMatrixShape().k == 0) return family;
    if (BytesOf(input.dtype) == 2) {
      if (is_wide) add(256, 4);
      add(128, 4);
      add(64, is_wide ? 1 : 4);
    } else {
      if (input.dtype == DType::kI8 && is_wide) add(256, 2);
      add(128, 4);
    }
    return family;
  }
};

const CataloguedFamily<WEFT_INPUT, Recipe> kKernels;

}  // namespace
}  // namespace weft
