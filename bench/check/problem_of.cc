#include "weft/bench/check/problem_of.h"

#include <cstdint>
#include <optional>

#include "weft/bench/input/scale_layout.h"
#include "weft/matmul/weights.h"

namespace weft::bench {
namespace {

// Returns the last two extents or strides, after `batch` if there are matrices.
Extents Axes(std::optional<int64_t> matrices, int64_t batch, int64_t rows,
             int64_t columns) {
  return matrices ? Extents{batch, rows, columns} : Extents{rows, columns};
}

template <class Data>
auto Dense(DType dtype, Data* data, std::optional<int64_t> matrices,
           int64_t rows, int64_t columns, bool transposed) {
  const Extents shape = Axes(matrices, matrices.value_or(1), rows, columns);
  return Strided(dtype, data, shape, DenseStrides(shape, transposed));
}

Scale ScaleOf(const Product& product, Side side, const void* data,
              std::optional<int64_t> matrices, int64_t lines) {
  const ScaleLayout layout =
      ScaleLayoutOf(product.scaling, side, lines, product.k);
  const auto axes = [&](int64_t batch, int64_t line, int64_t depth) {
    return side == Side::kLhs ? Axes(matrices, batch, line, depth)
                              : Axes(matrices, batch, depth, line);
  };
  const Extents block = axes(0, layout.block_lines, layout.block_depth);
  return {
      .values = Strided(
          DType::kF32, data,
          axes(matrices.value_or(1), layout.line_blocks, layout.depth_blocks),
          axes(layout.size(), layout.line_stride(), layout.depth_stride())),
      .block = {block[block.rank() - 2], block[block.rank() - 1]}};
}

}  // namespace

Problem ProblemOf(const Product& product, const Pointers& pointers) {
  // How many matrices lhs and out have, and rhs, if they have such an axis.
  std::optional<int64_t> left, right;
  if (product.batch > 1 || product.grouped()) right = product.batch;
  if (!product.grouped()) left = right;
  const int64_t m = product.grouped() ? product.batch * product.m : product.m;
  const int64_t n = product.n, k = product.k;
  Problem problem = {
      .lhs = Dense(product.dtype, pointers.lhs, left, m, k, product.trans_a),
      .rhs = Dense(product.dtype, pointers.rhs, right, k, n, product.trans_b),
      .out = Dense(OutputType(product), pointers.out, left, m,
                   product.out_columns(), false),
      .activation = product.activation,
      .gate = product.gate};
  if (product.packed()) {
    problem.rhs =
        WeightsDescription{product.dtype, right, k, n, PackingOf(product)}.At(
            pointers.rhs);
  }
  if (product.scaled()) {
    problem.lhs_scale =
        ScaleOf(product, Side::kLhs, pointers.lhs_scale, left, m);
    problem.rhs_scale =
        ScaleOf(product, Side::kRhs, pointers.rhs_scale, right, n);
  }
  if (product.grouped()) {
    problem.groups = Groups{
        Strided(DType::kI32, pointers.offsets, {product.batch + 1}, {1})};
  }
  return problem;
}

}  // namespace weft::bench
