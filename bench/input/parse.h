// Reads the numbers and shapes that people type.

#ifndef WEFT_BENCH_INPUT_PARSE_H_
#define WEFT_BENCH_INPUT_PARSE_H_

#include <cstdint>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "weft/bench/input/product.h"

namespace weft::bench {

// Turns "8.0" and "8,00" into "8". It leaves "8.000", whose value depends on
// the writer's locale.
absl::string_view WithoutZeroFraction(absl::string_view number);

// Reads a positive whole number that has no thousands separators.
absl::StatusOr<int64_t> ParseExtent(absl::string_view text);

// Reads "MxNxK" and a layout such as "nt".
absl::StatusOr<Product> ParseProduct(absl::string_view shape,
                                     absl::string_view layout);

}  // namespace weft::bench

#endif  // WEFT_BENCH_INPUT_PARSE_H_
