// The same block in plain loops over doubles, a token at a time.

#ifndef WEFT_EXAMPLES_TRANSFORMER_BLOCK_REFERENCE_H_
#define WEFT_EXAMPLES_TRANSFORMER_BLOCK_REFERENCE_H_

#include <valarray>
#include <vector>

#include "weft/examples/transformer_block/tensors.h"

namespace transformer {

using Row = std::valarray<double>;

// Each token's output, from the layers and from `tensors.residual`.
std::vector<Row> ReferenceBlock(const Tensors& tensors);

}  // namespace transformer

#endif  // WEFT_EXAMPLES_TRANSFORMER_BLOCK_REFERENCE_H_
