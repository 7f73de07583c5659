// A kernel with the mistake that shared_symbols_test looks for: its type has
// one name on every back end, so the linker would keep just one of its exports.

#include "weft/platform/target.h"

namespace weft::machine_code {

struct Clashing {
  static constexpr KernelInfo kInfo = {.name = "clashing", .threads = 64};
  using Params = int;
  static WEFT_DEVICE void Run(const Params& /*params*/) { Target::SyncBlock(); }
};

const Export<Clashing> clashing;

}  // namespace weft::machine_code
