// Reads one layer of a public checkpoint. Tensors have the names that they are
// stored under, and settings those of the checkpoint's configuration, which
// have no defaults. Scales may be f16, bf16 or f32.
//
// Below, f is the codes in a word, 32 / bits, and every division rounds up.

#ifndef WEFT_MATMUL_WEIGHTS_IMPORT_H_
#define WEFT_MATMUL_WEIGHTS_IMPORT_H_

#include <cstdint>
#include <optional>

#include "absl/status/statusor.h"
#include "weft/matmul/weights/host_tensor.h"
#include "weft/matmul/weights/quantized.h"

namespace weft {

// As a group_size: one group for all of k.
inline constexpr int64_t kWholeRow = -1;

// The configuration's checkpoint_format. No tensor shows which it is.
enum class GptqVersion : uint8_t {
  kUnset,
  kV1,  // "gptq", or none stated: zero points are stored less one.
  kV2,  // "gptq_v2"
};

struct GptqTensors {
  GptqVersion version = GptqVersion::kUnset;
  int bits = 0;  // 4 or 8.
  int64_t group_size = 0;
  HostTensor qweight;  // i32 [k / f, n]
  HostTensor qzeros;   // i32 [groups, n / f]
  HostTensor scales;   // [groups, n]
  // i32 [k]. Give it whenever it is stored. With it, qweight may be a range of
  // k whose qzeros and scales are still those of the whole layer.
  std::optional<HostTensor> g_idx;
};
absl::StatusOr<QuantizedWeights> ImportGptq(const GptqTensors& tensors);

// Four bits, in the packing that AWQ calls "gemm".
struct AwqTensors {
  int64_t group_size = 0;
  HostTensor qweight;  // i32 [k, n / 8]
  HostTensor qzeros;   // i32 [groups, n / 8]
  HostTensor scales;   // [groups, n]
};
absl::StatusOr<QuantizedWeights> ImportAwq(const AwqTensors& tensors);

// The format "pack-quantized".
struct CompressedTensors {
  int bits = 0;            // 4 or 8.
  int64_t group_size = 0;  // kWholeRow for the strategy "channel".
  std::optional<bool> symmetric;
  Extents weight_shape;      // {n, k}
  HostTensor weight_packed;  // i32 [n, k / f]
  HostTensor weight_scale;   // [n, groups]
  // i32 [n / f, groups], if and only if it is not symmetric.
  std::optional<HostTensor> weight_zero_point;
  std::optional<HostTensor> weight_g_idx;  // As GPTQ's g_idx.
};
absl::StatusOr<QuantizedWeights> ImportCompressedTensors(
    const CompressedTensors& tensors);

struct Mxfp4Tensors {
  HostTensor blocks;  // u8 [n, k / 32, 16] or [n, k / 2], low nibble first.
  HostTensor scales;  // u8 [n, k / 32]: exponents plus 127.
};
absl::StatusOr<QuantizedWeights> ImportMxfp4(const Mxfp4Tensors& tensors);

}  // namespace weft

#endif  // WEFT_MATMUL_WEIGHTS_IMPORT_H_
