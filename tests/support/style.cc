#include "weft/tests/support/style.h"

#include <cstdint>
#include <optional>
#include <utility>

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

Options Forcing(const CatalogueEntry& entry) {
  const Spec& spec = entry.spec;
  Options options = {.kernel = entry.kernel->info.name.c_str(),
                     .tactic = {false, 1, 1}};
  if (spec.input.tf32) options.precision = Precision::kTf32;
  if (spec.Decodes()) options.tactic.swapped.reset();
  if (spec.TakesTerms()) {
    options.precision = Precision::kFastF32;
    options.workspace = {nullptr, 1 << 26};
  }
  return options;
}

Shape CallersBlockOf(const Spec& spec) {
  const Shape block = spec.blueprint.block;
  return spec.Decodes() ? Shape{block.n, block.m, block.k}
                        : Shape{block.m, block.n, spec.StepDepth()};
}

Style Style::Of(const Spec& spec) {
  const Blueprint& blueprint = spec.blueprint;
  Style style = {.dtype = spec.CallerType(),
                 .lhs_column_major = blueprint.lhs.major == Major::kMn,
                 .rhs_column_major = blueprint.rhs.major == Major::kK,
                 .lhs_alignment = spec.AlignmentOf(Side::kLhs),
                 .rhs_alignment = spec.AlignmentOf(Side::kRhs),
                 .out_alignment = 16};
  if (spec.ScalesSteps()) {
    style.lhs_scale = {.block = {1, kScaleBlock}};
    style.rhs_scale = {
        .block = {kScaleBlock, blueprint.promotion == Promotion::kByBlock
                                   ? kScaleBlock
                                   : 1}};
  }
  if (spec.Decodes()) {
    style = style.Swapped();
    style.weights = {.format = blueprint.weights};
  }
  if (spec.TakesTerms()) style.least_depth = 128;
  return style;
}

Style Style::Swapped() const {
  const auto turned = [](std::optional<Scaling> scaling) {
    if (scaling) std::swap(scaling->block.rows, scaling->block.cols);
    return scaling;
  };
  Style style = *this;
  style.lhs_column_major = !rhs_column_major;
  style.rhs_column_major = !lhs_column_major;
  std::swap(style.lhs_alignment, style.rhs_alignment);
  style.lhs_scale = turned(rhs_scale);
  style.rhs_scale = turned(lhs_scale);
  return style;
}

Case Style::Product(int64_t m, int64_t n, int64_t k,
                    const Extents& batch) const {
  if (k < least_depth) k += least_depth;
  if (weights && k == 0) k = 1;
  return {.lhs = Lhs(Shaped(batch, m, k)),
          .rhs = Rhs(Shaped(batch, k, n)),
          .out = Out(Shaped(batch, m, n)),
          .lhs_scale = lhs_scale,
          .rhs_scale = rhs_scale,
          .weights = weights};
}

Tensor Style::Lhs(const Extents& shape) const {
  return Aligned(dtype, shape, lhs_column_major, lhs_alignment);
}

Tensor Style::Rhs(const Extents& shape) const {
  return Aligned(dtype, shape, rhs_column_major, rhs_alignment);
}

Tensor Style::Out(const Extents& shape) const {
  return Aligned(lhs_scale ? DType::kBf16 : UsualOutOf(dtype), shape,
                 /*column_major=*/false, out_alignment);
}

}  // namespace weft::test
