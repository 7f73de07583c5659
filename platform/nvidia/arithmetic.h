// Conversions and scalar mathematics. Every architecture of every vendor has
// these same members.

#ifndef WEFT_PLATFORM_NVIDIA_ARITHMETIC_H_
#define WEFT_PLATFORM_NVIDIA_ARITHMETIC_H_

#include <cstdint>
#include <type_traits>

#include "weft/platform/conversions.h"
#include "weft/platform/language.h"
#include "weft/platform/numeric.h"

namespace weft::nvidia {

struct Arithmetic : Conversions<Arithmetic> {
  // Rounds two floats to F16 or Bf16 in one register.
  template <class T>
  static WEFT_DEVICE Vector<T, 2> Pack(float first, float second) {
    uint32_t bits;
    if constexpr (std::is_same_v<T, F16>) {
      asm("cvt.rn.f16x2.f32 %0, %2, %1;"
          : "=r"(bits)
          : "f"(first), "f"(second));
    } else {
      static_assert(std::is_same_v<T, Bf16>);
      asm("cvt.rn.bf16x2.f32 %0, %2, %1;"
          : "=r"(bits)
          : "f"(first), "f"(second));
    }
    return BitCast<Vector<T, 2>>(bits);
  }

  // Rounds four floats to nearest even, where `has_fp8_packing` covers T. What
  // is too large saturates, even an infinity, and a NaN stays one.
  template <class T>
  static WEFT_DEVICE Vector<T, 4> PackFp8(const Array<float, 4>& from) {
    static_assert(OcpFp8<T>);
    uint32_t bits;
    asm("{ .reg .b16 low, high;\n"
        "cvt.rn.satfinite%5.f32 low, %2, %1;\n"
        "cvt.rn.satfinite%5.f32 high, %4, %3;\n"
        "mov.b32 %0, {low, high}; }"
        : "=r"(bits)
        : "f"(from[0]), "f"(from[1]), "f"(from[2]), "f"(from[3]),
          "C"(std::is_same_v<T, E4m3> ? kE4m3Pair : kE5m2Pair));
    return BitCast<Vector<T, 4>>(bits);
  }

  // Arithmetic on both halves of a register, where T is F16 or Bf16. Subnormals
  // are kept, and a product rounds to nearest even. A difference must be exact.
  template <class T>
  static WEFT_DEVICE uint32_t Paired(T both) {
    uint32_t pair;
    asm("mov.b32 %0, {%1, %1};" : "=r"(pair) : "h"(both.bits));
    return pair;
  }
  template <class T>
  static WEFT_DEVICE uint32_t MultiplyPairs(uint32_t a, uint32_t b) {
    return FmaPairs<T>(a, b, /*minus zero*/ 0x80008000);
  }
  template <class T>
  static WEFT_DEVICE uint32_t SubtractPairs(uint32_t a, uint32_t b) {
    constexpr uint32_t kMinusOne =
        std::is_same_v<T, F16> ? 0xBC00BC00 : 0xBF80BF80;
    return FmaPairs<T>(b, kMinusOne, a);
  }

  // (word & mask) | bits. With two constants, nvcc would take two instructions.
  static WEFT_DEVICE uint32_t MaskInto(uint32_t word, uint32_t mask,
                                       uint32_t bits) {
    uint32_t result;
    asm("lop3.b32 %0, %1, %2, %3, 0xEA;"
        : "=r"(result)
        : "r"(word), "r"(mask), "r"(bits));
    return result;
  }

  // T is float or double.
  template <class T>
  static WEFT_DEVICE T Fma(T a, T b, T c) {
    return fma(a, b, c);
  }
  template <class T>
  static WEFT_DEVICE T Exp(T x) {
    return exp(x);
  }
  template <class T>
  static WEFT_DEVICE T Erf(T x) {
    return erf(x);
  }
  // Within two units in the last place. A float divisor above 2^126 counts as
  // infinite.
  static WEFT_DEVICE float Divide(float a, float b) { return __fdividef(a, b); }
  static WEFT_DEVICE double Divide(double a, double b) { return a / b; }

  // Each byte of `selector` picks one: 0 to 3 of `low`, or 4 to 7 of `high`.
  static WEFT_DEVICE uint32_t Permute(uint32_t low, uint32_t high,
                                      uint32_t selector) {
    const uint32_t nibbles = selector | selector >> 4;
    return __byte_perm(low, high, __byte_perm(nibbles, 0, 0x4420));
  }

 private:
  friend Conversions;

  static constexpr char kE4m3Pair[] = ".e4m3x2";
  static constexpr char kE5m2Pair[] = ".e5m2x2";

  // Before sm90 this is the only arithmetic on bf16.
  template <class T>
  static WEFT_DEVICE uint32_t FmaPairs(uint32_t a, uint32_t b, uint32_t c) {
    if constexpr (std::is_same_v<T, F16>) {
      asm("fma.rn.f16x2 %0, %1, %2, %3;" : "=r"(c) : "r"(a), "r"(b), "r"(c));
    } else {
      static_assert(std::is_same_v<T, Bf16>);
      asm("fma.rn.bf16x2 %0, %1, %2, %3;" : "=r"(c) : "r"(a), "r"(b), "r"(c));
    }
    return c;
  }

  static WEFT_DEVICE float Widen(Bf16 from) {
    return __uint_as_float(uint32_t{from.bits} << 16);
  }
  static WEFT_DEVICE float Widen(F16 from) {
    float to;
    asm("cvt.f32.f16 %0, %1;" : "=f"(to) : "h"(from.bits));
    return to;
  }

  static WEFT_DEVICE int32_t RoundToInt(float x) { return __float2int_rn(x); }
  // From f64 the instruction turns NaN into the lowest integer.
  static WEFT_DEVICE int32_t RoundToInt(double x) {
    return isnan(x) ? 0 : __double2int_rn(x);
  }

  // Keeps a trace of the dropped bits, so that rounding again is exact.
  static WEFT_DEVICE float RoundToOdd(double x) {
    const float cut = __double2float_rz(x);
    return __uint_as_float(__float_as_uint(cut) | (cut != x ? 1 : 0));
  }
};

}  // namespace weft::nvidia

#endif  // WEFT_PLATFORM_NVIDIA_ARITHMETIC_H_
