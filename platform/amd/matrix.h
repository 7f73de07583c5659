// MFMA and WMMA: one warp adds a product of register fragments to its sums.
// Each passes rhs first, for the reason given in fragments.h.

#ifndef WEFT_PLATFORM_AMD_MATRIX_H_
#define WEFT_PLATFORM_AMD_MATRIX_H_

#include <cstdint>
#include <type_traits>

#include "weft/platform/amd/fragments.h"
#include "weft/platform/amd/registers.h"
#include "weft/platform/language.h"
#include "weft/platform/numeric.h"

namespace weft::amd {

// `Instruction::Issue<T>(a, b, c)` returns a * b + c.
template <class T, class Layout, class Instruction>
struct WarpMatrix : Layout {
  static WEFT_DEVICE void Multiply(const typename Layout::Lhs& lhs,
                                   const typename Layout::Rhs& rhs,
                                   typename Layout::Sums& sums) {
    sums = BitCast<typename Layout::Sums>(
        Instruction::template Issue<T>(rhs, lhs, As<SumOf<T>>(sums)));
  }
};

#define WEFT_MFMA(form, a, b) __builtin_amdgcn_mfma_##form(a, b, c, 0, 0, 0)

// The size of an operand tells the depths of one type apart.
struct Mfma {
  template <class T, class Operand, class Sums>
  static WEFT_DEVICE Sums Issue(const Operand& a, const Operand& b, Sums c) {
    constexpr int kBytes = sizeof(Operand);
    if constexpr (IsFp8(kDTypeOf<T>)) {
      // The chip decides whether these read OCP or fnuz.
      const auto a_bits = BitCast<int64_t>(a);
      const auto b_bits = BitCast<int64_t>(b);
      if constexpr (Fp8FractionBits(kDTypeOf<T>) == 3) {
        return WEFT_MFMA(f32_16x16x32_fp8_fp8, a_bits, b_bits);
      } else {
        return WEFT_MFMA(f32_16x16x32_bf8_bf8, a_bits, b_bits);
      }
    } else if constexpr (std::is_same_v<T, F16> && kBytes == 8) {
      return WEFT_MFMA(f32_16x16x16f16, As<_Float16>(a), As<_Float16>(b));
    } else if constexpr (std::is_same_v<T, Bf16> && kBytes == 8) {
      return WEFT_MFMA(f32_16x16x16bf16_1k, As<int16_t>(a), As<int16_t>(b));
    } else if constexpr (std::is_same_v<T, Tf32>) {
      return WEFT_MFMA(f32_16x16x8_xf32, As<float>(a), As<float>(b));
    } else if constexpr (std::is_same_v<T, float>) {
      return WEFT_MFMA(f32_16x16x4f32, a[0], b[0]);
    } else if constexpr (std::is_same_v<T, double>) {
      return WEFT_MFMA(f64_16x16x4f64, a[0], b[0]);
    } else if constexpr (std::is_same_v<T, int8_t> && kBytes == 4) {
      return WEFT_MFMA(i32_16x16x16i8, BitCast<int32_t>(a),
                       BitCast<int32_t>(b));
    } else if constexpr (std::is_same_v<T, int8_t> && kBytes == 8) {
      return WEFT_MFMA(i32_16x16x32_i8, BitCast<int64_t>(a),
                       BitCast<int64_t>(b));
    } else if constexpr (std::is_same_v<T, F16>) {
      return WEFT_MFMA(f32_16x16x32_f16, As<_Float16>(a), As<_Float16>(b));
    } else if constexpr (std::is_same_v<T, Bf16>) {
      return WEFT_MFMA(f32_16x16x32_bf16, As<__bf16>(a), As<__bf16>(b));
    } else {
      static_assert(std::is_same_v<T, int8_t>, "MFMA lacks this type");
      return WEFT_MFMA(i32_16x16x64_i8, As<int32_t>(a), As<int32_t>(b));
    }
  }
};

#undef WEFT_MFMA

// The two generations differ in their operands' size and their builtins' names.
// Integer operands are signed, and their sums wrap.
#define WEFT_WMMA(Name, suffix)                                           \
  struct Name {                                                           \
    template <class T, class Operand, class Sums>                         \
    static WEFT_DEVICE Sums Issue(const Operand& a, const Operand& b,     \
                                  Sums c) {                               \
      if constexpr (std::is_same_v<T, F16>) {                             \
        return __builtin_amdgcn_wmma_f32_16x16x16_f16_##suffix(           \
            As<_Float16>(a), As<_Float16>(b), c);                         \
      } else if constexpr (std::is_same_v<T, Bf16>) {                     \
        return __builtin_amdgcn_wmma_f32_16x16x16_bf16_##suffix(          \
            As<int16_t>(a), As<int16_t>(b), c);                           \
      } else {                                                            \
        static_assert(std::is_same_v<T, int8_t>, "WMMA lacks this type"); \
        return __builtin_amdgcn_wmma_i32_16x16x16_iu8_##suffix(           \
            true, As<int32_t>(a), true, As<int32_t>(b), c, false);        \
      }                                                                   \
    }                                                                     \
  }

WEFT_WMMA(Rdna3Wmma, w32);
WEFT_WMMA(Rdna4Wmma, w32_gfx12);

#undef WEFT_WMMA

struct Rdna4Fp8Wmma {
  template <class T, class Operand, class Sums>
  static WEFT_DEVICE Sums Issue(const Operand& a, const Operand& b, Sums c) {
    if constexpr (std::is_same_v<T, E4m3>) {
      return __builtin_amdgcn_wmma_f32_16x16x16_fp8_fp8_w32_gfx12(
          As<int32_t>(a), As<int32_t>(b), c);
    } else {
      return __builtin_amdgcn_wmma_f32_16x16x16_bf8_bf8_w32_gfx12(
          As<int32_t>(a), As<int32_t>(b), c);
    }
  }
};

}  // namespace weft::amd

#endif  // WEFT_PLATFORM_AMD_MATRIX_H_
