// Writes one matrix's slabs and order.

#ifndef WEFT_MATMUL_WEIGHTS_MATRIX_WRITER_H_
#define WEFT_MATMUL_WEIGHTS_MATRIX_WRITER_H_

#include <cstdint>

#include "absl/status/status.h"
#include "weft/matmul/weights/packed.h"
#include "weft/matmul/weights/quantized.h"

namespace weft::weights {

// `matrix` has been checked, and `out` has room for Packing::MatrixBytes.
absl::Status WriteMatrix(const QuantizedWeights& matrix,
                         const WeightsDescription& description, uint8_t* out);

}  // namespace weft::weights

#endif  // WEFT_MATMUL_WEIGHTS_MATRIX_WRITER_H_
