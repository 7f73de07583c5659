#include "weft/matmul/weights/import.h"

#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <optional>
#include <utility>
#include <vector>

#include "weft/matmul/weights/arithmetic.h"
#include "weft/matmul/weights/limits.h"
#include "weft/matmul/weights/unpack.h"
#include "weft/platform/convert.h"
#include "weft/runtime/status.h"

namespace weft {
namespace {

using weights::BytesIn;
using weights::CheckTensor;
using weights::kAny;
using weights::TransposedWords;
using weights::UnpackAcrossRows;
using weights::UnpackAlongRows;

absl::Status CheckWords(const char* name, const HostTensor& tensor,
                        const Extents& shape) {
  return CheckTensor(name, tensor, {DType::kI32}, shape);
}

absl::StatusOr<int> CodesInWord(int bits) {
  if (bits == 4 || bits == 8) return 32 / bits;
  return Invalid("bits is %d, but must be 4 or 8", bits);
}

// An integer matrix with its sizes, and no tables yet.
absl::StatusOr<QuantizedWeights> Outline(int bits, int64_t k, int64_t n,
                                         int64_t group_size) {
  const WeightFormat format =
      bits == 4 ? WeightFormat::kInt4 : WeightFormat::kInt8;
  WEFT_RETURN_IF_ERROR(weights::CheckMatrix(format, k, n));
  if (group_size < 1 && group_size != kWholeRow) {
    return Invalid("group_size is %d, but must be positive, or -1 for all of k",
                   group_size);
  }
  return QuantizedWeights{
      .format = format,
      .k = k,
      .n = n,
      .group_size = group_size == kWholeRow ? k : Min(group_size, k)};
}

absl::Status ReadGroupOfK(const char* name,
                          const std::optional<HostTensor>& tensor,
                          QuantizedWeights& matrix) {
  if (!tensor) return absl::OkStatus();
  WEFT_RETURN_IF_ERROR(CheckWords(name, *tensor, {matrix.k}));
  matrix.group_of_k.resize(matrix.k);
  std::memcpy(matrix.group_of_k.data(), tensor->bytes.data(),
              tensor->bytes.size());
  return absl::OkStatus();
}

// Call it after ReadGroupOfK, since listed groups may be any number.
absl::Status ReadScales(const char* name, const HostTensor& tensor,
                        int group_axis, QuantizedWeights& matrix) {
  Extents shape = {matrix.n, matrix.n};
  shape[group_axis] =
      matrix.group_of_k.empty() ? CeilDiv(matrix.k, matrix.group_size) : kAny;
  WEFT_RETURN_IF_ERROR(CheckTensor(
      name, tensor, {DType::kF16, DType::kBf16, DType::kF32}, shape));
  const int64_t groups = tensor.shape[group_axis];
  const Extents strides = DenseStrides(tensor.shape);
  matrix.scales.reserve(matrix.n * groups);
  for (int64_t row = 0; row < matrix.n; ++row) {
    for (int64_t group = 0; group < groups; ++group) {
      const int64_t index =
          row * strides[1 - group_axis] + group * strides[group_axis];
      matrix.scales.push_back(static_cast<float>(ReadElement(
          tensor.dtype, &tensor.bytes[index * BytesOf(tensor.dtype)])));
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<QuantizedWeights> Checked(QuantizedWeights matrix) {
  WEFT_RETURN_IF_ERROR(matrix.Check());
  return matrix;
}

}  // namespace

absl::StatusOr<QuantizedWeights> ImportGptq(const GptqTensors& tensors) {
  const auto& [version, bits, group_size, qweight, qzeros, scales, g_idx] =
      tensors;
  if (version != GptqVersion::kV1 && version != GptqVersion::kV2) {
    return Invalid(
        "version must be given, as the checkpoint's configuration states it: "
        "v1 and v2 look alike, but their zero points differ by one");
  }
  WEFT_ASSIGN_OR_RETURN(const int fields, CodesInWord(bits));
  WEFT_RETURN_IF_ERROR(CheckWords("qweight", qweight, {kAny, kAny}));
  if (g_idx) WEFT_RETURN_IF_ERROR(CheckWords("g_idx", *g_idx, {kAny}));
  const int64_t k = g_idx ? g_idx->shape[0] : qweight.shape[0] * fields;
  const int64_t n = qweight.shape[1];
  WEFT_ASSIGN_OR_RETURN(QuantizedWeights matrix,
                        Outline(bits, k, n, group_size));
  WEFT_RETURN_IF_ERROR(CheckWords("qweight", qweight, {CeilDiv(k, fields), n}));
  WEFT_RETURN_IF_ERROR(ReadGroupOfK("g_idx", g_idx, matrix));
  WEFT_RETURN_IF_ERROR(ReadScales("scales", scales, /*group_axis=*/0, matrix));
  const int64_t groups = matrix.groups();
  WEFT_RETURN_IF_ERROR(
      CheckWords("qzeros", qzeros, {groups, CeilDiv(n, fields)}));

  std::vector<uint32_t> zeros = TransposedWords(qzeros);
  if (version == GptqVersion::kV1) {
    // GPTQModel subtracts from whole words, so a zero point of 0 has borrowed
    // from its neighbour. The carry of this sum pays it back.
    for (uint32_t& word : zeros) word += bits == 4 ? 0x11111111 : 0x01010101;
  }
  matrix.zero_points = UnpackAcrossRows(BytesIn(zeros), bits, n, groups);
  matrix.codes = UnpackAlongRows(BytesIn(TransposedWords(qweight)), bits, n, k);
  return Checked(std::move(matrix));
}

absl::StatusOr<QuantizedWeights> ImportAwq(const AwqTensors& tensors) {
  const auto& [group_size, qweight, qzeros, scales] = tensors;
  WEFT_RETURN_IF_ERROR(CheckWords("qweight", qweight, {kAny, kAny}));
  WEFT_ASSIGN_OR_RETURN(
      QuantizedWeights matrix,
      Outline(4, qweight.shape[0], 8 * qweight.shape[1], group_size));
  WEFT_RETURN_IF_ERROR(ReadScales("scales", scales, /*group_axis=*/0, matrix));
  WEFT_RETURN_IF_ERROR(
      CheckWords("qzeros", qzeros, {matrix.groups(), qweight.shape[1]}));

  const auto unpack = [&](const HostTensor& words) {
    return UnpackAcrossRows(BytesIn(TransposedWords(words)), 4, matrix.n,
                            words.shape[0], weights::FieldOrder::kEvenFirst);
  };
  matrix.zero_points = unpack(qzeros);
  matrix.codes = unpack(qweight);
  return Checked(std::move(matrix));
}

// Signed values are stored plus half their range, which cancels in
// code - zero point.
absl::StatusOr<QuantizedWeights> ImportCompressedTensors(
    const CompressedTensors& tensors) {
  const auto& [bits, group_size, symmetric, shape, packed, scales, zeros,
               g_idx] = tensors;
  WEFT_ASSIGN_OR_RETURN(const int fields, CodesInWord(bits));
  if (!symmetric.has_value()) return Invalid("symmetric must be given");
  if (*symmetric == zeros.has_value()) {
    return Invalid("symmetric is %s, but weight_zero_point is %s",
                   zeros ? "true" : "false", zeros ? "given" : "missing");
  }
  if (shape.rank() != 2) {
    return Invalid("weight_shape has %d extents, but must be {n, k}",
                   shape.rank());
  }
  const int64_t n = shape[0];
  const int64_t k = shape[1];
  WEFT_ASSIGN_OR_RETURN(QuantizedWeights matrix,
                        Outline(bits, k, n, group_size));
  WEFT_RETURN_IF_ERROR(
      CheckWords("weight_packed", packed, {n, CeilDiv(k, fields)}));
  WEFT_RETURN_IF_ERROR(ReadGroupOfK("weight_g_idx", g_idx, matrix));
  WEFT_RETURN_IF_ERROR(
      ReadScales("weight_scale", scales, /*group_axis=*/1, matrix));
  const int64_t groups = matrix.groups();
  if (zeros) {
    WEFT_RETURN_IF_ERROR(
        CheckWords("weight_zero_point", *zeros, {CeilDiv(n, fields), groups}));
    matrix.zero_points = UnpackAcrossRows(zeros->bytes, bits, n, groups);
  } else {
    matrix.zero_points.assign(n * groups, 1 << (bits - 1));
  }
  matrix.codes = UnpackAlongRows(packed.bytes, bits, n, k);
  return Checked(std::move(matrix));
}

absl::StatusOr<QuantizedWeights> ImportMxfp4(const Mxfp4Tensors& tensors) {
  constexpr int64_t kBlockBytes = weights::kMxfp4Group / 2;
  const auto& [blocks, scales] = tensors;
  WEFT_RETURN_IF_ERROR(
      CheckTensor("scales", scales, {DType::kI8}, {kAny, kAny}));
  const int64_t n = scales.shape[0];
  const int64_t groups = scales.shape[1];
  WEFT_RETURN_IF_ERROR(CheckTensor("blocks", blocks, {DType::kI8},
                                   blocks.shape.rank() == 2
                                       ? Extents{n, groups * kBlockBytes}
                                       : Extents{n, groups, kBlockBytes}));
  QuantizedWeights matrix = {.format = WeightFormat::kMxfp4,
                             .k = groups * weights::kMxfp4Group,
                             .n = n,
                             .group_size = weights::kMxfp4Group};
  matrix.codes = UnpackAlongRows(blocks.bytes, 4, n, matrix.k);
  matrix.scales.reserve(n * groups);
  for (const uint8_t exponent : scales.bytes) {
    matrix.scales.push_back(exponent == 255
                                ? std::numeric_limits<float>::quiet_NaN()
                                : std::ldexp(1.0F, exponent - 127));
  }
  return Checked(std::move(matrix));
}

}  // namespace weft
