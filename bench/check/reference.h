// Compares every output of a product with its value in f64.

#ifndef WEFT_BENCH_CHECK_REFERENCE_H_
#define WEFT_BENCH_CHECK_REFERENCE_H_

#include <cstdint>
#include <string>
#include <vector>

#include "weft/bench/check/inputs.h"
#include "weft/bench/input/product.h"

namespace weft::bench {

struct Verdict {
  // The largest error as a share of its tolerance. NaN counts as infinite.
  double error = 0;
  int64_t wrong_outputs = 0;
  std::string complaint;  // Names the worst output, if any is wrong.
};

// The product of the inputs that `Operand` makes.
class Reference {
 public:
  explicit Reference(const Product& product);

  // `out` is dense host memory of the product's output type.
  Verdict Check(const void* out) const;

 private:
  void SumBlock(int64_t first_row, int64_t first_column);
  template <class T>
  Verdict CheckRows(const T* out, int64_t begin, int64_t end) const;

  Product product_;
  Operand lhs_;
  Operand rhs_;
  std::vector<double> sums_;  // For each pair of pool lines.
};

}  // namespace weft::bench

#endif  // WEFT_BENCH_CHECK_REFERENCE_H_
