// One product to benchmark: its extents, its storage and what it is called.

#ifndef WEFT_BENCH_INPUT_PRODUCT_H_
#define WEFT_BENCH_INPUT_PRODUCT_H_

#include <cstdint>
#include <string>

#include "absl/status/status.h"
#include "weft/bench/input/scale_layout.h"
#include "weft/matmul/problem.h"
#include "weft/platform/numeric.h"

namespace weft::bench {

// out[m, n] = lhs[m, k] * rhs[k, n], `batch` times, all dense and row-major.
struct Product {
  // Then `batch` counts experts and `m` is the mean of their rows.
  bool grouped() const { return shape_class == "grouped"; }
  bool gated() const { return gate != Gate::kNone; }
  bool scaled() const { return scaling != Scaling::kNone; }
  bool packed() const { return weights != WeightFormat::kNone; }
  int64_t out_columns() const { return gated() ? n / 2 : n; }

  std::string source;  // The model or collection that it comes from.
  std::string name;
  std::string shape_class;
  int64_t batch = 1;
  int64_t m = 0;
  int64_t n = 0;
  int64_t k = 0;
  bool trans_a = false;        // lhs is stored as [k, m].
  bool trans_b = true;         // rhs is stored as [n, k], like a linear layer.
  DType dtype = DType::kBf16;  // With packed weights, that of lhs.
  WeightFormat weights = WeightFormat::kNone;
  int64_t group = 128;  // The k that a weight's scale covers, or Scale::kAll.
  Scaling scaling = Scaling::kNone;
  Gate gate = Gate::kNone;
  Activation activation = Activation::kNone;  // Only with a gate.
  Precision precision = Precision::kFull;

  friend bool operator==(const Product&, const Product&) = default;
};

// Says why the benchmark has no data for a product with such extents. What
// follows takes one that has passed.
absl::Status CheckExtents(const Product& product);

// Returns the input type, or for 8-bit inputs bf16, or i32 for unscaled i8.
DType OutputType(const Product& product);

// Returns what Pack makes of the product's weights.
Packing PackingOf(const Product& product);

// These two are doubles so that no extents can overflow them. The bytes are
// those that must move: weights count as packed, and an idle expert's not at
// all.
double MultiplyAdds(const Product& product);
double OperandBytes(const Product& product);

// Returns "MxNxK", after "BATCH*" where there is one.
std::string ShapeText(const Product& product);

// Returns "nt" and the like: a letter for lhs and one for rhs.
std::string LayoutText(const Product& product);

// Returns "source/name", fit for one line of a terminal.
std::string Label(const Product& product);

// Returns `product` with a name and a class made up for any that it lacks.
Product Completed(Product product);

}  // namespace weft::bench

#endif  // WEFT_BENCH_INPUT_PRODUCT_H_
