// The check must pass what a correct kernel computes from the stored operands,
// and catch the least that a broken one gets wrong.

#include "weft/bench/check/reference.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <set>
#include <vector>

#include "weft/bench/check/inputs.h"
#include "weft/platform/convert.h"

namespace weft::bench {
namespace {

std::vector<double> Stored(const Product& product, Side side) {
  const Operand operand(product, side);
  std::vector<std::byte> bytes(operand.bytes());
  operand.Store(bytes.data());
  std::vector<double> values;
  for (size_t at = 0; at < bytes.size(); at += BytesOf(product.dtype)) {
    values.push_back(ReadElement(product.dtype, &bytes[at]));
  }
  return values;
}

// A kernel on the host, which sums in f32 as coarsely as a matrix unit does.
class HostKernel {
 public:
  explicit HostKernel(const Product& product)
      : product_(product),
        lhs_(Stored(product, Side::kLhs)),
        rhs_(Stored(product, Side::kRhs)),
        out_(outputs() * BytesOf(OutputType(product))) {
    for (int64_t index = 0; index < outputs(); ++index) Compute(index);
  }

  int64_t outputs() const { return product_.batch * product_.m * product_.n; }
  const void* out() const { return out_.data(); }

  void Write(int64_t index, double value) {
    const DType dtype = OutputType(product_);
    WriteElement(dtype, &out_[index * BytesOf(dtype)], value);
  }

  // Leaves out the first `dropped` terms.
  void Compute(int64_t index, int64_t dropped = 0) {
    const int64_t m = product_.m, n = product_.n, k = product_.k;
    const int64_t row = index / n % m, column = index % n;
    const double* lhs = &lhs_[index / n / m * m * k];
    const double* rhs = &rhs_[index / n / m * n * k];
    double sum = 0;
    for (int64_t depth = dropped; depth < k; ++depth) {
      sum += lhs[product_.trans_a ? depth * m + row : row * k + depth] *
             rhs[product_.trans_b ? column * k + depth : depth * n + column];
      if (product_.dtype == DType::kF32) sum = static_cast<float>(sum);
      if (BytesOf(product_.dtype) == 2 && depth % 8 == 7) {
        sum = BitCast<double>(BitCast<uint64_t>(sum) >> 29 << 29);
      }
    }
    Write(index, sum);
  }

 private:
  Product product_;
  std::vector<double> lhs_;
  std::vector<double> rhs_;
  std::vector<std::byte> out_;
};

TEST(Reference, PassesEachTypeAndLayoutAndCatchesOneMissingTerm) {
  int layout = 0;
  for (const DType dtype : {DType::kBf16, DType::kF16, DType::kF32, DType::kF64,
                            DType::kI8, DType::kE4m3, DType::kE5m2Fnuz}) {
    for (const int64_t k : {1, 2, 77}) {
      ++layout;
      const Product product = {
          "", "", "", 3, 37, 70, k, layout % 2 == 0, layout % 4 < 2, dtype};
      SCOPED_TRACE(NameOf(dtype) + ShapeText(product) + LayoutText(product));
      HostKernel kernel(product);
      const Reference reference(product);
      EXPECT_EQ(reference.Check(kernel.out()).complaint, "");
      for (int index = 0; index < 16; ++index) kernel.Compute(index, 1);
      EXPECT_GT(reference.Check(kernel.out()).wrong_outputs, 0);
    }
  }
}

TEST(Reference, CatchesOneStepDroppedInOneTileOfADeepProduct) {
  for (const int64_t k : {8192, 500000}) {
    const Product product = {.m = 16, .n = 8, .k = k};
    HostKernel kernel(product);
    const Reference reference(product);
    EXPECT_LT(reference.Check(kernel.out()).error, 1) << k;
    for (int index = 0; index < 16 * 8; ++index) kernel.Compute(index, 16);
    EXPECT_GT(reference.Check(kernel.out()).wrong_outputs, 0) << k;
  }
}

TEST(Reference, ChecksEveryOutputOfAProductWithPooledLines) {
  for (const bool transposed : {false, true}) {
    const Product product = {"", "", "", 700, 5, 7, 9, transposed, !transposed};
    ASSERT_LT(Operand(product, Side::kLhs).pool_lines(), 700 * 5);
    HostKernel kernel(product);
    const Reference reference(product);
    EXPECT_EQ(reference.Check(kernel.out()).complaint, "");
    kernel.Write(kernel.outputs() - 1, NAN);
    EXPECT_THAT(reference.Check(kernel.out()).complaint,
                testing::MatchesRegex(
                    R"(out\[699, 4, 6\] is nan, .*; 1 of 24500 outputs .*)"));
    for (int index = 0; index < kernel.outputs(); ++index) {
      kernel.Write(index, 1000);
    }
    EXPECT_EQ(reference.Check(kernel.out()).wrong_outputs, kernel.outputs());
  }
}

TEST(Inputs, AreStandardNormalAndAllDifferentUpToACubeOf1024) {
  const Product cube = {.m = 1024, .n = 1024, .k = 1024};
  EXPECT_EQ(Operand(cube, Side::kRhs).pool_lines(), 1024);
  const std::vector<double> lhs = Stored(cube, Side::kLhs);
  const std::vector<double> rhs = Stored(cube, Side::kRhs);
  const auto mean_product = [&](const std::vector<double>& other) {
    return std::inner_product(lhs.begin(), lhs.end(), other.begin(), 0.0) /
           0x1p20;
  };
  EXPECT_NEAR(mean_product(lhs), 1, 0.1);
  EXPECT_NEAR(mean_product(rhs), 0, 0.005);
}

TEST(Inputs, FillTheirTypeWhenQuantizedAndDifferInEveryScale) {
  for (const DType dtype :
       {DType::kE4m3, DType::kE5m2, DType::kE4m3Fnuz, DType::kI8}) {
    const Product product = {
        .m = 8, .n = 300, .k = 500, .dtype = dtype, .scaling = Scaling::kBlock};
    const double largest = std::ranges::max(Stored(product, Side::kRhs));
    EXPECT_GT(largest, LargestOf(dtype) * 0.7);
    EXPECT_LE(largest, LargestOf(dtype));
    const auto distinct = [&](Side side, int64_t lines) {
      const std::vector<float> scales =
          Operand(product, side).Scales(0, 0, lines);
      return std::set(scales.begin(), scales.end()).size();
    };
    EXPECT_EQ(distinct(Side::kLhs, 8), 8 * 4);
    EXPECT_EQ(distinct(Side::kRhs, 300), 3 * 4);
  }
}

TEST(Inputs, AreTheSameWeightsPackedAndDequantized) {
  for (const WeightFormat format :
       {WeightFormat::kInt4, WeightFormat::kInt8, WeightFormat::kMxfp4}) {
    const Product product = {.batch = 2,
                             .m = 4000,
                             .n = 600,
                             .k = 72,
                             .weights = format,
                             .group = 32};
    const Operand rhs(product, Side::kRhs);
    ASSERT_LT(rhs.pool_lines(), 1200);
    const QuantizedWeights second = rhs.Quantized(1);
    ASSERT_TRUE(second.Check().ok());
    const std::vector<double> stored = Stored(product, Side::kRhs);
    double squares = 0;
    for (int64_t at = 0; at < 600 * 72; ++at) {
      const double weight = stored[600 * 72 + at];
      ASSERT_EQ(weight, second.ValueAt(at % 72, at / 72, product.dtype));
      squares += weight * weight;
    }
    EXPECT_NEAR(squares / (600 * 72), 0.55, 0.2) << NameOf(format);
  }
}

}  // namespace
}  // namespace weft::bench
