#include "weft/tests/support/style.h"

#include <cstdint>

namespace weft::test {
namespace {

Tensor Aligned(DType dtype, const Extents& shape, bool column_major,
               int alignment) {
  Tensor tensor = Pitched(dtype, shape, column_major, alignment);
  tensor.offset = alignment / BytesOf(dtype);
  return tensor;
}

Extents Shaped(Extents batch, int64_t rows, int64_t cols) {
  batch.Append(rows);
  batch.Append(cols);
  return batch;
}

}  // namespace

Style Style::Of(const Spec& spec) {
  const Blueprint& blueprint = spec.blueprint;
  return {.dtype = spec.input.dtype,
          .lhs_column_major = blueprint.lhs.major == Major::kMn,
          .rhs_column_major = blueprint.rhs.major == Major::kK,
          .lhs_alignment = spec.AlignmentOf(Side::kLhs),
          .rhs_alignment = spec.AlignmentOf(Side::kRhs),
          .out_alignment = 16};
}

Case Style::Product(int64_t m, int64_t n, int64_t k,
                    const Extents& batch) const {
  return {.lhs = Lhs(Shaped(batch, m, k)),
          .rhs = Rhs(Shaped(batch, k, n)),
          .out = Out(Shaped(batch, m, n))};
}

Tensor Style::Lhs(const Extents& shape) const {
  return Aligned(dtype, shape, lhs_column_major, lhs_alignment);
}

Tensor Style::Rhs(const Extents& shape) const {
  return Aligned(dtype, shape, rhs_column_major, rhs_alignment);
}

Tensor Style::Out(const Extents& shape) const {
  return Aligned(dtype == DType::kI8 ? DType::kI32 : dtype, shape,
                 /*column_major=*/false, out_alignment);
}

}  // namespace weft::test
