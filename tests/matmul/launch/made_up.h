// Problems at made-up addresses, for tests in which nothing runs.

#ifndef WEFT_TESTS_MATMUL_LAUNCH_MADE_UP_H_
#define WEFT_TESTS_MATMUL_LAUNCH_MADE_UP_H_

#include <cstdint>

#include "weft/matmul/problem.h"

namespace weft::test {

template <class T = Bf16>
T* At(int64_t region, int64_t element = 0) {
  return reinterpret_cast<T*>((region << 44) + element * sizeof(T));
}

inline Problem Linear(int64_t m, int64_t n, int64_t k) {
  return {.lhs = RowMajor(At(1), {m, k}),
          .rhs = ColMajor(At(2), {k, n}),
          .out = RowMajor(At(3), {m, n})};
}

inline Problem Batched(const Extents& lhs, const Extents& rhs,
                       const Extents& out) {
  return {RowMajor(At(1), lhs), RowMajor(At(2), rhs), RowMajor(At(3), out)};
}

inline Problem Unaligned() { return Linear(4095, 4095, 4095); }

}  // namespace weft::test

#endif  // WEFT_TESTS_MATMUL_LAUNCH_MADE_UP_H_
