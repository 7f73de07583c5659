#include "weft/tests/matmul/weights/layers.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <random>

namespace weft::test {
namespace {

constexpr int kOutputs = 8;

// An int4 layer whose codes are all 9 and whose stored zero points are all 7.
absl::StatusOr<QuantizedWeights> UniformGptq(
    GptqVersion version, int k, int group_size,
    const std::vector<float>& group_scales,
    const std::vector<int32_t>& g_idx = {}) {
  const std::vector<uint32_t> qweight(k / 8 * kOutputs, 0x99999999);
  const std::vector<uint32_t> qzeros(group_scales.size(), 0x77777777);
  std::vector<float> scales;
  for (const float scale : group_scales) {
    scales.insert(scales.end(), kOutputs, scale);
  }
  GptqTensors tensors = {
      .version = version,
      .bits = 4,
      .group_size = group_size,
      .qweight = HostTensor::Of(qweight, {k / 8, kOutputs}),
      .qzeros = HostTensor::Of(qzeros, {group_scales.size(), 1}),
      .scales = HostTensor::Of(scales, {group_scales.size(), kOutputs})};
  if (!g_idx.empty()) tensors.g_idx = HostTensor::Of(g_idx, {k});
  return ImportGptq(tensors);
}

absl::StatusOr<QuantizedWeights> AlternatingGroups(int k) {
  std::vector<int32_t> g_idx(k);
  for (int i = 0; i < k; ++i) g_idx[i] = i % 2;
  return UniformGptq(GptqVersion::kV1, k, 128, {1, 3}, g_idx);
}

absl::StatusOr<QuantizedWeights> CountingAwq() {
  const std::vector<uint32_t> qweight(32, 0x76543210);
  const uint32_t qzeros[] = {0};
  const std::vector<float> scales(kOutputs, 1);
  return ImportAwq({.group_size = 32,
                    .qweight = HostTensor::Of(qweight, {32, 1}),
                    .qzeros = HostTensor::Of(qzeros, {1, 1}),
                    .scales = HostTensor::Of(scales, {1, kOutputs})});
}

}  // namespace

QuantizedWeights SeededWeights(WeightFormat format, int64_t k, int64_t n,
                               int64_t group_size, uint32_t seed) {
  std::mt19937 random(seed);
  const int codes = format == WeightFormat::kInt8 ? 256 : 16;
  QuantizedWeights matrix = {
      .format = format, .k = k, .n = n, .group_size = group_size};
  for (int64_t i = 0; i < n * k; ++i) matrix.codes.push_back(random() % codes);
  for (int64_t i = 0; i < n * CeilDiv(k, group_size); ++i) {
    float scale = std::ldexp(1.0F, static_cast<int>(random() % 12) - 10);
    if (format != WeightFormat::kMxfp4) {
      scale *= 1 + static_cast<float>(random() % 8192) / 8192;
      matrix.zero_points.push_back(random() % codes);
    }
    matrix.scales.push_back(scale);
  }
  return matrix;
}

QuantizedWeights Scattered(QuantizedWeights matrix, uint32_t seed) {
  std::mt19937 random(seed);
  matrix.group_of_k.resize(matrix.k);
  for (int32_t& group : matrix.group_of_k) group = random() % matrix.groups();
  return matrix;
}

QuantizedWeights WithBlock(WeightFormat format, float scale, int code) {
  QuantizedWeights matrix = SeededWeights(format, 96, 2, 32);
  matrix.scales.back() = scale;
  if (format != WeightFormat::kMxfp4) matrix.zero_points.back() = 0;
  std::fill(matrix.codes.end() - 32, matrix.codes.end(), 0);
  matrix.codes.back() = code;
  return matrix;
}

std::vector<QuantizedWeights> ExtremeWeights() {
  using enum WeightFormat;
  return {WithBlock(kInt4, 0, 3),        WithBlock(kInt4, -0.25, 3),
          WithBlock(kInt4, 0x3p-24, 15), WithBlock(kInt4, 2e-5, 15),
          WithBlock(kInt8, 65504, 1),    WithBlock(kInt4, 1e30, 0),
          WithBlock(kInt4, 1e-30, 0),    WithBlock(kMxfp4, 0x1p-14, 1),
          WithBlock(kMxfp4, 0x1p15, 3),  WithBlock(kMxfp4, 0x1p-127, 8),
          WithBlock(kMxfp4, 0x1p127, 0)};
}

std::vector<double> ValuesOf(const QuantizedWeights& matrix,
                             DType activations) {
  std::vector<double> values;
  values.reserve(matrix.n * matrix.k);
  for (int64_t i = 0; i < matrix.n * matrix.k; ++i) {
    values.push_back(matrix.ValueAt(i % matrix.k, i / matrix.k, activations));
  }
  return values;
}

std::vector<KnownProduct> KnownProducts() {
  const auto all = [](float value) { return std::vector(kOutputs, value); };
  std::vector<KnownProduct> products = {
      {"zero point of v1", UniformGptq(GptqVersion::kV1, 128, 128, {1}), 128,
       all(128)},
      {"zero point of v2", UniformGptq(GptqVersion::kV2, 128, 128, {1}), 128,
       all(256)},
      {"nibble order", CountingAwq(), 1, {0, 4, 1, 5, 2, 6, 3, 7}},
      {"activation order", AlternatingGroups(256), 128, all(256)},
      {"shard with partial groups", AlternatingGroups(128), 128, all(256)}};
  for (const int k : {96, 2880, 7392, 10944}) {
    for (const int group_size : {32, 128, k}) {
      products.push_back(
          {"k " + std::to_string(k) + " by " + std::to_string(group_size),
           UniformGptq(GptqVersion::kV1, k, group_size,
                       std::vector<float>(CeilDiv(k, group_size), 1)),
           k, all(k)});
    }
  }
  return products;
}

}  // namespace weft::test
