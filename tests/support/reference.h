// The product in f64 on the host, with the error that docs/api.md allows. It
// shares no code with the library but the conversions.

#ifndef WEFT_TESTS_SUPPORT_REFERENCE_H_
#define WEFT_TESTS_SUPPORT_REFERENCE_H_

#include <vector>

#include "absl/status/status.h"
#include "weft/matmul/problem.h"
#include "weft/tests/support/case.h"

namespace weft::test {

// Each operand's elements, with the last axis fastest. Empty if absent.
struct Inputs {
  std::vector<double> lhs;
  std::vector<double> rhs;
  std::vector<double> acc;
  std::vector<double> bias;
  std::vector<double> lhs_scale;
  std::vector<double> rhs_scale;
  std::vector<double>
      out;  // Before a grouped product, which may leave some as it is.
};

// An output before it is rounded to out's type.
struct Expected {
  double value = 0;
  double tolerance = 0;
};

std::vector<Expected> Reference(const Case& test_case, const Inputs& inputs,
                                Precision precision);

// Each output must be what some value within the tolerance rounds to.
absl::Status Compare(const Tensor& out, const std::vector<double>& actual,
                     const std::vector<Expected>& expected);

}  // namespace weft::test

#endif  // WEFT_TESTS_SUPPORT_REFERENCE_H_
