// What a launch passes to the kernel "separate_gate".

#ifndef WEFT_BENCH_BASELINE_GATE_ARGUMENTS_H_
#define WEFT_BENCH_BASELINE_GATE_ARGUMENTS_H_

#include <cstdint>

#include "weft/matmul/global/activation.h"
#include "weft/matmul/global/divisor.h"
#include "weft/platform/numeric.h"

namespace weft::bench {

// Turns dense rows of 2n sums into rows of n. An item is 16 bytes of `out` if
// its rows are made of those, and otherwise one element. Any grid of blocks of
// kPassThreads will do.
struct GateArguments {
  const void* sums = nullptr;
  void* out = nullptr;
  DType dtype = DType::kBf16;  // Or f16 or f32.
  Activation activation = Activation::kNone;
  bool is_stacked = false;
  bool in_vectors = false;
  Divisor row_items;
  int64_t items = 0;
};

}  // namespace weft::bench

#endif  // WEFT_BENCH_BASELINE_GATE_ARGUMENTS_H_
