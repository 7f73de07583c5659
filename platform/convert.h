// Conversions among the element types of numeric.h, for the host. A double
// holds every value of every type, so each conversion rounds just once.

#ifndef WEFT_PLATFORM_CONVERT_H_
#define WEFT_PLATFORM_CONVERT_H_

#include <cstdint>
#include <type_traits>

#include "weft/platform/language.h"
#include "weft/platform/numeric.h"

namespace weft {
namespace convert_internal {

struct FloatFormat {
  int fraction_bits;
  int bias;
  uint32_t sign;
  uint32_t largest;  // The code of the largest finite value.
  uint32_t nan;      // Equal to `sign` where there is no negative zero.
  bool has_infinity;
};

constexpr FloatFormat FormatOf(DType dtype) {
  switch (dtype) {
    case DType::kF16:
      return {10, 15, 0x8000, 0x7BFF, 0x7E00, true};
    case DType::kBf16:
      return {7, 127, 0x8000, 0x7F7F, 0x7FC0, true};
    case DType::kE4m3:
      return {3, 7, 0x80, 0x7E, 0x7F, false};
    case DType::kE5m2:
      return {2, 15, 0x80, 0x7B, 0x7E, true};
    case DType::kE4m3Fnuz:
      return {3, 8, 0x80, 0x7F, 0x80, false};
    default:
      return {2, 16, 0x80, 0x7F, 0x80, false};
  }
}

inline constexpr int kDoubleFractionBits = 52;
inline constexpr int kDoubleBias = 1023;

template <DType kDType>
double Decode(uint32_t code) {
  constexpr FloatFormat kFormat = FormatOf(kDType);
  const uint32_t magnitude = code & ~kFormat.sign;
  const bool negative = magnitude != code;
  if (magnitude > kFormat.largest || code == kFormat.nan) {
    if (kFormat.has_infinity && magnitude == kFormat.largest + 1) {
      return negative ? -__builtin_inf() : __builtin_inf();
    }
    return __builtin_nan("");
  }
  const int exponent =
      Max(1, static_cast<int>(magnitude >> kFormat.fraction_bits));
  const uint64_t unit_exponent =
      exponent - kFormat.bias - kFormat.fraction_bits + kDoubleBias;
  const auto unit = BitCast<double>((uint64_t{negative} << 63) |
                                    (unit_exponent << kDoubleFractionBits));
  return unit * (magnitude - ((exponent - 1) << kFormat.fraction_bits));
}

template <DType kDType>
uint32_t Encode(double value) {
  constexpr FloatFormat kFormat = FormatOf(kDType);
  constexpr uint64_t kOne = uint64_t{1} << kDoubleFractionBits;
  if (__builtin_isnan(value)) return kFormat.nan;
  const auto bits = BitCast<uint64_t>(value);
  const int exponent = static_cast<int>((bits >> kDoubleFractionBits) & 0x7FF) -
                       kDoubleBias + kFormat.bias;
  const int normal_exponent = Max(1, exponent);
  const int dropped = Min(63, kDoubleFractionBits - kFormat.fraction_bits +
                                  normal_exponent - exponent);
  const uint64_t significand = kOne | (bits & (kOne - 1));
  const uint64_t nudge =
      (uint64_t{1} << (dropped - 1)) - 1 + ((significand >> dropped) & 1);
  // The leading one, and any carry out of the fraction, add to the exponent.
  const uint32_t magnitude =
      Min(kFormat.largest + (kFormat.has_infinity ? 1 : 0),
          ((normal_exponent - 1) << kFormat.fraction_bits) +
              static_cast<uint32_t>((significand + nudge) >> dropped));
  if (magnitude == 0 && kFormat.nan == kFormat.sign) return 0;
  return (bits >> 63 != 0 ? kFormat.sign : 0) | magnitude;
}

}  // namespace convert_internal

template <class T>
double ToDouble(T value) {
  if constexpr (std::is_arithmetic_v<T>) {
    return static_cast<double>(value);
  } else if constexpr (std::is_same_v<T, Tf32>) {
    return BitCast<float>(value);
  } else if constexpr (std::is_same_v<T, Bf16>) {
    return BitCast<float>(uint32_t{value.bits} << 16);
  } else {
    return convert_internal::Decode<T::kDType>(value.bits);
  }
}

// Rounds to nearest even. Types with no infinity saturate, and NaN gives an
// integer 0. A Tf32 keeps all the bits of a float.
template <class To, class From>
To Convert(From from) {
  const double value = ToDouble(from);
  if constexpr (std::is_floating_point_v<To>) {
    return static_cast<To>(value);
  } else if constexpr (std::is_integral_v<To>) {
    static_assert(std::is_signed_v<To> && sizeof(To) <= 4);
    constexpr double kLimit = uint32_t{1} << (8 * sizeof(To) - 1);
    if (__builtin_isnan(value)) return 0;
    return static_cast<To>(
        __builtin_rint(Max(-kLimit, Min(kLimit - 1, value))));
  } else if constexpr (std::is_same_v<To, Tf32>) {
    return BitCast<Tf32>(static_cast<float>(value));
  } else {
    return {static_cast<decltype(To::bits)>(
        convert_internal::Encode<To::kDType>(value))};
  }
}

// Calls `visit` with a zero of the type that `dtype` names.
template <class Visitor>
auto VisitDType(DType dtype, Visitor visit) {
  switch (dtype) {
    case DType::kF16:
      return visit(F16{});
    case DType::kBf16:
      return visit(Bf16{});
    case DType::kF32:
      return visit(float{});
    case DType::kF64:
      return visit(double{});
    case DType::kI8:
      return visit(int8_t{});
    case DType::kI32:
      return visit(int32_t{});
    case DType::kE4m3:
      return visit(E4m3{});
    case DType::kE5m2:
      return visit(E5m2{});
    case DType::kE4m3Fnuz:
      return visit(E4m3Fnuz{});
    default:
      return visit(E5m2Fnuz{});
  }
}

// Read and write one element in host memory, whose type is known at run time.
inline double ReadElement(DType dtype, const void* from) {
  return VisitDType(dtype, [from](auto element) {
    __builtin_memcpy(&element, from, sizeof(element));
    return ToDouble(element);
  });
}
inline void WriteElement(DType dtype, void* to, double value) {
  VisitDType(dtype, [to, value](auto element) {
    element = Convert<decltype(element)>(value);
    __builtin_memcpy(to, &element, sizeof(element));
  });
}

}  // namespace weft

#endif  // WEFT_PLATFORM_CONVERT_H_
