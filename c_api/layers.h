// Hands a checkpoint's layer, as C describes it, to the importer of its format.

#ifndef WEFT_C_API_LAYERS_H_
#define WEFT_C_API_LAYERS_H_

#include "absl/status/statusor.h"
#include "weft/c_api/weft.h"
#include "weft/matmul/weights.h"

namespace weft::c_api {

// A tensor or a setting that the format has no use for is refused.
absl::StatusOr<QuantizedWeights> Import(const weft_layer& layer);

}  // namespace weft::c_api

#endif  // WEFT_C_API_LAYERS_H_
