// A product for a test to run, described without any memory.

#ifndef WEFT_TESTS_SUPPORT_CASE_H_
#define WEFT_TESTS_SUPPORT_CASE_H_

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "weft/matmul/problem.h"

namespace weft::test {

// `batch` counts through the operand's own batch axes, the last one fastest.
struct Index {
  int64_t batch = 0;
  int64_t row = 0;
  int64_t col = 0;
};

// Of the element that comes `position` after the first.
Index IndexOf(const Extents& shape, int64_t position);

using Values = std::function<double(Index)>;

Values All(double value);

struct Tensor {
  DType dtype = DType::kF32;
  Extents shape;
  Extents strides = DenseStrides(shape);
  int offset = 0;  // Elements from a 256-byte boundary to the lowest one.
  Values values;   // Drawn from the case's seed if empty.
};

// Rows, or columns, start at multiples of `pitch_bytes`, and so do matrices.
Tensor Pitched(DType dtype, const Extents& shape, bool column_major,
               int pitch_bytes);

struct Scaling {
  Scale::Block block;
  Values
      values;  // Drawn if empty, and then hardly any two neighbours are equal.
  bool column_major = false;
  std::optional<Extents> batch;  // By default the input's.
};

// Makes rhs packed weights, all drawn. Only its type and shape then count.
struct Weights {
  WeightFormat format = WeightFormat::kInt4;
  int64_t group_size = 32;  // Or 0 for all of k.
  bool reordered = false;
};

struct Grouping {
  int64_t count() const {
    return are_ranges ? std::ssize(offsets) / 2 : std::ssize(offsets) - 1;
  }

  std::vector<int32_t> offsets;
  Groups::Along along = Groups::Along::kRows;
  bool are_ranges = false;  // Each group has its own beginning and end.
};

struct Case {
  Tensor lhs;
  Tensor rhs;
  Tensor out;
  std::optional<Tensor> acc;
  std::optional<Tensor> bias;
  double alpha = 1;
  double beta = 1;
  Activation activation = Activation::kNone;
  bool in_place = false;  // acc is out, and starts with out's values.
  std::optional<DType> device_scalars;  // Puts alpha and beta in memory.
  // Draws small integers, and expects no rounding before the activation.
  // Otherwise draws from (-1, 1), and allows the documented error.
  bool exact = true;
  uint64_t seed = 1;
  Values result;  // If set, what out must also be, exactly.
  std::optional<Scaling> lhs_scale;
  std::optional<Scaling> rhs_scale;
  std::optional<Weights> weights;
  Gate gate = Gate::kNone;
  std::optional<Grouping> groups;
};

DType UsualOutOf(DType input);

// Dense and row-major, with every operand of one type, but i32 out for i8 and
// bf16 for FP8.
Case Dense(DType dtype, int64_t m, int64_t n, int64_t k);

// What holds the scales of `input`.
Tensor ScalesOf(const Tensor& input, const Scaling& scaling);

// One line that is enough to write the case again.
std::string Describe(const Case& test_case);

}  // namespace weft::test

#endif  // WEFT_TESTS_SUPPORT_CASE_H_
