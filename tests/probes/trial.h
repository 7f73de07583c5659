// One launch of a probe kernel, with the output that the manuals promise.

#ifndef WEFT_TESTS_PROBES_TRIAL_H_
#define WEFT_TESTS_PROBES_TRIAL_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "weft/platform/numeric.h"
#include "weft/platform/tensor_map.h"
#include "weft/runtime/device.h"
#include "weft/tests/probes/probe_kernel.h"

namespace weft::probes {

using Bytes = std::vector<uint8_t>;

// Every byte of the output starts as this.
inline constexpr uint8_t kUntouched = 0xA5;

struct Trial {
  std::string kernel;
  std::string label;  // Tells it from its probe's other trials.
  Arguments arguments = {};
  int blocks = 1;
  int dependent_launches = 0;  // How many more follow the first.
  Bytes input;

  // The tensor lies `map_offset` bytes into the input, or into the output.
  std::optional<TensorMapSpec> map;
  int map_offset = 0;
  bool maps_output = false;

  Bytes expected;
  // Outputs agree if these have the same bits, are both NaN, or are nonzero and
  // within the relative tolerance.
  DType element = DType::kI32;
  double tolerance = 0;
};

// Whether this build has kernels for the architecture's GPUs, or its simulator.
bool IsLinked(std::string_view architecture, bool on_gpu);

absl::StatusOr<Bytes> RunTrial(Device& device, const Trial& trial);

// Counts the elements that differ, and shows the first few.
absl::Status Compare(const Trial& trial, const Bytes& got, const Bytes& wanted);

// Runs the trial and compares its output with `expected`.
absl::Status Check(Device& device, const Trial& trial);

// The two FP8 types that the architecture's instructions would take.
std::vector<DType> Fp8Types(const Architecture& architecture);

// Building blocks for inputs and expectations.
Bytes Encode(DType dtype, const std::vector<double>& values);
std::vector<double> Decode(DType dtype, const Bytes& bytes);
Bytes RandomBytes(int count, int seed = 0);
Bytes Join(const std::vector<Bytes>& parts);
void CopyBytes(Bytes& to, int to_offset, const Bytes& from, int from_offset,
               int count);

// `value(0)` to `value(count - 1)`.
template <class Function>
std::vector<double> Tabulate(int count, Function value) {
  std::vector<double> values(count);
  for (int i = 0; i < count; ++i) values[i] = value(i);
  return values;
}

// Item i of the result is item `source(i)` of `from`.
template <class Function>
Bytes Rearrange(const Bytes& from, int item_bytes, Function source) {
  Bytes to(from.size());
  for (int i = 0; i * item_bytes < std::ssize(from); ++i) {
    CopyBytes(to, i * item_bytes, from, source(i) * item_bytes, item_bytes);
  }
  return to;
}

}  // namespace weft::probes

#endif  // WEFT_TESTS_PROBES_TRIAL_H_
