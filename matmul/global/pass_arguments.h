// What a launch passes to the small kernels that may surround a product.

#ifndef WEFT_MATMUL_GLOBAL_PASS_ARGUMENTS_H_
#define WEFT_MATMUL_GLOBAL_PASS_ARGUMENTS_H_

#include <cstdint>

#include "weft/matmul/global/arguments.h"
#include "weft/matmul/global/divisor.h"
#include "weft/matmul/global/view.h"

namespace weft {

// All take any grid of blocks this large, with a thread for each item at most.
inline constexpr int kPassThreads = 256;

// For the kernel "repack": copies matrices with any strides to `to`, where rows
// are padded with zeros to whole vectors of 16 bytes and follow each other
// without a gap. An item is one such vector.
struct RepackArguments {
  PointerView from;
  void* to = nullptr;
  Divisor row_parts;  // The vectors of a row, or for "split_f32" its steps.
  Divisor rows;
  int64_t items = 0;
  ScalarArgument callers_alpha;  // As in Arguments.
  // The kernel "reorder" takes 16-bit columns in this order, which is as long
  // as `from` is wide.
  DepthOrder order;
  // The kernel "split_f32" makes an item of 8 values, and of them one vector of
  // each term; see kTerms. If it meets values for which the terms' product
  // would be less accurate than f32's, this counter ends up above 0.
  int32_t* unfit = nullptr;
};

// For the kernels "reduce_f32", "reduce_f64" and "reduce_i32": adds `parts`
// dense arrays of [batches, m, n] sums in order, and runs the epilogue. An item
// is kReduceRows rows of one column.
inline constexpr int kReduceRows = 4;
struct ReduceArguments {
  EpilogueArguments epilogue;
  const void* sums = nullptr;
  int64_t part_elements = 0;
  int parts = 0;
  Divisor cols;
  Divisor row_groups;
  int64_t items = 0;
  ScaleViews scales = {};
  Condition condition;
};

}  // namespace weft

#endif  // WEFT_MATMUL_GLOBAL_PASS_ARGUMENTS_H_
