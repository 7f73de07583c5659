#include "weft/bench/input/product.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "weft/bench/input/routing.h"
#include "weft/matmul/weights/arrangement.h"
#include "weft/runtime/status.h"

namespace weft::bench {
namespace {

// A class says what limits a product's speed. It is judged on an H100, so that
// it is the same on every device.
const char* Classify(const Product& product) {
  const int64_t m = product.m, n = product.n, k = product.k;
  const int64_t pitches =
      (product.trans_a ? m : k) | (product.trans_b ? k : n) | n;
  if (pitches % 8 != 0) return "unaligned";
  if (product.batch > 1) {
    return std::max({m, n, k}) <= 128 ? "small_batched" : "batched";
  }
  if (k >= 8192 && k / 8 >= std::max(m, n)) return "deep_k";
  if (std::min(m, n) <= 128) return "skinny";
  const double blocks = std::ceil(static_cast<double>(m) / 128) *
                        std::ceil(static_cast<double>(n) / 256);
  return blocks >= 3 * 132 ? "large" : "mid";
}

// Without the padding, which no kernel reads.
double ScaleBytes(const Product& product, Side side, int64_t lines) {
  const ScaleLayout layout =
      ScaleLayoutOf(product.scaling, side, lines, product.k);
  return sizeof(float) *
         static_cast<double>(layout.line_blocks * layout.depth_blocks);
}

}  // namespace

absl::Status CheckExtents(const Product& product) {
  if (product.gated() && product.n % 2 != 0) {
    return Invalid("a gate pairs columns up, but n is %d", product.n);
  }
  if (product.grouped() && product.trans_a) {
    return Invalid("the benchmark's grouped products have a row-major lhs");
  }
  if (product.grouped() && product.m > INT32_MAX / product.batch) {
    return Invalid("its experts have more rows than an i32 offset can count");
  }
  if (product.packed() && std::max(product.n, product.k) > 1 << 30) {
    return Invalid("packed weights have at most 2^30 rows and columns");
  }
  if ((product.packed() || product.scaled()) &&
      MultiplyAdds(product) > 0x1p62) {
    return Invalid("it is over 2^62 multiply-adds");
  }
  return absl::OkStatus();
}

DType OutputType(const Product& product) {
  if (product.dtype == DType::kI8 && !product.scaled()) return DType::kI32;
  return BytesOf(product.dtype) == 1 ? DType::kBf16 : product.dtype;
}

Packing PackingOf(const Product& product) {
  Packing packing =
      weights::PackingInOrder(product.weights, product.k, product.group);
  packing.is_stacked = product.gate == Gate::kStacked;
  return packing;
}

double MultiplyAdds(const Product& product) {
  return static_cast<double>(product.batch) * static_cast<double>(product.m) *
         static_cast<double>(product.n) * static_cast<double>(product.k);
}

double OperandBytes(const Product& product) {
  const auto m = static_cast<double>(product.m);
  const auto n = static_cast<double>(product.n);
  const auto k = static_cast<double>(product.k);
  double lhs = m * k * BytesOf(product.dtype);
  double rhs =
      product.packed()
          ? static_cast<double>(PackingOf(product).MatrixBytes(product.n))
          : n * k * BytesOf(product.dtype);
  if (product.scaled()) {
    lhs += ScaleBytes(product, Side::kLhs, product.m);
    rhs += ScaleBytes(product, Side::kRhs, product.n);
  }
  const double out = m * static_cast<double>(product.out_columns()) *
                     BytesOf(OutputType(product));
  const int64_t idle = product.grouped() ? IdleExperts(product.batch) : 0;
  return static_cast<double>(product.batch) * (lhs + out) +
         static_cast<double>(product.batch - idle) * rhs;
}

std::string ShapeText(const Product& product) {
  return absl::StrCat(product.batch > 1 ? absl::StrCat(product.batch, "*") : "",
                      product.m, "x", product.n, "x", product.k);
}

std::string LayoutText(const Product& product) {
  return {product.trans_a ? 't' : 'n', product.trans_b ? 't' : 'n'};
}

std::string Label(const Product& product) {
  std::string label = absl::StrCat(
      product.source, product.source.empty() ? "" : "/", product.name);
  std::ranges::replace_if(label, absl::ascii_iscntrl, ' ');
  return label;
}

Product Completed(Product product) {
  if (product.name.empty()) product.name = ShapeText(product);
  if (product.shape_class.empty()) product.shape_class = Classify(product);
  return product;
}

}  // namespace weft::bench
