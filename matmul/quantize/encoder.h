// Rounds floats to an 8-bit type that is known only when the kernel runs.

#ifndef WEFT_MATMUL_QUANTIZE_ENCODER_H_
#define WEFT_MATMUL_QUANTIZE_ENCODER_H_

#include <cstdint>
#include <type_traits>

#include "weft/platform/language.h"
#include "weft/platform/numeric.h"

namespace weft::quantize {

template <class Arch>
class Encoder {
 public:
  // As integers, magnitudes are in order, with NaN above infinity.
  static WEFT_DEVICE int32_t MagnitudeOf(float x) {
    return BitCast<int32_t>(x) & INT32_MAX;
  }

  // Rounds to nearest even, saturates, and keeps NaN, which in i8 is -128.
  // Returns four codes in each word. One branch serves them all.
  template <int kCount>
  static WEFT_DEVICE Array<uint32_t, kCount / 4> Encode(
      DType dtype, const Array<float, kCount>& values) {
    if constexpr (Arch::kFacts.has_fp8_packing) {
      constexpr bool kFnuz = Arch::kFacts.warp_matrix.fp8_is_fnuz;
      using Fine = std::conditional_t<kFnuz, E4m3Fnuz, E4m3>;
      using Coarse = std::conditional_t<kFnuz, E5m2Fnuz, E5m2>;
      if (dtype == kDTypeOf<Fine>) return ByInstruction<Fine>(values);
      if (dtype == kDTypeOf<Coarse>) return ByInstruction<Coarse>(values);
    }
    if (dtype == DType::kI8) {
      return OneByOne(values, [](float x) WEFT_INLINE { return ToI8(x); });
    }
    return OneByOne(values,
                    [dtype](float x) WEFT_INLINE { return ToFp8(dtype, x); });
  }

 private:
  static constexpr int kFractionBits = 23;
  static constexpr int kBias = 127;
  static constexpr int32_t kInfinity = 0xFF << kFractionBits;

  template <class T, int kCount>
  static WEFT_DEVICE auto ByInstruction(const Array<float, kCount>& values) {
    Array<uint32_t, kCount / 4> words;
    WEFT_UNROLL
    for (int i = 0; i < kCount; i += 4) {
      words[i / 4] = BitCast<uint32_t>(Arch::template PackFp8<T>(
          {values[i], values[i + 1], values[i + 2], values[i + 3]}));
    }
    return words;
  }

  template <int kCount, class Code>
  static WEFT_DEVICE auto OneByOne(const Array<float, kCount>& values,
                                   Code code) {
    Array<uint32_t, kCount / 4> words = {};
    WEFT_UNROLL
    for (int i = 0; i < kCount; ++i) {
      words[i / 4] |= code(values[i]) << 8 * (i % 4);
    }
    return words;
  }

  static WEFT_DEVICE uint32_t ToI8(float x) {
    const int32_t whole = Arch::template Convert<int32_t>(x);
    return MagnitudeOf(x) > kInfinity ? 0x80
                                      : Max(-127, Min(127, whole)) & 0xFF;
  }

  // Adding a power of two whose last place is the type's does the rounding, and
  // leaves in the low bits how many such places the magnitude has.
  static WEFT_DEVICE uint32_t ToFp8(DType dtype, float x) {
    const int dropped = kFractionBits - Fp8FractionBits(dtype);

    const int32_t lowest_exponent = (kBias + 1 - Fp8Bias(dtype))
                                    << kFractionBits;
    const int32_t magnitude =
        Min(MagnitudeOf(x), MagnitudeOf(LargestOf(dtype)));
    const int32_t exponent = Max(magnitude & kInfinity, lowest_exponent);
    const int32_t power = exponent + (dropped << kFractionBits);
    const int32_t places =
        BitCast<int32_t>(BitCast<float>(magnitude) + BitCast<float>(power)) -
        power;
    const uint32_t code = ((exponent - lowest_exponent) >> dropped) + places;
    const uint32_t sign = BitCast<uint32_t>(x) >> 24 & 0x80;
    // An fnuz type spends the code of minus zero on its one NaN, so there the
    // sign needs a carry out of the code. With a comparison, sm120 would spill.
    const uint32_t sign_mask = code + (IsFnuz(dtype) ? 0x7F : 0x80);
    const uint32_t nan = IsFnuz(dtype) ? 0x80 : 0x7F;
    return MagnitudeOf(x) > kInfinity ? nan : code | (sign & sign_mask);
  }
};

}  // namespace weft::quantize

#endif  // WEFT_MATMUL_QUANTIZE_ENCODER_H_
