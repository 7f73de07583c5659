// A kernel that does nothing, whose launch is the least that a call can cost.

#include "weft/platform/target.h"

namespace weft::bench {
namespace {

template <class Arch>
struct Empty {
  static constexpr KernelInfo kInfo = {.name = "empty", .threads = 64};
  using Params = int;
  static WEFT_DEVICE void Run(const Params& /*params*/) {}
};

const Export<Empty<Target>> kEmpty;

}  // namespace
}  // namespace weft::bench
