// The kernels of streaming.h for large products.

#include "weft/matmul/kernels/streaming.h"

#include "weft/matmul/kernels/catalogue.h"

namespace weft {
namespace {

struct Recipe {
  static constexpr Family For(const Architecture& device, InputType input) {
    Family family;
    const auto add = [&](StreamingSize size) {
      family.AddLayouts(4, Streaming, input, size);
    };
    if (input.dtype == DType::kF64) {
      add(StreamingSizes::kNarrow);
    } else if (input.dtype == DType::kF32 && !input.tf32) {
      add(StreamingSizes::kScalar);
    } else if (BytesOf(input.dtype) != 2) {
      add(StreamingSizes::kSquare);
    } else if (!device.has_warpgroup_matrix) {
      add(StreamingSizes::kSquare);
      add(device.shared_bytes >= 144 * 1024 ? StreamingSizes::kDeep
                                            : StreamingSizes::kWide);
    }
    return family;
  }
};

[[maybe_unused]] const CataloguedFamily<WEFT_INPUT, Recipe> kKernels;

}  // namespace
}  // namespace weft
