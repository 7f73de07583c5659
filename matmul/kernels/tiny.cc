// Kernels for batches of tiny matrices. Each of a block's four warps takes
// matrices of its own, and never waits for another.

#include "weft/matmul/kernels/catalogue.h"
#include "weft/matmul/kernels/streaming.h"

namespace weft {
namespace {

constexpr Blueprint WarpEach(Majors majors, InputType input,
                             StreamingSize size) {
  Blueprint blueprint = Streaming(majors, input, size);
  blueprint.loop = {};
  blueprint.stages = 2;
  blueprint.teams = 4;
  blueprint.resident_blocks = size.m == 16 ? 4 : 3;
  return blueprint;
}

struct Recipe {
  static constexpr Family For(const Architecture& /*device*/, InputType input) {
    Family family;
    family.AddLayouts(2, WarpEach, input, StreamingSize{16, 16, 128});
    family.AddLayouts(2, WarpEach, input, StreamingSize{64, 32, 64});
    return family;
  }
};

const CataloguedFamily<WEFT_INPUT, Recipe> kKernels;

}  // namespace
}  // namespace weft
