// Host conversions, against the formats' definitions.

#include "weft/platform/convert.h"

#include <cmath>
#include <cstdint>
#include <limits>

#include "gtest/gtest.h"

namespace weft {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

// Walks every finite code that is not negative. Each must have the value that
// its fields give, and own the doubles up to half-way to the next.
template <class T>
void CheckEveryCode(int fraction_bits, int bias, double largest) {
  using Bits = decltype(T::bits);
  const auto value_of = [&](int code) {
    const int exponent = code >> fraction_bits;
    const int fraction = code % (1 << fraction_bits);
    return exponent == 0 ? std::ldexp(fraction, 1 - bias - fraction_bits)
                         : std::ldexp(fraction + (1 << fraction_bits),
                                      exponent - bias - fraction_bits);
  };
  const int sign = 1 << (8 * sizeof(T) - 1);
  for (int code = 0;; ++code) {
    const double value = value_of(code);
    ASSERT_EQ(ToDouble(T{static_cast<Bits>(code)}), value) << code;
    ASSERT_EQ(Convert<T>(value).bits, code);
    if (code > 0) {
      ASSERT_EQ(ToDouble(T{static_cast<Bits>(code | sign)}), -value) << code;
      ASSERT_EQ(Convert<T>(-value).bits, code | sign);
    }
    if (value >= largest) break;
    const double tie = (value + value_of(code + 1)) / 2;
    ASSERT_EQ(Convert<T>(std::nextafter(tie, 0)).bits, code);
    ASSERT_EQ(Convert<T>(tie).bits, code + code % 2);
    ASSERT_EQ(Convert<T>(std::nextafter(tie, kInfinity)).bits, code + 1);
  }
  EXPECT_TRUE(std::isnan(ToDouble(Convert<T>(kNan))));
  EXPECT_EQ(Convert<T>(1e-320).bits, 0);
}

TEST(Convert, RoundsOnceToNearestEven) {
  CheckEveryCode<F16>(10, 15, 65504);
  CheckEveryCode<Bf16>(7, 127, 0x1.FEp127);
  CheckEveryCode<E4m3>(3, 7, 448);
  CheckEveryCode<E5m2>(2, 15, 57344);
  CheckEveryCode<E4m3Fnuz>(3, 8, 240);
  CheckEveryCode<E5m2Fnuz>(2, 16, 57344);
}

TEST(Convert, OverflowsToInfinityOrSaturates) {
  EXPECT_EQ(ToDouble(Convert<F16>(65519.99)), 65504);
  EXPECT_EQ(ToDouble(Convert<F16>(65520)), kInfinity);
  EXPECT_EQ(ToDouble(Convert<Bf16>(-1e300)), -kInfinity);
  EXPECT_EQ(ToDouble(Convert<E5m2>(-kInfinity)), -kInfinity);
  EXPECT_EQ(ToDouble(Convert<E4m3>(1e9)), 448);
  EXPECT_EQ(ToDouble(Convert<E4m3Fnuz>(-kInfinity)), -240);
  EXPECT_EQ(Convert<int8_t>(127.5), 127);
  EXPECT_EQ(Convert<int32_t>(-1e10), std::numeric_limits<int32_t>::min());
}

TEST(Convert, KeepsEachFormatsSpecialCodes) {
  EXPECT_EQ(Convert<E4m3>(-0.0).bits, 0x80);
  EXPECT_EQ(Convert<E4m3Fnuz>(-1e-9).bits, 0);
  EXPECT_TRUE(std::isnan(ToDouble(E4m3{0xFF})));
  EXPECT_TRUE(std::isnan(ToDouble(E5m2Fnuz{0x80})));
  EXPECT_TRUE(std::isnan(ToDouble(F16{0xFC01})));
  EXPECT_EQ(Convert<int32_t>(kNan), 0);
  EXPECT_EQ(Convert<int8_t>(-2.5), -2);
  EXPECT_EQ(ToDouble(Convert<Tf32>(1024.5)), 1024.5);
}

}  // namespace
}  // namespace weft
