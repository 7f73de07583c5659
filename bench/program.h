// What the benchmark programs do on the way in and out.

#ifndef WEFT_BENCH_PROGRAM_H_
#define WEFT_BENCH_PROGRAM_H_

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"

namespace weft::bench {

// Parses Google Benchmark's flags and Abseil's, and returns the exit code that
// `body` does. An error is printed, and exits with 2. Under `bazel run` it
// first returns to the user's directory, so that relative paths work.
int RunProgram(int argc, char** argv, const char* usage,
               absl::FunctionRef<absl::StatusOr<int>()> body);

}  // namespace weft::bench

#endif  // WEFT_BENCH_PROGRAM_H_
