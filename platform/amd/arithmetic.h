// Conversions and scalar mathematics. The members and their contracts are those
// of nvidia/arithmetic.h.

#ifndef WEFT_PLATFORM_AMD_ARITHMETIC_H_
#define WEFT_PLATFORM_AMD_ARITHMETIC_H_

#include <cstdint>
#include <type_traits>

#include "weft/platform/amd/registers.h"
#include "weft/platform/conversions.h"
#include "weft/platform/language.h"
#include "weft/platform/numeric.h"

// From ROCm's device library.
extern "C" {
__attribute__((device, pure)) float __ocml_exp_f32(float);
__attribute__((device, pure)) double __ocml_exp_f64(double);
__attribute__((device, pure)) float __ocml_erf_f32(float);
__attribute__((device, pure)) double __ocml_erf_f64(double);
}

namespace weft::amd {

// These saturate and turn NaN into 0, which a cast does not promise.
__attribute__((device)) int32_t
SaturateF32(float) __asm("llvm.fptosi.sat.i32.f32");
__attribute__((device)) int32_t
SaturateF64(double) __asm("llvm.fptosi.sat.i32.f64");

struct Arithmetic : Conversions<Arithmetic> {
  template <class T>
  static WEFT_DEVICE Vector<T, 2> Pack(float first, float second) {
    const Native<float, 2> pair = {first, second};
    if constexpr (std::is_same_v<T, F16>) {
      return BitCast<Vector<T, 2>>(
          __builtin_convertvector(pair, Native<_Float16, 2>));
    } else {
      static_assert(std::is_same_v<T, Bf16>);
#ifdef __gfx950__
      return BitCast<Vector<T, 2>>(
          __builtin_convertvector(pair, Native<__bf16, 2>));
#else
      return BitCast<Vector<T, 2>>(
          Permute(RoundUpperHalf(first), RoundUpperHalf(second), 0x07060302));
#endif
    }
  }

  // The instructions overflow to NaN or infinity, and a median drops a NaN.
  template <class T>
  static WEFT_DEVICE Vector<T, 4> PackFp8(Array<float, 4> from) {
    constexpr float kLargest = LargestOf(kDTypeOf<T>);
    for (float& x : from.items) {
      if (!__builtin_isnan(x))
        x = __builtin_amdgcn_fmed3f(x, -kLargest, kLargest);
    }
    int bits = 0;
    if constexpr (Fp8FractionBits(kDTypeOf<T>) == 3) {
      bits = __builtin_amdgcn_cvt_pk_fp8_f32(from[0], from[1], bits, false);
      bits = __builtin_amdgcn_cvt_pk_fp8_f32(from[2], from[3], bits, true);
    } else {
      bits = __builtin_amdgcn_cvt_pk_bf8_f32(from[0], from[1], bits, false);
      bits = __builtin_amdgcn_cvt_pk_bf8_f32(from[2], from[3], bits, true);
    }
    return BitCast<Vector<T, 4>>(bits);
  }

  template <class T>
  static WEFT_DEVICE uint32_t Paired(T both) {
    return BitCast<uint32_t>(Native<uint16_t, 2>{both.bits, both.bits});
  }
  // There is no arithmetic on bf16, so that goes through f32.
  template <class T>
  static WEFT_DEVICE uint32_t MultiplyPairs(uint32_t a, uint32_t b) {
    if constexpr (std::is_same_v<T, F16>) {
      return BitCast<uint32_t>(BitCast<Halves>(a) * BitCast<Halves>(b));
    } else {
#ifdef __gfx950__
      return BitCast<uint32_t>(Pack<T>(Low(a) * Low(b), High(a) * High(b)));
#else
      // A NaN made of bf16 has a lower half of 0, so no carry can reach it.
      return Permute(Nudged(Low(a) * Low(b)), Nudged(High(a) * High(b)),
                     0x07060302);
#endif
    }
  }
  template <class T>
  static WEFT_DEVICE uint32_t SubtractPairs(uint32_t a, uint32_t b) {
    if constexpr (std::is_same_v<T, F16>) {
      return BitCast<uint32_t>(BitCast<Halves>(a) - BitCast<Halves>(b));
    } else {
      return Permute(BitCast<uint32_t>(Low(a) - Low(b)),
                     BitCast<uint32_t>(High(a) - High(b)), 0x07060302);
    }
  }

