// The packer, against a reader of the documented layout and on bad input.

#include <cmath>
#include <functional>
#include <limits>
#include <string>
#include <vector>

#include "gtest/gtest.h"
#include "weft/matmul/weights.h"
#include "weft/tests/matmul/weights/decoder.h"
#include "weft/tests/matmul/weights/layers.h"
#include "weft/tests/support/status_matchers.h"

namespace weft::test {
namespace {

using enum WeightFormat;

// Checks every weight for both types, and returns the packing.
Packing CheckPacked(const std::vector<QuantizedWeights>& experts,
                    Gate gate = Gate::kNone) {
  Packing packing;
  for (const DType activations : {DType::kF16, DType::kBf16}) {
    const absl::StatusOr<PackedWeights> packed =
        Pack(experts, {activations, gate});
    EXPECT_OK(packed.status());
    if (!packed.ok()) break;
    std::vector<double> expected;
    for (const QuantizedWeights& expert : experts) {
      const std::vector<double> values = ValuesOf(expert, activations);
      expected.append_range(values);
    }
    EXPECT_EQ(Decode(packed->Serialize()), expected);
    packing = packed->description().packing;
  }
  return packing;
}

TEST(Pack, KeepsEveryWeightWithTheFewestRecords) {
  const struct {
    WeightFormat format;
    int k, n, group_size, record;
  } cases[] = {
      {kInt4, 1, 1, 1, 128},       {kInt4, 96, 16, 32, 32},
      {kInt4, 2880, 66, 64, 64},   {kInt4, 7392, 2, 32, 32},
      {kInt4, 256, 576, 128, 128}, {kInt4, 333, 70, 333, 128},
      {kInt4, 768, 5, 256, 128},   {kInt4, 288, 5, 96, 32},
      {kInt4, 160, 9, 128, 128},   {kInt4, 64, 3, 64, 128},
      {kInt8, 160, 130, 32, 32},   {kInt8, 192, 64, 64, 64},
      {kInt8, 200, 17, 200, 128},  {kMxfp4, 2880, 66, 32, 128},
      {kMxfp4, 32, 1, 32, 128},
  };
  for (const auto& [format, k, n, group_size, record] : cases) {
    SCOPED_TRACE(testing::Message() << NameOf(format) << " " << k << "x" << n);
    EXPECT_EQ(
        CheckPacked({SeededWeights(format, k, n, group_size)}),
        (Packing{.format = format, .group = record, .depth = RoundUp(k, 128)}));
  }
}

TEST(Pack, TreatsAGroupSizeAsTheOrderThatItImplies) {
  for (const int k : {20, 64, 100, 192, 400}) {
    for (const int group_size : {32, 64, 96, 128, 192, 256, k}) {
      std::vector<QuantizedWeights> experts = {
          SeededWeights(kInt4, k, 2, 256),
          SeededWeights(kInt4, k, 2, group_size)};
      const Packing by_size = CheckPacked(experts);
      for (int at = 0; at < k; ++at) {
        experts[1].group_of_k.push_back(at / group_size);
      }
      EXPECT_EQ(CheckPacked(experts), by_size) << k << " by " << group_size;
    }
  }
}

TEST(Pack, KeepsAVocabularyOfAnyLength) {
  const QuantizedWeights matrix = SeededWeights(kInt4, 32, 51865, 32);
  ASSERT_OK_AND_ASSIGN(const PackedWeights packed, Pack(matrix, {DType::kF16}));
  EXPECT_EQ(Decode(packed.Serialize()), ValuesOf(matrix, DType::kF16));
}

TEST(Pack, SortsByGroupOnlyIfItMust) {
  const struct {
    const char* name;
    std::function<int(int)> group_of;
    Packing packing;
  } cases[] = {
      {"in order",
       [](int k) { return k / 128; },
       {kInt4, false, false, 128, 512}},
      {"a shard in order",
       [](int k) { return (k + 64) / 128 + 3; },
       {kInt4, false, false, 64, 512}},
      {"whole groups",
       [](int k) { return k % 4; },
       {kInt4, true, false, 128, 512}},
      {"half groups",
       [](int k) { return k % 8; },
       {kInt4, true, false, 64, 512}},
      {"groups of 39 or 40",
       [](int k) { return k % 13; },
       {kInt4, true, false, 64, 896}},
      {"groups of 32",
       [](int k) { return k % 16; },
       {kInt4, true, false, 32, 512}},
  };
  for (const auto& [name, group_of, packing] : cases) {
    QuantizedWeights matrix = SeededWeights(kInt4, 512, 10, 32);
    for (int k = 0; k < 512; ++k) matrix.group_of_k.push_back(group_of(k));
    EXPECT_EQ(CheckPacked({matrix}), packing) << name;
  }
}

TEST(Pack, GivesExpertsWithTheirOwnOrdersOnePacking) {
  for (const WeightFormat format : {kInt4, kInt8}) {
    EXPECT_TRUE(
        CheckPacked({SeededWeights(format, 300, 70, 128, 1),
                     Scattered(SeededWeights(format, 300, 70, 32, 2), 2),
                     Scattered(SeededWeights(format, 300, 70, 64, 3), 3)},
                    Gate::kStacked)
            .is_reordered);
  }
}

TEST(Pack, InterleavesAStackedGate) {
  const QuantizedWeights gate = SeededWeights(kMxfp4, 64, 35, 32, 1);
  const QuantizedWeights up = SeededWeights(kMxfp4, 64, 35, 32, 2);
  ASSERT_OK_AND_ASSIGN(const QuantizedWeights both, Stack({gate, up}));
  std::vector<double> expected = ValuesOf(gate, DType::kF16);
  for (const double value : ValuesOf(up, DType::kF16)) {
    expected.push_back(value);
  }
  EXPECT_EQ(ValuesOf(both, DType::kF16), expected);
  EXPECT_TRUE(CheckPacked({both}, Gate::kStacked).is_stacked);
  EXPECT_FALSE(CheckPacked({both}, Gate::kInterleaved).is_stacked);
}

TEST(Stack, NeedsTheSameGroupOfEveryK) {
  const QuantizedWeights plain = SeededWeights(kInt4, 64, 3, 32);
  QuantizedWeights listed = SeededWeights(kInt4, 64, 2, 32);
  for (int k = 0; k < 64; ++k) listed.group_of_k.push_back(k / 32);
  ASSERT_OK_AND_ASSIGN(const QuantizedWeights both, Stack({plain, listed}));
  EXPECT_EQ(both.ValueAt(63, 4, DType::kF16),
            listed.ValueAt(63, 1, DType::kF16));
  listed.group_of_k[7] = 1;
  EXPECT_ERROR(Stack({plain, listed}), kInvalidArgument,
               "part 1: the activation orders differ: k = 7");
  EXPECT_ERROR(Stack({plain, SeededWeights(kInt8, 64, 3, 32)}),
               kInvalidArgument, "it is int8");
  EXPECT_ERROR(Stack({plain, SeededWeights(kInt4, 64, 3, 64)}),
               kInvalidArgument, "in 1 groups");
  EXPECT_ERROR(Stack({}), kInvalidArgument, "no parts");
}

TEST(Pack, DescribesTheViewWithoutItsBytes) {
  const QuantizedWeights matrix = SeededWeights(kInt4, 256, 70, 128);
  constexpr int kMatrixBytes = 4 * (4096 + 256);
  const WeightsDescription one = Pack(matrix, {DType::kBf16})->description();
  const View view = one.At(&matrix);
  EXPECT_EQ(one.size_bytes(), kMatrixBytes);
  EXPECT_EQ(view.dtype, DType::kBf16);
  EXPECT_EQ(view.data, &matrix);
  EXPECT_EQ(view.shape, Extents(256, 70));
  EXPECT_EQ(view.strides, Extents(0, 0));
  EXPECT_EQ(view.packing, one.packing);
  ASSERT_OK_AND_ASSIGN(const PackedWeights two,
                       Pack({matrix, matrix}, {DType::kF16}));
  EXPECT_EQ(two.bytes().size(), 2 * kMatrixBytes);
  EXPECT_EQ(two.At(nullptr).shape, Extents(2, 256, 70));
  EXPECT_EQ(two.At(nullptr).strides, Extents(kMatrixBytes / 2, 0, 0));
}

TEST(ValueAt, RoundsTheScaleAndThenTheWeight) {
  const QuantizedWeights matrix = {kInt4, 1, 1, {11}, 1, {1.0113F}, {0}};
  // 11 * 1.0078125 is 11.086, where 11 * 1.0113 would round to 11.125.
  EXPECT_EQ(matrix.ValueAt(0, 0, DType::kBf16), 11.0625);
}

TEST(Pack, TakesExtremeScalesThatLoseNothing) {
  for (const QuantizedWeights& matrix : ExtremeWeights()) {
    SCOPED_TRACE(matrix.scales.back());
    CheckPacked({matrix});
  }
}

TEST(Pack, RefusesScalesThatTheTypeCannotHold) {
  const struct {
    WeightFormat format;
    float scale;
    int code;
    const char* message;
    bool bf16_takes_it;
  } cases[] = {
      {kInt4, std::numeric_limits<float>::infinity(), 0, "is inf", false},
      {kInt4, std::nanf(""), 1, "is nan", false},
      {kInt4, 70000, 1, "70000 overflows f16", true},
      {kInt8, 300, 255, "300 makes a weight overflow f16", true},
      {kInt8, 1e37, 255, "1e+37 overflows f16", false},
      {kInt4, 1e-9, 1, "1e-09 is too small for f16", true},
      {kInt4, 1e-7, 1, "1e-07 is too small for f16", true},
      {kMxfp4, 0x1p-15, 7, "3.05176e-05 is too small for f16", true},
      {kMxfp4, 0x1p-127, 7, "5.87747e-39 is too small for f16", false},
      {kMxfp4, 0x1p15, 12, "32768 makes a weight overflow f16", true},
      {kMxfp4, 0x1p16, 1, "65536 overflows f16", true},
      {kMxfp4, 3, 1, "3 is not a power of two", false},
      {kMxfp4, -2, 1, "-2 is not a power of two", false},
  };
  for (const auto& [format, scale, code, message, bf16_takes_it] : cases) {
    const QuantizedWeights matrix = WithBlock(format, scale, code);
    EXPECT_EQ(Pack(matrix, {DType::kF16}).status(),
              Invalid("row 1, group 2: the scale %s%s", message,
                      bf16_takes_it ? "; bf16 activations would take it" : ""));
    EXPECT_EQ(Pack(matrix, {DType::kBf16}).ok(), bf16_takes_it) << message;
  }
}

TEST(Pack, RefusesWeightsThatAreNotWhole) {
  using Matrix = QuantizedWeights;
  const struct {
    void (*change)(Matrix&);
    const char* message;
  } cases[] = {
      {[](Matrix& m) { m = {}; }, "none of int4, int8 and mxfp4"},
      {[](Matrix& m) { m.k = 0; }, "k is 0"},
      {[](Matrix& m) { m.n = INT64_MAX; }, "must be from 1 to"},
      {[](Matrix& m) { m.codes.pop_back(); }, "codes has 127 elements"},
      {[](Matrix& m) { m.codes[70] = 16; }, "codes[1][6] is 16"},
      {[](Matrix& m) { m.group_size = 0; }, "group_size is 0"},
      {[](Matrix& m) { m.group_size = 16; }, "a multiple of 32"},
      {[](Matrix& m) { m.scales.pop_back(); }, "scales has 3 elements"},
      {[](Matrix& m) { m.zero_points.clear(); }, "zero_points has 0"},
      {[](Matrix& m) { m.zero_points[2] = 16; }, "zero_points[1][0] is 16"},
      {[](Matrix& m) { m.group_of_k = {0}; }, "group_of_k has 1"},
      {[](Matrix& m) { m.group_of_k.assign(64, 2); }, "is in group 2"},
      {[](Matrix& m) { m.format = kMxfp4; }, "zero_points has 4"},
      {[](Matrix& m) { m = SeededWeights(kMxfp4, 64, 2, 64); }, "mxfp4 is 32"},
      {[](Matrix& m) { m = Scattered(SeededWeights(kMxfp4, 64, 2, 32)); },
       "cannot have a group_of_k"},
      {[](Matrix& m) { m = SeededWeights(kInt4, 64, 4, 32); },
       "expert 1: it is int4 [64, 4], but expert 0 is int4 [64, 2]"},
  };
  const Matrix good = SeededWeights(kInt4, 64, 2, 32);
  for (const auto& [change, message] : cases) {
    Matrix bad = good;
    change(bad);
    EXPECT_ERROR(Pack({good, bad}, {DType::kF16}), kInvalidArgument, message);
  }
  EXPECT_ERROR(Pack(good, {}), kInvalidArgument, "must be f16 or bf16");
  EXPECT_ERROR(Pack(std::vector<Matrix>(), {DType::kF16}), kInvalidArgument,
               "no experts");
  EXPECT_ERROR(
      Pack(SeededWeights(kInt4, 32, 3, 32), {DType::kF16, Gate::kStacked}),
      kInvalidArgument, "an even n");
}

}  // namespace
}  // namespace weft::test
