#include "weft/bench/input/product.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "weft/bench/input/routing.h"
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
  const bool one_record =
      product.weights == WeightFormat::kMxfp4 || product.group >= product.k;
  return {.format = product.weights,
          .is_stacked = product.gate == Gate::kStacked,
          .group =
              one_record ? SlabLayout::kDepth : static_cast<int>(product.group),
          .depth = RoundUp(product.k, SlabLayout::kDepth)};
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
  if (product.scaling == Scaling::kRow) {
    lhs += 4 * m;
    rhs += 4 * n;
  } else if (product.scaling == Scaling::kBlock) {
    lhs += 4 * m * std::ceil(k / 128);
    rhs += 4 * std::ceil(n / 128) * std::ceil(k / 128);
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

absl::string_view WithoutZeroFraction(absl::string_view number) {
  for (const char* zeros : {".0", ",0", ".00", ",00"}) {
    if (absl::ConsumeSuffix(&number, zeros)) break;
  }
  return number;
}

absl::StatusOr<int64_t> ParseExtent(absl::string_view text) {
  int64_t extent = 0;
  if (!absl::SimpleAtoi(WithoutZeroFraction(text), &extent) || extent < 1) {
    return Invalid(
        "\"%s\" is not a whole number from 1 to 2^63 - 1 in plain digits, "
        "without separators",
        text);
  }
  return extent;
}

absl::StatusOr<Product> ParseProduct(absl::string_view shape,
                                     absl::string_view layout) {
  const std::vector<absl::string_view> extents =
      absl::StrSplit(shape, absl::ByAnyChar("xX"));
  if (extents.size() != 3) {
    return Invalid("the shape \"%s\" is not MxNxK, such as 384x2304x768",
                   shape);
  }
  Product product;
  WEFT_ASSIGN_OR_RETURN(product.m, ParseExtent(extents[0]));
  WEFT_ASSIGN_OR_RETURN(product.n, ParseExtent(extents[1]));
  WEFT_ASSIGN_OR_RETURN(product.k, ParseExtent(extents[2]));
  product.trans_a = absl::StartsWithIgnoreCase(layout, "t");
  product.trans_b = absl::EndsWithIgnoreCase(layout, "t");
  if (!absl::EqualsIgnoreCase(layout, LayoutText(product))) {
    return Invalid("the layout \"%s\" is not nn, nt, tn or tt", layout);
  }
  return product;
}

}  // namespace weft::bench
