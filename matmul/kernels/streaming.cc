// The kernels of streaming.h for large products.

#include "weft/matmul/kernels/streaming.h"

#include "weft/matmul/kernels/catalogue.h"

namespace weft {
namespace {

struct Recipe {
  static constexpr Family For(const Architecture& device, InputType input) {
    Family family;
    const auto add = [&](StreamingSize size, int layouts = 4) {
      family.AddLayouts(layouts, Streaming, input, size);
    };
    const bool is_roomy = device.shared_bytes >= 144 * 1024;
    StreamingSize square = StreamingSizes::kSquare;
    if (is_roomy) ++square.stages;
    if (input.dtype == DType::kF64) {
      add(StreamingSizes::kNarrow);
    } else if (input.dtype == DType::kF32 && !input.tf32) {
      add(StreamingSizes::kScalar);
    } else if (BytesOf(input.dtype) != 2) {
      // With its scales, i8 has no registers to read ahead on sm120.
      square.reads_ahead = is_roomy || input.dtype != DType::kI8;
      add(square);
    } else if (!device.has_warpgroup_matrix) {
      add(square);
      if (is_roomy) add(StreamingSizes::kDeep);
      // Parts with less room run these too, where they have no build of their
      // own.
      add(StreamingSizes::kWide, is_roomy ? 2 : 4);
    }
    return family;
  }
};

[[maybe_unused]] const CataloguedFamily<WEFT_INPUT, Recipe> kKernels;

}  // namespace
}  // namespace weft
