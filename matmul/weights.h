// Quantized weights, from a checkpoint's tensors to the rhs of a product. All
// of this runs on the host. See docs/weights.md.

#ifndef WEFT_MATMUL_WEIGHTS_H_
#define WEFT_MATMUL_WEIGHTS_H_

#include "weft/matmul/weights/import.h"
#include "weft/matmul/weights/pack.h"
#include "weft/matmul/weights/packed.h"
#include "weft/matmul/weights/quantized.h"

#endif  // WEFT_MATMUL_WEIGHTS_H_
