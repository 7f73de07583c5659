// Weights in the layout that kernels read, and the view that names them.

#ifndef WEFT_MATMUL_WEIGHTS_PACKED_H_
#define WEFT_MATMUL_WEIGHTS_PACKED_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "weft/matmul/global/packing.h"
#include "weft/matmul/view.h"
#include "weft/platform/numeric.h"

namespace weft {

// All that a program need keep once the bytes are on the device.
struct WeightsDescription {
  friend bool operator==(const WeightsDescription&,
                         const WeightsDescription&) = default;

  int64_t size_bytes() const {
    return experts.value_or(1) * packing.MatrixBytes(n);
  }

  // The rhs of a product: [k, n], or [experts, k, n]. The pointer is where the
  // bytes were copied to, and must be aligned to 16 bytes.
  View At(const void* device_pointer) const {
    if (!experts) return {activations, device_pointer, {k, n}, {0, 0}, packing};
    const int64_t stride = packing.MatrixBytes(n) / BytesOf(activations);
    return {
        activations, device_pointer, {*experts, k, n}, {stride, 0, 0}, packing};
  }

  DType activations = DType::kF16;
  std::optional<int64_t> experts;
  int64_t k = 0;
  int64_t n = 0;
  Packing packing;
};

// Made by Pack and Parse. It owns host memory only.
class PackedWeights {
 public:
  PackedWeights(const WeightsDescription& description,
                std::vector<uint8_t> bytes)
      : description_(description), bytes_(std::move(bytes)) {}

  // Reads what Serialize wrote, in this or any earlier release. DataLoss if it
  // is cut off or corrupt, FailedPrecondition if it is something else or of a
  // later format, and InvalidArgument if it is intact but breaks the format.
  static absl::StatusOr<PackedWeights> Parse(std::string_view stored);

  // The contents of a file: a header, and then bytes().
  std::string Serialize() const;

  // What to copy to the device.
  absl::Span<const uint8_t> bytes() const { return bytes_; }
  const WeightsDescription& description() const { return description_; }
  View At(const void* device_pointer) const {
    return description_.At(device_pointer);
  }

 private:
  WeightsDescription description_;
  std::vector<uint8_t> bytes_;
};

}  // namespace weft

#endif  // WEFT_MATMUL_WEIGHTS_PACKED_H_
