// The stored form: old files open, and damaged ones say what is wrong.

#include <cstring>
#include <string>
#include <vector>

#include "gtest/gtest.h"
#include "weft/matmul/weights.h"
#include "weft/matmul/weights/checksum.h"
#include "weft/tests/matmul/weights/decoder.h"
#include "weft/tests/matmul/weights/layers.h"
#include "weft/tests/matmul/weights/vectors.h"
#include "weft/tests/support/status_matchers.h"

namespace weft::test {
namespace {

using enum WeightFormat;

// One slab of int4 with four records a row, and then its order.
std::string Version1() { return ReadHexFile("packed_version_1.txt"); }
constexpr int kOrderOffset = 64 + 4096 + 1024;

// Changes a field, and makes the checksums right again.
std::string Forged(std::string file, int offset, int size, int64_t value) {
  std::memcpy(&file[offset], &value, size);
  const uint32_t body = weights::Crc32(file.substr(64));
  std::memcpy(&file[56], &body, sizeof(body));
  const uint32_t header = weights::Crc32(file.substr(0, 60));
  std::memcpy(&file[60], &header, sizeof(header));
  return file;
}

TEST(Stored, TheChecksumIsZlibs) {
  EXPECT_EQ(weights::Crc32("123456789"), 0xCBF43926);
  EXPECT_EQ(weights::Crc32("\xFF\x80\xFE"), 0x205FAAAF);
}

TEST(Stored, Version1OpensWhole) {
  ASSERT_OK_AND_ASSIGN(const PackedWeights packed,
                       PackedWeights::Parse(Version1()));
  EXPECT_EQ(
      packed.description(),
      (WeightsDescription{
          DType::kBf16, std::nullopt, 70, 6, {kInt4, true, true, 32, 128}}));
  EXPECT_EQ(Decode(packed.Serialize()),
            ValuesOf(Scattered(SeededWeights(kInt4, 70, 6, 32)), DType::kBf16));
}

TEST(Stored, ComesBackAsItWas) {
  const QuantizedWeights ordered = Scattered(SeededWeights(kInt8, 200, 66, 64));
  const QuantizedWeights mxfp4 = SeededWeights(kMxfp4, 160, 3, 32);
  for (const absl::StatusOr<PackedWeights>& packed :
       {Pack(mxfp4, {DType::kF16}), Pack(std::vector{mxfp4}, {DType::kBf16}),
        Pack({ordered, ordered, ordered}, {DType::kF16, Gate::kStacked})}) {
    ASSERT_OK(packed.status());
    ASSERT_OK_AND_ASSIGN(const PackedWeights parsed,
                         PackedWeights::Parse(packed->Serialize()));
    EXPECT_EQ(parsed.description(), packed->description());
    EXPECT_EQ(parsed.bytes(), packed->bytes());
  }
}

TEST(Stored, EveryCutAndEveryDamagedByteIsNamed) {
  const std::string file = Version1();
  for (size_t at = 0; at < file.size(); ++at) {
    EXPECT_ERROR(PackedWeights::Parse(file.substr(0, at)), kDataLoss,
                 "cut off");
    std::string damaged = file;
    damaged[at] ^= static_cast<char>(2 << at % 7);
    const absl::Status status = PackedWeights::Parse(damaged).status();
    if (at < 12) {
      EXPECT_ERROR(status, kFailedPrecondition,
                   at < 8 ? "not packed weights" : "reads up to 1");
    } else {
      EXPECT_ERROR(status, kDataLoss, at < 64 ? "header fails" : "body fails");
    }
  }
  EXPECT_ERROR(PackedWeights::Parse(file + "x"), kDataLoss, "past their end");
  EXPECT_ERROR(PackedWeights::Parse("GGUF"), kFailedPrecondition,
               "not packed weights");
  EXPECT_ERROR(PackedWeights::Parse(Forged(file, 8, 4, 2)), kFailedPrecondition,
               "format version 2");
}

TEST(Stored, ARightChecksumIsNotTrusted) {
  const struct {
    int offset, size;
    int64_t value;
    const char* message;
  } cases[] = {
      {12, 1, 0, "the format is 0"},
      {12, 1, 4, "the format is 4"},
      {12, 1, 2, "is not 1 matrices"},
      {12, 1, 3, "groups of 32: their format has no record"},
      {13, 1, 2, "neither f16 nor bf16"},
      {14, 1, 7, "flags 0x7"},
      {14, 1, 2, "is not 1 matrices"},
      {15, 1, 0, "groups of 0: their format has no record"},
      {16, 8, -1, "k is -1"},
      {16, 8, 69, "lists 69, but k is 69"},
      {16, 8, 71, "leaves out 70"},
      {16, 8, 129, "their depth does not suit k"},
      {24, 8, 5, "is odd"},
      {24, 8, 66, "is not 1 matrices"},
      {24, 8, INT64_MAX, "must be from 1 to"},
      {32, 8, 130, "a depth of 130"},
      {32, 8, int64_t{1} << 62, "does not suit"},
      {40, 8, -1, "is not -1 matrices"},
      {40, 8, (int64_t{1} << 55) + 1, "matrices of 5632"},
      {kOrderOffset + 4 * 127, 4, 3, "lists 3 twice"},
      {kOrderOffset + 4 * 127, 4, -2, "lists -2"},
  };
  for (const auto& [offset, size, value, message] : cases) {
    EXPECT_ERROR(PackedWeights::Parse(Forged(Version1(), offset, size, value)),
                 kInvalidArgument, message);
  }
}

TEST(Stored, EveryExpertsOrderIsChecked) {
  const QuantizedWeights matrix = Scattered(SeededWeights(kInt4, 70, 6, 32));
  const std::string file = Pack({matrix, matrix}, {DType::kF16})->Serialize();
  EXPECT_ERROR(PackedWeights::Parse(Forged(file, file.size() - 4, 4, 70)),
               kInvalidArgument, "the order of matrix 1 lists 70");
}

}  // namespace
}  // namespace weft::test
