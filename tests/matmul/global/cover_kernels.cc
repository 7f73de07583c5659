// One share of the kernels of cover.h, less those that the target lacks the
// instructions for.

#include "weft/matmul/kernels/catalogue.h"
#include "weft/tests/matmul/global/cover.h"

namespace weft::test {
namespace {

struct Recipe {
  static constexpr Family For(const Architecture& device, InputType input) {
    Family family;
    for (int i = WEFT_SHARE; i < kCoverSize; i += WEFT_SHARES) {
      const Spec spec = {device, input, CoverSpec(i).blueprint};
      if (CoverSpec(i).input.dtype == input.dtype &&
          !IsDeviceLimit(Validate(spec))) {
        family.Add(spec.blueprint);
      };
    }
    return family;
  }
};

const CataloguedFamily<Bf16, Recipe> kOnMatrixTiles;
const CataloguedFamily<float, Recipe> kOnFmaTiles;

}  // namespace
}  // namespace weft::test
