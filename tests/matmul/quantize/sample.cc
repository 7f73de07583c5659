// The manual's sample of quantizing activations.

#include <cstdint>

#include "absl/status/status.h"
#include "weft/matmul/matmul.h"
#include "weft/matmul/quantize.h"

namespace sample {

struct Layer {
  weft::View weights;
  weft::Scale weight_scale;
  int64_t hidden = 0;
  int64_t features = 0;
};

absl::Status Project(weft::Device& device, const Layer& layer, int64_t tokens,
                     const weft::Bf16* x, weft::E4m3* codes, float* scales,
                     weft::Bf16* y) {
  const auto& [weights, weight_scale, hidden, features] = layer;

  const weft::Quantization quantization = {
      .in = weft::RowMajor(x, {tokens, hidden}),
      .out = weft::RowMajor(codes, {tokens, hidden}),  // a weft::E4m3*
      .scales = weft::RowMajor(scales, {tokens, (hidden + 127) / 128}),
      .block = {1, 128}};
  absl::Status status = weft::Quantize(device, quantization);
  if (!status.ok()) return status;
  return weft::Matmul(device, {.lhs = quantization.out,
                               .rhs = weights,
                               .out = weft::RowMajor(y, {tokens, features}),
                               .lhs_scale = quantization.scale(),
                               .rhs_scale = weight_scale});
}

}  // namespace sample
