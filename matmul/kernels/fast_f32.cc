// The kernel for f32 inputs that a pass has split into three bf16 terms each. A
// stage holds all the terms of its k, so each is loaded once for six products.

#include "weft/matmul/kernels/along_depth.h"
#include "weft/matmul/kernels/catalogue.h"
#include "weft/matmul/kernels/warpgroup.h"

namespace weft {
namespace {

struct Recipe {
  static constexpr Family For(const Architecture& device, InputType input) {
    constexpr int kDepth = kTerms * kTermDepth;
    Family family;
    if (device.has_warpgroup_matrix) {
      Blueprint blueprint = Cooperative({}, 128);
      blueprint.block.k = kDepth;
      blueprint.stages = 4;
      blueprint.lhs.stage.swizzle_bytes = blueprint.rhs.stage.swizzle_bytes =
          64;
      blueprint.writer = Writer::kElement;
      blueprint.promotion = Promotion::kTerms;
      family.Add(blueprint);
      return family;
    }
    Blueprint blueprint =
        AlongDepth({device,
                    input,
                    {.block = {.m = 128, .n = 64, .k = kDepth},
                     .partitions = {.m = 4, .n = 2},
                     .promotion = Promotion::kTerms}},
                   3);
    if (device.has_range_loads) {
      blueprint.block.n = 128;
      blueprint.pipeline = Pipeline::kPingPong;
      blueprint.partitions = {.m = 2, .n = 4};
      blueprint.stages = 1;
      blueprint.placement = Placement::kSpread;
    }
    family.Add(blueprint);
    return family;
  }
};

const CataloguedFamily<WEFT_INPUT, Recipe> kKernels;

}  // namespace
}  // namespace weft
