// A row-major product in the terms of BLAS, whose matrices are column-major.
// Read that way out is its own transpose, so c = out' = rhs' * lhs' = a * b.

#ifndef WEFT_BENCH_PEER_COLUMN_MAJOR_H_
#define WEFT_BENCH_PEER_COLUMN_MAJOR_H_

#include <cstdint>

#include "weft/bench/input/product.h"

namespace weft::bench {

// A dense matrix as it is stored: `rows` is also its leading dimension.
struct BlasMatrix {
  int64_t rows = 0;
  int64_t columns = 0;
  bool transposed = false;
};

struct BlasProduct {
  BlasMatrix a;  // rhs
  BlasMatrix b;  // lhs
  BlasMatrix c;  // out
};

inline BlasProduct InColumnMajor(const Product& product) {
  const int64_t m = product.m, n = product.n, k = product.k;
  return {.a = product.trans_b ? BlasMatrix{k, n, true} : BlasMatrix{n, k},
          .b = product.trans_a ? BlasMatrix{m, k, true} : BlasMatrix{k, m},
          .c = {n, m}};
}

}  // namespace weft::bench

#endif  // WEFT_BENCH_PEER_COLUMN_MAJOR_H_
