// The persistent kernels on wgmma, for products that fill the chip.

#include "weft/matmul/kernels/warpgroup.h"

#include "weft/matmul/kernels/catalogue.h"

namespace weft {
namespace {

struct Recipe {
  static constexpr Family For(const Architecture& /*device*/,
                              InputType /*input*/) {
    Family family;
    family.AddLayouts(4, Cooperative, 256);
    family.AddLayouts(4, Alternating);
    // Widths that leave no last wave half empty. Where n is contiguous, a
    // block is whole panels of 64.
    family.AddLayouts(2, Cooperative, 192);
    family.AddLayouts(1, Cooperative, 224);
    family.AddLayouts(1, Cooperative, 160);
    family.AddLayouts(3, Tall, 128);
    family.AddLayouts(2, Tall, 192);
    family.Add(Abreast(256));
    return family;
  }
};

const CataloguedFamily<WEFT_INPUT, Recipe> kKernels;

}  // namespace
}  // namespace weft
