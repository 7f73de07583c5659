// One size of ranged.h for one input type, in the first WEFT_LAYOUTS layouts:
// weights as models store them, then two row-major matrices, then the rest.

#include "weft/matmul/kernels/ranged.h"

#include "weft/matmul/kernels/catalogue.h"

namespace weft {
namespace {

template <Major kLhs, Major kRhs>
struct Choices {
  static constexpr Blueprint kBlueprint = Ranged(
      Target::kFacts, kInputTypeOf<WEFT_INPUT>, WEFT_SIDE, Majors{kLhs, kRhs});
};

#if WEFT_LAYOUTS == 4
const CataloguedInEveryLayout<WEFT_INPUT, Choices> kKernels;
#else
const Catalogued<WEFT_INPUT, Choices<Major::kK, Major::kK>> kAlongK;
#endif
#if WEFT_LAYOUTS == 2
const Catalogued<WEFT_INPUT, Choices<Major::kK, Major::kMn>> kRowMajor;
#endif

}  // namespace
}  // namespace weft
