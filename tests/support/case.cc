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

Case Dense(DType dtype, int64_t m, int64_t n, int64_t k) {
  return {.lhs = {dtype, {m, k}},
          .rhs = {dtype, {k, n}},
          .out = {dtype == DType::kI8 ? DType::kI32 : dtype, {m, n}}};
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
      c.seed);
}

}  // namespace weft::test
