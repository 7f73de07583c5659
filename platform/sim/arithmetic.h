// Simulated conversions and scalar mathematics. The members and their contracts
// are those of nvidia/arithmetic.h.

#ifndef WEFT_PLATFORM_SIM_ARITHMETIC_H_
#define WEFT_PLATFORM_SIM_ARITHMETIC_H_

#include <cstdint>
#include <type_traits>

#include "weft/platform/convert.h"
#include "weft/platform/language.h"
#include "weft/platform/numeric.h"

namespace weft::sim {

struct Arithmetic {
  template <class To, class From>
  static To Convert(From from) {
    if constexpr (std::is_same_v<To, From>) {
      return from;
    } else if constexpr (std::is_same_v<From, Bf16> &&
                         std::is_same_v<To, float>) {
      return BitCast<float>(uint32_t{from.bits} << 16);
    } else {
      return Rounded<To>(from);
    }
  }

  template <class T>
  static Vector<T, 2> Pack(float first, float second) {
    static_assert(std::is_same_v<T, F16> || std::is_same_v<T, Bf16>);
    return {{{Rounded<T>(first), Rounded<T>(second)}}};
  }

  template <class T>
  [[gnu::noinline]] static Vector<T, 4> PackFp8(const Array<float, 4>& from) {
    constexpr float kLargest = LargestOf(kDTypeOf<T>);
    Vector<T, 4> to;
    for (int i = 0; i < 4; ++i) {
      // In this order, Max and Min pass a NaN on.
      to[i] = weft::Convert<T>(Min(Max(from[i], -kLargest), kLargest));
    }
    return to;
  }

  template <class T>
  static uint32_t Paired(T both) {
    return both.bits * 0x10001U;
  }
  template <class T>
  [[gnu::noinline]] static uint32_t MultiplyPairs(uint32_t a, uint32_t b) {
    return InPairs<T>(a, b, [](double x, double y) { return x * y; });
  }
  template <class T>
  [[gnu::noinline]] static uint32_t SubtractPairs(uint32_t a, uint32_t b) {
    return InPairs<T>(a, b, [](double x, double y) { return x - y; });
  }

  static uint32_t MaskInto(uint32_t word, uint32_t mask, uint32_t bits) {
    return (word & mask) | bits;
  }

  template <class T>
  static T Fma(T a, T b, T c) {
    if constexpr (std::is_same_v<T, float>) {
      return __builtin_fmaf(a, b, c);
    } else {
      return __builtin_fma(a, b, c);
    }
  }
  template <class T>
  static T Exp(T x) {
    return static_cast<T>(__builtin_exp(x));
  }
  template <class T>
  static T Erf(T x) {
    return static_cast<T>(__builtin_erf(x));
  }
  // A GPU multiplies by the reciprocal, and flushes one that is subnormal.
  static float Divide(float a, float b) {
    return __builtin_fabsf(b) > 0x1p126F ? a * __builtin_copysignf(0, b)
                                         : a / b;
  }
  static double Divide(double a, double b) { return a / b; }

  static uint32_t Permute(uint32_t low, uint32_t high, uint32_t selector) {
    const uint64_t bytes = uint64_t{high} << 32 | low;
    uint32_t picked = 0;
    for (int shift = 0; shift < 32; shift += 8) {
      picked |= (bytes >> 8 * (selector >> shift & 7) & 0xFF) << shift;
    }
    return picked;
  }

 private:
  template <class T, class Operation>
  static uint32_t InPairs(uint32_t a, uint32_t b, Operation operation) {
    auto pair = BitCast<Array<T, 2>>(a);
    const auto other = BitCast<Array<T, 2>>(b);
    for (int i = 0; i < 2; ++i) {
      pair[i] =
          weft::Convert<T>(operation(ToDouble(pair[i]), ToDouble(other[i])));
    }
    return BitCast<uint32_t>(pair);
  }
  // Unrolled epilogues would otherwise compile hundreds of copies.
  template <class To, class From>
  [[gnu::noinline]] static To Rounded(From from) {
    return weft::Convert<To>(from);
  }
};

}  // namespace weft::sim

#endif  // WEFT_PLATFORM_SIM_ARITHMETIC_H_
