#include "weft/bench/input/parse.h"

#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "weft/runtime/status.h"

namespace weft::bench {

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
