// The manual's samples of quantized weights. They are compiled, not run.

#include <cstdint>
#include <string>
#include <vector>

#include "weft/matmul/matmul.h"
#include "weft/matmul/weights.h"  // @weft//matmul:weights
#include "weft/runtime/status.h"

namespace snippets {

absl::Status Layer(weft::Device& device, int64_t tokens, int64_t k, int64_t n,
                   const std::vector<int32_t>& qweight,
                   const std::vector<int32_t>& qzeros,
                   const std::vector<weft::F16>& scales,
                   const std::vector<int32_t>& g_idx, const weft::F16* x,
                   weft::F16* y) {
  WEFT_ASSIGN_OR_RETURN(
      const weft::QuantizedWeights layer,
      weft::ImportGptq(
          {.version = weft::GptqVersion::kV1,
           .bits = 4,
           .group_size = 128,
           .qweight = weft::HostTensor::Of(qweight, {k / 8, n}),
           .qzeros = weft::HostTensor::Of(qzeros, {k / 128, n / 8}),
           .scales = weft::HostTensor::Of(scales, {k / 128, n}),
           .g_idx = weft::HostTensor::Of(g_idx, {k})}));
  WEFT_ASSIGN_OR_RETURN(const weft::PackedWeights packed,
                        weft::Pack(layer, {.activations = weft::DType::kF16}));

  const weft::WeightsDescription weights = packed.description();
  WEFT_ASSIGN_OR_RETURN(const weft::Buffer buffer,
                        device.Allocate(weights.size_bytes()));
  WEFT_RETURN_IF_ERROR(device.CopyToDevice(buffer.data(), packed.bytes().data(),
                                           weights.size_bytes()));

  WEFT_RETURN_IF_ERROR(
      weft::Matmul(device, {.lhs = weft::RowMajor(x, {tokens, k}),
                            .rhs = weights.At(buffer.data()),
                            .out = weft::RowMajor(y, {tokens, n})}));
  return device.Synchronize({});
}

absl::StatusOr<weft::PackedWeights> GatedAndStored(
    const weft::QuantizedWeights& gate, const weft::QuantizedWeights& up) {
  WEFT_ASSIGN_OR_RETURN(const weft::QuantizedWeights both,
                        weft::Stack({gate, up}));
  WEFT_ASSIGN_OR_RETURN(const weft::PackedWeights packed,
                        weft::Pack(both, {.activations = weft::DType::kBf16,
                                          .gate = weft::Gate::kStacked}));

  const std::string contents = packed.Serialize();
  absl::StatusOr<weft::PackedWeights> again =
      weft::PackedWeights::Parse(contents);
  return again;
}

}  // namespace snippets
