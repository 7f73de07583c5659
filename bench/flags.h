// The command line of //bench:matmul, checked and turned into a request.

#ifndef WEFT_BENCH_FLAGS_H_
#define WEFT_BENCH_FLAGS_H_

#include <filesystem>
#include <ostream>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "weft/bench/input/product.h"
#include "weft/bench/input/variant.h"
#include "weft/bench/measure.h"

namespace weft::bench {

struct Request {
  std::string device;
  Variant variant;
  std::vector<Product> products;  // Empty if the user named none.
  Settings settings;
  bool list_kernels = false;
  std::filesystem::path report;
  std::filesystem::path tuning;
  bool tune = false;
  std::filesystem::path sweep;
};

// Reads the flags, which Abseil has parsed, and any shapes file.
absl::StatusOr<Request> RequestFromFlags(std::ostream& notices);

}  // namespace weft::bench

#endif  // WEFT_BENCH_FLAGS_H_
