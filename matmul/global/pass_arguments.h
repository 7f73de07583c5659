// What a launch passes to the two small kernels that may surround a product.

#ifndef WEFT_MATMUL_GLOBAL_PASS_ARGUMENTS_H_
#define WEFT_MATMUL_GLOBAL_PASS_ARGUMENTS_H_

#include <cstdint>

#include "weft/matmul/global/arguments.h"
#include "weft/matmul/global/divisor.h"
#include "weft/matmul/global/view.h"

namespace weft {

// Both take any grid of blocks this large, with a thread for each item at most.
inline constexpr int kPassThreads = 256;

// For the kernel "repack": copies matrices with any strides to `to`, where rows
// are padded with zeros to whole vectors of 16 bytes and follow each other
// without a gap. An item is one such vector.
struct RepackArguments {
  PointerView from;
  void* to = nullptr;
  Divisor row_vectors;
  Divisor rows;
  int64_t items = 0;
  ScalarArgument gate;  // As in Arguments.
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
};

}  // namespace weft

#endif  // WEFT_MATMUL_GLOBAL_PASS_ARGUMENTS_H_
