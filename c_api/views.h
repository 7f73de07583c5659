// Turns C's descriptions of memory into views. Errors use the given names.

#ifndef WEFT_C_API_VIEWS_H_
#define WEFT_C_API_VIEWS_H_

#include <cstdint>
#include <string>

#include "absl/status/statusor.h"
#include "weft/c_api/weft.h"
#include "weft/matmul/view.h"

namespace weft::c_api {

// Of a weft_type.
absl::StatusOr<DType> DTypeOf(const std::string& name, int type);

// These two refuse memory that a device at `place` cannot reach.
absl::Status CheckPlace(const char* name, DLDevice memory, DLDevice place);
absl::StatusOr<View> ViewOf(const char* name, const DLTensor* tensor,
                            DLDevice place);

// A batch of column-major matrices, as BLAS takes it.
struct BlasOperand {
  char name;  // 'a', 'b' or 'c'.
  char op;
  const void* data;
  int type;
  int64_t leading;
  int64_t stride;
};

// `op(operand)`, which has the given extents.
absl::StatusOr<View> ViewOf(const BlasOperand& operand, int64_t batches,
                            int64_t rows, int64_t cols);

}  // namespace weft::c_api

#endif  // WEFT_C_API_VIEWS_H_
