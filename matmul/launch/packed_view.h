// The view of packed weights, whose matrices are runs of bytes without strides.

#ifndef WEFT_MATMUL_LAUNCH_PACKED_VIEW_H_
#define WEFT_MATMUL_LAUNCH_PACKED_VIEW_H_

#include "absl/status/status.h"
#include "weft/matmul/view.h"

namespace weft::launch {

// As CheckView, for an rhs that may be packed.
absl::Status CheckWeights(const char* name, const View& view);

// The memory of packed weights, as one row for each matrix.
View StorageOf(const View& packed);

}  // namespace weft::launch

#endif  // WEFT_MATMUL_LAUNCH_PACKED_VIEW_H_
