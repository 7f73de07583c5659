#include "weft/bench/baseline/gate_pass.h"

#include <algorithm>

#include "weft/matmul/global/pass_arguments.h"
#include "weft/runtime/status.h"

namespace weft::bench {

absl::StatusOr<GatePass> GatePass::Create(Device& device,
                                          const Product& product,
                                          int spare_rows) {
  const DType dtype = OutputType(product);
  const int64_t rows = product.batch * product.m;
  const int64_t row_bytes = product.out_columns() * BytesOf(dtype);
  const bool in_vectors = row_bytes % 16 == 0;
  const int64_t row_items = in_vectors ? row_bytes / 16 : product.out_columns();
  GatePass pass;
  pass.device_ = &device;
  WEFT_ASSIGN_OR_RETURN(pass.kernel_, device.FindKernel("separate_gate"));
  WEFT_ASSIGN_OR_RETURN(pass.sums_,
                        device.Allocate((rows + spare_rows) * 2 * row_bytes));
  pass.arguments_ = {.sums = pass.sums(),
                     .dtype = dtype,
                     .activation = product.activation,
                     .is_stacked = product.gate == Gate::kStacked,
                     .in_vectors = in_vectors,
                     .row_items = Divisor(row_items),
                     .items = rows * row_items};
  return pass;
}

absl::Status GatePass::Launch(void* out, Stream stream) const {
  GateArguments arguments = arguments_;
  arguments.out = out;
  // A thread for each item, within what every device can launch.
  const int64_t blocks =
      std::min<int64_t>(CeilDiv(arguments.items, kPassThreads), 1 << 22);
  return device_->Launch(kernel_, arguments,
                         {.blocks = blocks, .stream = stream});
}

}  // namespace weft::bench
