// Cases laid out the way that one kernel takes them.

#ifndef WEFT_TESTS_SUPPORT_STYLE_H_
#define WEFT_TESTS_SUPPORT_STYLE_H_

#include <cstdint>
#include <optional>

#include "weft/matmul/global/spec.h"
#include "weft/matmul/kernels/entry.h"
#include "weft/tests/support/case.h"

namespace weft::test {

// What forces a kernel, with neither a swap nor a split that it can do without.
Options Forcing(const CatalogueEntry& entry);

// How much of the caller's m, n and k one step of a block covers.
Shape CallersBlockOf(const Spec& spec);

struct Style {
  // As aligned as the kernel needs and no more.
  static Style Of(const Spec& spec);

  // For the same kernel with its operands swapped.
  Style Swapped() const;
  // Whether a case's inputs reach the kernel just as the case states them.
  bool IsLiteral() const {
    return !IsFp8(dtype) && !lhs_scale && !weights && least_depth == 0;
  }

  // Each has the usual type of out.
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
  std::optional<Scaling> lhs_scale;
  std::optional<Scaling> rhs_scale;
  std::optional<Weights> weights;
  int least_depth = 0;  // It is added to any shorter k.
};

}  // namespace weft::test

#endif  // WEFT_TESTS_SUPPORT_STYLE_H_
