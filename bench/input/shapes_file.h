// Reads a CSV file of products. docs/benchmark.md describes its columns.

#ifndef WEFT_BENCH_INPUT_SHAPES_FILE_H_
#define WEFT_BENCH_INPUT_SHAPES_FILE_H_

#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "weft/bench/input/product.h"
#include "weft/bench/input/variant.h"

namespace weft::bench {

struct Shapes {
  std::vector<Product> products;
  std::vector<std::string> ignored_columns;
};

// `defaults` has the words that a row lacks. An error names the line at fault.
absl::StatusOr<Shapes> ParseShapes(absl::string_view text,
                                   const Variant& defaults = {});
absl::StatusOr<Shapes> ReadShapesFile(const std::filesystem::path& path,
                                      const Variant& defaults = {});

}  // namespace weft::bench

#endif  // WEFT_BENCH_INPUT_SHAPES_FILE_H_
