// The blueprints of warpgroup.h for one input type.

#include "weft/matmul/kernels/warpgroup.h"

#include "weft/matmul/kernels/catalogue.h"

namespace weft {
namespace {

template <Major kLhs, Major kRhs>
struct Choices {
  static constexpr Blueprint kBlueprint = Cooperative(Majors{kLhs, kRhs});
};

const CataloguedInEveryLayout<WEFT_INPUT, Choices> kKernels;

}  // namespace
}  // namespace weft
