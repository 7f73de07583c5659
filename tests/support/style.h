// Cases laid out the way that one kernel takes them.

#ifndef WEFT_TESTS_SUPPORT_STYLE_H_
#define WEFT_TESTS_SUPPORT_STYLE_H_

#include <cstdint>

#include "weft/matmul/global/spec.h"
#include "weft/tests/support/case.h"

namespace weft::test {

struct Style {
  // As aligned as the kernel needs and no more.
  static Style Of(const Spec& spec);

  // Each has out of the inputs' type, or i32 for i8.
  Case Product(int64_t m, int64_t n, int64_t k,
               const Extents& batch = {}) const;
  Tensor Lhs(const Extents& shape) const;
  Tensor Rhs(const Extents& shape) const;
  Tensor Out(const Extents& shape) const;

  DType dtype = DType::kF32;
  bool lhs_column_major = false;
  bool rhs_column_major = false;
  // What pitches are multiples of; with 0 there are no gaps.
  int lhs_alignment = 0;
  int rhs_alignment = 0;
  int out_alignment = 0;
};

}  // namespace weft::test

#endif  // WEFT_TESTS_SUPPORT_STYLE_H_