  static WEFT_DEVICE uint32_t MaskInto(uint32_t word, uint32_t mask,
                                       uint32_t bits) {
    return (word & mask) | bits;
  }

  template <class T>
  static WEFT_DEVICE T Fma(T a, T b, T c) {
    if constexpr (sizeof(T) == 4) return __builtin_fmaf(a, b, c);
    return __builtin_fma(a, b, c);
  }
  // A call would make the kernel set registers aside for it.
  template <class T>
  static WEFT_DEVICE T Exp(T x) {
    [[clang::always_inline]] return sizeof(T) == 4 ? T(__ocml_exp_f32(x))
                                                   : T(__ocml_exp_f64(x));
  }
  template <class T>
  static WEFT_DEVICE T Erf(T x) {
    [[clang::always_inline]] return sizeof(T) == 4 ? T(__ocml_erf_f32(x))
                                                   : T(__ocml_erf_f64(x));
  }
  static WEFT_DEVICE float Divide(float a, float b) {
    return a * __builtin_amdgcn_rcpf(b);
  }
  static WEFT_DEVICE double Divide(double a, double b) { return a / b; }

  // Each byte of `selector` picks one: 0 to 3 of `low`, or 4 to 7 of `high`.
  static WEFT_DEVICE uint32_t Permute(uint32_t low, uint32_t high,
                                      uint32_t selector) {
    return __builtin_amdgcn_perm(high, low, selector);
  }

 private:
  friend Conversions;

  using Halves = Native<_Float16, 2>;
  // Of a pair of bf16.
  static WEFT_DEVICE float Low(uint32_t pair) {
    return BitCast<float>(pair << 16);
  }
  static WEFT_DEVICE float High(uint32_t pair) {
    return BitCast<float>(pair & 0xFFFF0000);
  }

  static WEFT_DEVICE float Widen(Bf16 from) {
    return BitCast<float>(uint32_t{from.bits} << 16);
  }
  static WEFT_DEVICE float Widen(F16 from) { return BitCast<_Float16>(from); }

  // Leaves the nearest bf16 in the upper half; a cast would truncate under
  // ROCm 6's first compilers. The carry could turn a NaN into an infinity or
  // a zero, so a NaN is made quiet instead.
  static WEFT_DEVICE uint32_t RoundUpperHalf(float x) {
    return __builtin_isnan(x) ? BitCast<uint32_t>(x) | 0x400000 : Nudged(x);
  }
  static WEFT_DEVICE uint32_t Nudged(float x) {
    const auto bits = BitCast<uint32_t>(x);
    return bits + 0x7FFF + (bits >> 16 & 1);
  }

  static WEFT_DEVICE int32_t RoundToInt(float x) {
    return SaturateF32(__builtin_rintf(x));
  }
  static WEFT_DEVICE int32_t RoundToInt(double x) {
    return SaturateF64(__builtin_rint(x));
  }

  // Keeps a trace of the dropped bits, so that rounding again is exact.
  static WEFT_DEVICE float RoundToOdd(double x) {
    const auto nearest = static_cast<float>(x);
    const bool grew = __builtin_fabs(nearest) > __builtin_fabs(x);
    return BitCast<float>((BitCast<uint32_t>(nearest) - (grew ? 1 : 0)) |
                          (nearest != x ? 1 : 0));
  }
};

}  // namespace weft::amd

#endif  // WEFT_PLATFORM_AMD_ARITHMETIC_H_
