// Compares every output of a product with its value in f64.

#ifndef WEFT_BENCH_CHECK_REFERENCE_H_
#define WEFT_BENCH_CHECK_REFERENCE_H_

#include <cstdint>
#include <string>
#include <vector>

#include "weft/bench/check/inputs.h"
#include "weft/bench/check/tolerance.h"
#include "weft/bench/input/product.h"

namespace weft::bench {

struct Verdict {
  // The largest error as a share of its tolerance. NaN counts as infinite.
  double error = 0;
  int64_t wrong_outputs = 0;
  std::string complaint;  // Names the worst output, if any is wrong.
};

// Whether a gate gets the sums themselves, or reads them in the output's type.
enum class Gating : uint8_t { kFused, kSeparate };

// The product of the inputs that `Operand` makes.
class Reference {
 public:
  explicit Reference(const Product& product);

  // `out` is dense host memory of the product's output type.
  Verdict Check(const void* out, Gating gating = Gating::kFused) const;

 private:
  // Returns the sums of `term(lhs) * term(rhs)` for each pair of pool lines.
  template <class Term>
  std::vector<double> SumPools(Term term) const;
  template <class Term>
  void SumBlock(int64_t first_row, int64_t first_column, Term term,
                std::vector<double>& table) const;
  // `row` counts through all the matrices.
  void ExpectRow(int64_t row, Gating gating,
                 std::vector<Estimate>& expected) const;
  template <class T>
  Verdict CheckRows(const T* out, int64_t begin, int64_t end,
                    Gating gating) const;

  Product product_;
  Operand lhs_;
  Operand rhs_;
  Tolerance tolerance_;
  std::vector<int32_t> offsets_;  // Empty unless it is grouped.
  std::vector<double> sums_;
  std::vector<double> magnitudes_;  // Empty unless it is FP8.
};

}  // namespace weft::bench

#endif  // WEFT_BENCH_CHECK_REFERENCE_H_
