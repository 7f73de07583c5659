// One share of the kernels of cover.h.

#include "weft/matmul/kernels/catalogue.h"
#include "weft/tests/matmul/global/cover.h"

namespace weft::test {
namespace {

struct Recipe {
  static constexpr Family For(const Architecture& /*device*/, InputType input) {
    Family family;
    for (int i = WEFT_SHARE; i < kCoverSize; i += WEFT_SHARES) {
      if (CoverSpec(i).input.dtype == input.dtype)
        family.Add(CoverSpec(i).blueprint);
    }
    return family;
  }
};

const CataloguedFamily<Bf16, Recipe> kOnMatrixTiles;
const CataloguedFamily<float, Recipe> kOnFmaTiles;

}  // namespace
}  // namespace weft::test
