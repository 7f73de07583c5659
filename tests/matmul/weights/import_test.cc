// The importers, against the formats' own packers and on bad input.

#include <algorithm>
#include <numeric>
#include <string>
#include <vector>

#include "gtest/gtest.h"
#include "weft/matmul/weights.h"
#include "weft/tests/matmul/weights/decoder.h"
#include "weft/tests/matmul/weights/layers.h"
#include "weft/tests/matmul/weights/vectors.h"
#include "weft/tests/support/status_matchers.h"

namespace weft::test {
namespace {

TEST(Import, AgreesWithEachFormatsOwnPacker) {
  for (const auto& [name, vector] : ReadVectors()) {
    SCOPED_TRACE(name);
    ASSERT_OK_AND_ASSIGN(const QuantizedWeights matrix, vector.Import());
    EXPECT_EQ(Extents(matrix.n, matrix.k), vector.tensors.at("expected").shape);
    EXPECT_EQ(ValuesOf(matrix, vector.activations()), vector.Expected());
    ASSERT_OK_AND_ASSIGN(const PackedWeights packed,
                         Pack(matrix, {vector.activations()}));
    EXPECT_EQ(Decode(packed.Serialize()), vector.Expected());
  }
}

TEST(Import, GivesTheKnownProducts) {
  for (const auto& [name, matrix, ones, out] : KnownProducts()) {
    SCOPED_TRACE(name);
    ASSERT_OK(matrix.status());
    ASSERT_OK_AND_ASSIGN(const PackedWeights packed,
                         Pack(*matrix, {DType::kF16}));
    const std::vector<double> values = Decode(packed.Serialize());
    ASSERT_EQ(matrix->n, std::ssize(out));
    for (int n = 0; n < matrix->n; ++n) {
      const double* const row = &values[n * matrix->k];
      EXPECT_EQ(std::accumulate(row, row + ones, 0.0), out[n]);
    }
  }
}

TEST(Import, TakesAnOddKAndUnalignedBytes) {
  const uint8_t file[] = {0, 0x98, 0x0A, 0xFF, 0xFF, 0x00, 0x40};
  ASSERT_OK_AND_ASSIGN(
      const QuantizedWeights matrix,
      ImportCompressedTensors(
          {.bits = 4,
           .group_size = kWholeRow,
           .symmetric = true,
           .weight_shape = {1, 3},
           .weight_packed = {DType::kI32, {1, 1}, {file + 1, 4}},
           .weight_scale = {DType::kF16, {1, 1}, {file + 5, 2}}}));
  EXPECT_EQ(ValuesOf(matrix, DType::kF16), (std::vector<double>{0, 2, 4}));
}

TEST(Import, UnstacksExperts) {
  std::vector<uint8_t> blocks(32, 0x22);
  blocks[16] = 0x7F;
  const uint8_t scales[] = {127, 129};
  ASSERT_OK_AND_ASSIGN(const auto each_blocks,
                       Unstack(HostTensor::Of(blocks, {2, 1, 1, 16})));
  ASSERT_OK_AND_ASSIGN(const auto each_scales,
                       Unstack(HostTensor::Of(scales, {2, 1, 1})));
  ASSERT_EQ(each_blocks.size(), 2);
  ASSERT_OK_AND_ASSIGN(const QuantizedWeights second,
                       ImportMxfp4({each_blocks[1], each_scales[1]}));
  EXPECT_EQ(second.ValueAt(0, 0, DType::kF16), -24);
  EXPECT_EQ(second.ValueAt(1, 0, DType::kF16), 24);
  EXPECT_EQ(second.ValueAt(2, 0, DType::kF16), 4);
  EXPECT_ERROR(Unstack(HostTensor::Of(blocks, {3, 16})), kInvalidArgument,
               "has 32 bytes");
}

TEST(Import, RefusesEveryTensorThatIsMissingShortOrMisshapen) {
  for (const auto& [name, vector] : ReadVectors()) {
    for (const auto& [key, tensor] : vector.tensors) {
      if (key == "expected") continue;
      SCOPED_TRACE(testing::Message() << name << " " << key);
      const auto import_with = [&, &whole = vector, &at = key](auto change) {
        Vector changed = whole;
        change(changed.tensors[at]);
        return changed.Import();
      };
      EXPECT_ERROR(import_with([](auto& t) { t = {}; }), kInvalidArgument,
                   key + " has rank 0");
      EXPECT_ERROR(import_with([](auto& t) { t.bytes.pop_back(); }),
                   kInvalidArgument, "bytes, but its shape");
      EXPECT_ERROR(import_with([](auto& t) { t.shape.Append(1); }),
                   kInvalidArgument, key + " has the shape");
      EXPECT_ERROR(import_with([](auto& t) { t.shape[0] = -1; }),
                   kInvalidArgument, "holds nothing");
      EXPECT_ERROR(import_with([](auto& t) { t.shape[0] = INT64_MAX; }),
                   kInvalidArgument, "overflows");
      // With one group and no g_idx, this one alone says what k is.
      if (name == "gptq_v2_int8_whole" && key == "qweight") continue;
      EXPECT_ERROR(import_with([](auto& t) {
                     t.shape[0] *= 2;
                     t.bytes.resize(2 * t.bytes.size());
                   }),
                   kInvalidArgument, "call for");
    }
  }
}

TEST(Import, RefusesWrongSettings) {
  const struct {
    const char* vector;
    const char* setting;
    int64_t value;
    const char* message;
  } cases[] = {
      {"gptq_v1_int4", "version", 0, "version must be given"},
      {"gptq_v1_int4", "bits", 3, "bits is 3"},
      {"gptq_v1_int4", "bits", 8, "scales has the shape [2, 16]"},
      {"gptq_v1_int4", "group_size", 0, "group_size is 0"},
      {"gptq_v1_int4", "group_size", INT64_MAX, "call for [1, 16]"},
      {"gptq_v1_int4", "group_size", 48, "a multiple of 32"},
      {"gptq_v2_int4_ordered", "bits", 8, "call for [24, 12]"},
      {"awq_int4", "group_size", -1, "call for [1, 32]"},
      {"compressed_int4_symmetric", "symmetric", 0, "point is missing"},
      {"compressed_int4_asymmetric", "symmetric", 1, "point is given"},
      {"compressed_int4_channel", "k", 49, "call for [9, 7]"},
      {"compressed_int4_channel", "n", INT64_MAX, "must be from 1 to"},
  };
  const auto vectors = ReadVectors();
  for (const auto& [name, setting, value, message] : cases) {
    Vector vector = vectors.at(name);
    vector.settings.at(setting) = value;
    EXPECT_ERROR(vector.Import(), kInvalidArgument, message) << name;
  }
  EXPECT_ERROR(ImportCompressedTensors({.bits = 4}), kInvalidArgument,
               "symmetric must be given");
}

TEST(Import, RefusesWrongTypesAndGroups) {
  Vector vector = ReadVectors().at("gptq_v2_int4_ordered");
  std::vector<uint8_t>& g_idx = vector.tensors.at("g_idx").bytes;
  g_idx[4 * 5] = 3;
  EXPECT_ERROR(vector.Import(), kInvalidArgument,
               "k = 5 is in group 3, but there are scales for 3");
  std::fill_n(g_idx.begin(), 4, 0xFF);
  EXPECT_ERROR(vector.Import(), kInvalidArgument, "k = 0 is in group -1");
  vector.tensors.at("qweight").dtype = DType::kF32;
  EXPECT_ERROR(vector.Import(), kInvalidArgument,
               "qweight is f32, but must be i32");
}

TEST(Import, LeavesAnExponentOf255ForPackToRefuse) {
  Vector vector = ReadVectors().at("mxfp4_blocks");
  vector.tensors.at("scales").bytes[5] = 255;
  ASSERT_OK_AND_ASSIGN(const QuantizedWeights matrix, vector.Import());
  EXPECT_ERROR(Pack(matrix, {DType::kBf16}), kInvalidArgument,
               "row 1, group 2: the scale is nan (exponent 255)");
}

}  // namespace
}  // namespace weft::test
