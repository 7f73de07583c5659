#include "weft/matmul/weights/record.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "weft/matmul/weights/arithmetic.h"
#include "weft/runtime/status.h"

namespace weft::weights {
namespace {

// A subnormal f16 may lose as much of a scale as a normal bf16 can.
constexpr double kMostScaleError = 0x1p-8;

// The field is 0 for a subnormal.
uint32_t ExponentField(DType activations, double value) {
  return BitsIn(activations, value) >> (activations == DType::kF16 ? 10 : 7);
}

bool IsPowerOfTwo(float value) {
  int exponent = 0;
  return std::frexp(value, &exponent) == 0.5F;
}

double LargestUnscaled(const Block& block) {
  double largest = 0;
  for (const uint8_t code : block.codes) {
    largest = std::max(
        largest, std::abs(Unscaled(block.format, code, block.zero_point)));
  }
  return largest;
}

// Why the type cannot hold the block, or null. Only a large scale needs a look
// at the codes.
const char* Misfit(const Block& block, DType activations) {
  const double scale = RoundedTo(activations, block.scale);
  if (std::isinf(scale)) return "overflows";
  if (std::abs(scale - block.scale) > std::abs(block.scale) * kMostScaleError ||
      (block.format == WeightFormat::kMxfp4 &&
       ExponentField(activations, scale) == 0)) {
    return "is too small for";
  }
  const auto overflows = [&](double unscaled) {
    return std::isinf(RoundedTo(activations, unscaled * scale));
  };
  if (overflows(LargestCode(block.format)) &&
      overflows(LargestUnscaled(block))) {
    return "makes a weight overflow";
  }
  return nullptr;
}

}  // namespace

absl::StatusOr<uint32_t> RecordOf(const Block& block, DType activations) {
  const bool is_mxfp4 = block.format == WeightFormat::kMxfp4;
  if (!std::isfinite(block.scale)) {
    return Invalid("the scale is %g%s", block.scale,
                   is_mxfp4 ? " (exponent 255)" : "");
  }
  if (is_mxfp4 && !IsPowerOfTwo(block.scale)) {
    return Invalid("the scale %g is not a power of two", block.scale);
  }
  float scale = block.scale;
  if (const char* misfit = Misfit(block, activations)) {
    if (LargestUnscaled(block) != 0) {
      return Invalid("the scale %g %s %s%s", scale, misfit, NameOf(activations),
                     Misfit(block, DType::kBf16) == nullptr
                         ? "; bf16 activations would take it"
                         : "");
    }
    scale = 1;
  }
  if (is_mxfp4) return ExponentField(activations, scale);
  const int zero = block.zero_point + ZeroPointBias(block.format, activations);
  return uint32_t{BitsIn(activations, zero)} << 16 | BitsIn(activations, scale);
}

}  // namespace weft::weights
