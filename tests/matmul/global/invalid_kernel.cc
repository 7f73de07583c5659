// A tuned blueprint with one thing changed, which must not compile.

#include "weft/matmul/kernels/catalogue.h"
#include "weft/matmul/kernels/warpgroup.h"

namespace weft {
namespace {

constexpr Blueprint Changed() {
  Blueprint blueprint = Cooperative({});
#ifdef WEFT_CHANGE
  blueprint.WEFT_CHANGE;
#endif
  return blueprint;
}

struct Choices {
  static constexpr Blueprint kBlueprint = Changed();
};

const Catalogued<Bf16, Choices> kKernel;

}  // namespace
}  // namespace weft
