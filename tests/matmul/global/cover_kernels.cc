// One share of the kernels of cover.h.

#include <type_traits>

#include "weft/matmul/kernels/catalogue.h"
#include "weft/tests/matmul/global/cover.h"

namespace weft::test {
namespace {

template <int kIndex>
struct Choices {
  using Input = std::conditional_t<IsMatrix(kCover[kIndex]), Bf16, float>;
  static constexpr Blueprint kBlueprint = CoverSpec(kIndex).blueprint;
};

const CataloguedList<Choices, kCoverSize * WEFT_SHARE / WEFT_SHARES,
                     kCoverSize*(WEFT_SHARE + 1) / WEFT_SHARES>
    kKernels;

}  // namespace
}  // namespace weft::test
