#include "weft/tests/support/case.h"

#include <cstdint>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

namespace weft::test {
namespace {

std::string Describe(const char* name, const Tensor& tensor) {
  return absl::StrCat(
      name, " ", NameOf(tensor.dtype), "[", absl::StrJoin(tensor.shape, ","),
      "]:(", absl::StrJoin(tensor.strides, ","), ")+", tensor.offset, ", ");
}

std::string Describe(const char* name, const std::optional<Scaling>& scaling) {
  if (!scaling) return "";
  return absl::StrCat(
      ", ", name, " ", scaling->block.rows, "x", scaling->block.cols,
      scaling->column_major ? " by column" : "",
      scaling->batch ? " batch " + absl::StrJoin(*scaling->batch, ",") : "");
}

std::string DescribeFeatures(const Case& c) {
  std::string text =
      Describe("lhs_scale", c.lhs_scale) + Describe("rhs_scale", c.rhs_scale);
  if (c.weights) {
    absl::StrAppend(&text, ", ", NameOf(c.weights->format),
                    " weights in groups of ", c.weights->group_size,
                    c.weights->reordered ? ", reordered" : "");
  }
  if (c.gate != Gate::kNone) {
    text += c.gate == Gate::kStacked ? ", stacked" : ", interleaved";
  }
  if (c.groups) {
    absl::StrAppend(
        &text, c.groups->are_ranges ? ", ranges " : ", offsets ",
        absl::StrJoin(c.groups->offsets, ","),
        c.groups->along == Groups::Along::kRows ? " of m" : " of k");
  }
  return text;
}

}  // namespace

Index IndexOf(const Extents& shape, int64_t position) {
  const View view = {.shape = shape};
  const int64_t rows = view.ExtentFromEnd(2);
  const int64_t cols = view.ExtentFromEnd(1);
  return {position / cols / rows, position / cols % rows, position % cols};
}

Values All(double value) {
  return [value](Index /*index*/) { return value; };
}

Tensor Pitched(DType dtype, const Extents& shape, bool column_major,
               int pitch_bytes) {
  Extents padded = shape;
  int64_t& inner = padded[shape.rank() - (column_major ? 2 : 1)];
  inner = RoundUp(inner, Max(1, pitch_bytes / BytesOf(dtype)));
  return {dtype, shape, DenseStrides(padded, column_major)};
}

Tensor ScalesOf(const Tensor& input, const Scaling& scaling) {
  const int rank = input.shape.rank();
  Extents shape = scaling.batch.value_or(Extents());
  for (int axis = 0; !scaling.batch && axis < rank - 2; ++axis) {
    shape.Append(input.shape[axis]);
  }
  for (const int axis : {rank - 2, rank - 1}) {
    const int64_t block =
        axis == rank - 2 ? scaling.block.rows : scaling.block.cols;
    shape.Append(block == Scale::kAll ? 1 : CeilDiv(input.shape[axis], block));
  }
  return {DType::kF32, shape, DenseStrides(shape, scaling.column_major),
          /*offset=*/1, scaling.values};
}

DType UsualOutOf(DType input) {
  if (IsFp8(input)) return DType::kBf16;
  return input == DType::kI8 ? DType::kI32 : input;
}

Case Dense(DType dtype, int64_t m, int64_t n, int64_t k) {
  return {.lhs = {dtype, {m, k}},
          .rhs = {dtype, {k, n}},
          .out = {UsualOutOf(dtype), {m, n}}};
}

std::string Describe(const Case& test_case) {
  const Case& c = test_case;
  return absl::StrCat(
      Describe("lhs", c.lhs), Describe("rhs", c.rhs), Describe("out", c.out),
      c.acc ? Describe("acc", *c.acc) : "", c.in_place ? "in place, " : "",
      c.bias ? Describe("bias", *c.bias) : "", "alpha ", c.alpha, ", beta ",
      c.beta, c.device_scalars ? " on the device as " : "",
      c.device_scalars ? NameOf(*c.device_scalars) : "", ", activation ",
      static_cast<int>(c.activation), c.exact ? ", exact" : ", real", ", seed ",
      c.seed, DescribeFeatures(c));
}

}  // namespace weft::test
