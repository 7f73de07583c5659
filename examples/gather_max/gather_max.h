// best[i] = the largest product of row ids[i] of `table` with a row of `keys`.

#ifndef WEFT_EXAMPLES_GATHER_MAX_GATHER_MAX_H_
#define WEFT_EXAMPLES_GATHER_MAX_GATHER_MAX_H_

#include "weft/matmul/global/view.h"

struct GatherMaxParams {
  static constexpr int kRowsPerBlock = 64;

  // Both are bf16, and each row is dense and starts on a multiple of 16 bytes.
  weft::PointerView table;  // Its `rows` is the number of ids.
  weft::PointerView keys;
  const int* ids = nullptr;  // Each must be a row of the table.
  float* best = nullptr;
};

#endif  // WEFT_EXAMPLES_GATHER_MAX_GATHER_MAX_H_
