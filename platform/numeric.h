// Element types. The narrow floats are only storage: kernels convert them with
// their architecture's instructions, and hosts with convert.h.

#ifndef WEFT_PLATFORM_NUMERIC_H_
#define WEFT_PLATFORM_NUMERIC_H_

#include <cstdint>
#include <type_traits>

#include "weft/platform/language.h"

namespace weft {

enum class DType : uint8_t {
  kF16,
  kBf16,
  kF32,
  kF64,
  kI8,
  kI32,
  kE4m3,
  kE5m2,
  kE4m3Fnuz,
  kE5m2Fnuz,
};

// The bits of a float that C++20 has no type for.
template <DType kFormat, class Bits>
struct NarrowFloat {
  static constexpr DType kDType = kFormat;
  Bits bits;
};

using F16 = NarrowFloat<DType::kF16, uint16_t>;
using Bf16 = NarrowFloat<DType::kBf16, uint16_t>;
using E4m3 = NarrowFloat<DType::kE4m3, uint8_t>;
using E5m2 = NarrowFloat<DType::kE5m2, uint8_t>;
using E4m3Fnuz = NarrowFloat<DType::kE4m3Fnuz, uint8_t>;
using E5m2Fnuz = NarrowFloat<DType::kE5m2Fnuz, uint8_t>;

// An f32 in memory that a matrix instruction may shorten to 10 fraction bits.
using Tf32 = NarrowFloat<DType::kF32, uint32_t>;

template <class T>
inline constexpr DType kDTypeOf = T::kDType;
template <>
inline constexpr DType kDTypeOf<float> = DType::kF32;
template <>
inline constexpr DType kDTypeOf<double> = DType::kF64;
template <>
inline constexpr DType kDTypeOf<int8_t> = DType::kI8;
template <>
inline constexpr DType kDTypeOf<int32_t> = DType::kI32;

// Of F16 or Bf16.
template <class T>
inline constexpr int kFractionBitsOf = std::is_same_v<T, F16> ? 10 : 7;
template <class T>
inline constexpr int kExponentBiasOf = std::is_same_v<T, F16> ? 15 : 127;

// The type in which products of T are summed.
template <class T>
using SumOf = std::conditional_t<
    std::is_integral_v<T>, int32_t,
    std::conditional_t<std::is_same_v<T, double>, double, float>>;

// Integer sums wrap, as they do in the matrix instructions.
template <class Sum>
WEFT_HOST_DEVICE constexpr Sum AddSums(Sum a, Sum b) {
  if constexpr (std::is_integral_v<Sum>) {
    return static_cast<Sum>(static_cast<std::make_unsigned_t<Sum>>(a) + b);
  } else {
    return a + b;
  }
}

WEFT_HOST_DEVICE constexpr int BytesOf(DType dtype) {
  switch (dtype) {
    case DType::kF64:
      return 8;
    case DType::kF32:
    case DType::kI32:
      return 4;
    case DType::kF16:
    case DType::kBf16:
      return 2;
    default:
      return 1;
  }
}

WEFT_HOST_DEVICE constexpr bool IsFp8(DType dtype) {
  return dtype >= DType::kE4m3;
}
WEFT_HOST_DEVICE constexpr bool IsFnuz(DType dtype) {
  return dtype >= DType::kE4m3Fnuz;
}

// The largest finite value of an 8-bit type.
WEFT_HOST_DEVICE constexpr float LargestOf(DType dtype) {
  switch (dtype) {
    case DType::kI8:
      return 127;
    case DType::kE4m3:
      return 448;
    case DType::kE4m3Fnuz:
      return 240;
    default:
      return 57344;
  }
}

// Of an 8-bit float, in either form.
WEFT_HOST_DEVICE constexpr int Fp8FractionBits(DType dtype) {
  return dtype == DType::kE4m3 || dtype == DType::kE4m3Fnuz ? 3 : 2;
}

WEFT_HOST_DEVICE constexpr int Fp8Bias(DType dtype) {
  return (Fp8FractionBits(dtype) == 3 ? 7 : 15) + (IsFnuz(dtype) ? 1 : 0);
}

// The 8-bit floats of the OCP standard, as against their fnuz forms.
template <class T>
concept OcpFp8 = std::is_same_v<T, E4m3> || std::is_same_v<T, E5m2>;

// A 16-bit type that holds every value of an 8-bit float.
WEFT_HOST_DEVICE constexpr DType WidenedTypeOf(DType fp8) {
  return fp8 == DType::kE5m2Fnuz ? DType::kBf16 : DType::kF16;
}

inline constexpr const char* kDTypeNames[] = {
    "f16", "bf16", "f32",  "f64",      "i8",
    "i32", "e4m3", "e5m2", "e4m3fnuz", "e5m2fnuz"};

constexpr const char* NameOf(DType dtype) {
  return kDTypeNames[static_cast<int>(dtype)];
}

}  // namespace weft

#endif  // WEFT_PLATFORM_NUMERIC_H_
