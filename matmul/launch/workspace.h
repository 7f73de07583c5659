// What a plan keeps in its workspace: aligned, reordered or split copies of
// inputs, and the partial sums of a split k. Sizes are doubles until they are
// known to fit.

#ifndef WEFT_MATMUL_LAUNCH_WORKSPACE_H_
#define WEFT_MATMUL_LAUNCH_WORKSPACE_H_

#include <cstdint>

#include "weft/matmul/launch/access.h"
#include "weft/matmul/launch/product.h"
#include "weft/matmul/tile/major.h"

namespace weft::launch {

// Of each region.
inline constexpr int kWorkspaceAlignment = 256;

// Enough to align two copies and the sums wherever the workspace starts, so
// that its address never decides a plan.
inline constexpr int kWorkspaceSlackBytes = 3 * kWorkspaceAlignment;

// An input as a pass leaves it: lines along `major` with no gaps but
// their padding, and one matrix for each that does not broadcast. `form` is
// kPlain, or kTerms along k.
struct Repacked {
  Repacked(const Product& product, Role input, Major along, Form form);

  Major major;
  DType dtype;
  int64_t length;  // Of a line.

  int64_t pitch_bytes;
  int64_t lines;  // Of one matrix.
  double bytes;
  Access access;
};

// Gives an input of `product` the strides of its repacked copy.
void UseRepacked(Product& product, Role input, const Repacked& copy);

}  // namespace weft::launch

#endif  // WEFT_MATMUL_LAUNCH_WORKSPACE_H_
