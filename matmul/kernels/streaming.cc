// One size of streaming.h for one input type.

#include "weft/matmul/kernels/streaming.h"

#include "weft/matmul/kernels/catalogue.h"

namespace weft {
namespace {

template <Major kLhs, Major kRhs>
struct Choices {
  static constexpr Blueprint kBlueprint = Streaming(
      kInputTypeOf<WEFT_INPUT>, StreamingSizes::WEFT_SIZE, Majors{kLhs, kRhs});
};

const CataloguedInEveryLayout<WEFT_INPUT, Choices> kKernels;

}  // namespace
}  // namespace weft
