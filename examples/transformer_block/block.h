// One decoder block through Weft: causal attention, then a gated MLP.

#ifndef WEFT_EXAMPLES_TRANSFORMER_BLOCK_BLOCK_H_
#define WEFT_EXAMPLES_TRANSFORMER_BLOCK_BLOCK_H_

#include "absl/status/status.h"
#include "weft/examples/transformer_block/tensors.h"
#include "weft/runtime/device.h"

namespace transformer {

// Updates `tensors.residual`. The tensors are in the device's memory.
absl::Status RunBlock(weft::Device& device, Tensors& tensors);

}  // namespace transformer

#endif  // WEFT_EXAMPLES_TRANSFORMER_BLOCK_BLOCK_H_
