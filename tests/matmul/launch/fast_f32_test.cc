// Precision::kFastF32 against the plain f32 product, on every device.

#include <cfloat>
#include <cmath>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "absl/strings/match.h"
#include "gtest/gtest.h"
#include "weft/matmul/matmul.h"
#include "weft/tests/support/devices.h"
#include "weft/tests/support/status_matchers.h"
#include "weft/tests/support/trial.h"

namespace weft::test {
namespace {

constexpr int kSide = 24;

class FastF32 : public DeviceTest<> {
 protected:
  void SetUp() override {
    DeviceTest::SetUp();
    if (IsSkipped()) return;
    for (const std::string& name : KernelNames(device())) {
      if (absl::StrContains(name, "_terms_")) kernel_ = name;
    }
    if (kernel_.empty()) GTEST_SKIP() << "plain f32 is faster here";
  }

  Options Fast() const {
    return {.workspace = UpTo(),
            .precision = Precision::kFastF32,
            .kernel = kernel_,
            .tactic = kDirect};
  }

 private:
  std::string kernel_;
};
WEFT_ON_EVERY_DEVICE(FastF32);

// Full significands, with exponents spread over `spread` around `exponent`.
Values Drawn(uint64_t seed, int exponent, int spread, bool is_signed) {
  return [=](Index at) {
    std::seed_seq place = {seed, static_cast<uint64_t>(at.row),
                           static_cast<uint64_t>(at.col)};
    std::minstd_rand random(place);
    const double value = std::ldexp(
        1 + static_cast<double>(random() % (1 << 23)) * 0x1p-23,
        exponent + static_cast<int>(random() % (2 * spread + 1)) - spread);
    return is_signed && random() % 2 == 0 ? -value : value;
  };
}

// Of the outputs' errors, each relative to its sum of magnitudes.
double RootMeanSquare(const Case& c, const std::vector<double>& out) {
  double squares = 0;
  for (int i = 0; i < kSide * kSide; ++i) {
    double sum = 0;
    double magnitudes = 0;
    for (int64_t k = 0; k < c.lhs.shape[1]; ++k) {
      const double term =
          c.lhs.values({0, i / kSide, k}) * c.rhs.values({0, k, i % kSide});
      sum += term;
      magnitudes += std::abs(term);
    }
    squares += std::pow((out[i] - sum) / magnitudes, 2);
  }
  return std::sqrt(squares) / kSide;
}

// Tabulated, since the error is worked out from them many times over.
Values Table(const Values& values, int64_t rows, int64_t cols) {
  std::vector<double> table;
  table.reserve(rows * cols);
  for (int64_t i = 0; i < rows * cols; ++i) {
    table.push_back(values({0, i / cols, i % cols}));
  }
  return [=](Index at) { return table[at.row * cols + at.col]; };
}

TEST_P(FastF32, IsNoLessAccurateThanPlainF32) {
  struct Kind {
    int k;
    int exponent;
    int spread;
    bool is_signed;
  };
  for (const auto& [k, exponent, spread, is_signed] : {Kind{128, 0, 0, true},
                                                       {128, 0, 0, false},
                                                       {1024, 0, 2, false},
                                                       {256, 0, 20, true},
                                                       {256, 40, 5, true},
                                                       {128, 0, 3, true}}) {
    Case c = Dense(DType::kF32, kSide, kSide, k);
    c.lhs.values = Table(Drawn(1, -2 * exponent, spread, is_signed), kSide, k);
    c.rhs.values = Table(Drawn(2, exponent, spread, is_signed), k, kSide);
    c.exact = false;
    ASSERT_OK_AND_ASSIGN(const std::vector<double> fast,
                         Outputs(device(), c, Fast()));
    ASSERT_OK_AND_ASSIGN(const std::vector<double> plain,
                         Outputs(device(), c, {.tactic = kDirect}));
    EXPECT_NE(fast, plain) << "the split product did not run";
    EXPECT_LE(RootMeanSquare(c, fast), RootMeanSquare(c, plain))
        << "k " << k << ", exponent " << exponent << " +- " << spread;
  }
}

TEST_P(FastF32, KeepsEveryBitOfAnInput) {
  Case c = Dense(DType::kF32, kSide, 128, 128);
  c.lhs.values = c.result = Drawn(3, -30, 70, true);
  c.rhs.values = [](Index at) { return at.row == at.col ? 1 : 0; };
  EXPECT_OK(RunCase(device(), c, Fast()));
}

// One such value anywhere sends the whole product to the plain kernel.
TEST_P(FastF32, LeavesExtremeValuesToPlainF32) {
  for (const double extreme : {double{INFINITY}, double{NAN}, double{-FLT_MAX},
                               0x1.234566p100, 0x1.234566p-120, 0x1p-149}) {
    for (Tensor Case::* input : {&Case::lhs, &Case::rhs}) {
      Case c = Dense(DType::kF32, kSide, kSide, 130);
      c.exact = false;
      c.in_place = true;
      c.lhs.values = c.rhs.values = Drawn(4, 0, 1, true);
      (c.*input).values = [=, usual = c.lhs.values](Index at) {
        return at.row == 23 && at.col == 23 ? extreme : usual(at);
      };
      ASSERT_OK_AND_ASSIGN(const std::vector<double> fast,
                           Outputs(device(), c, Fast()));
      ASSERT_OK_AND_ASSIGN(const std::vector<double> plain,
                           Outputs(device(), c));
      for (size_t i = 0; i < fast.size(); ++i) {
        ASSERT_TRUE(fast[i] == plain[i] ||
                    (std::isnan(fast[i]) && std::isnan(plain[i])))
            << extreme << " at " << i;
      }
    }
  }
}

TEST_P(FastF32, RunsPlainWithoutAWorkspace) {
  Case c = Dense(DType::kF32, kSide, kSide, 130);
  c.exact = false;
  EXPECT_EQ(Outputs(device(), c, {.precision = Precision::kFastF32}).value(),
            Outputs(device(), c).value());
}

}  // namespace
}  // namespace weft::test
