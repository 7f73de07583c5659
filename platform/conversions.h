// Every scalar conversion, made from the few that a GPU has instructions for.

#ifndef WEFT_PLATFORM_CONVERSIONS_H_
#define WEFT_PLATFORM_CONVERSIONS_H_

#include <cstdint>
#include <type_traits>

#include "weft/platform/language.h"

namespace weft {

// `Unit` derives from this and supplies Pack, Widen, RoundToInt and RoundToOdd.
template <class Unit>
struct Conversions {
  // Converts among F16, Bf16, float, double, int8_t and int32_t, rounding once
  // to nearest even. Integers saturate, and NaN gives 0.
  template <class To, class From>
  static WEFT_DEVICE To Convert(From from) {
    if constexpr (std::is_same_v<To, From>) {
      return from;
    } else if constexpr (std::is_class_v<From>) {
      return Convert<To>(Unit::Widen(from));
    } else if constexpr (std::is_class_v<To>) {
      if constexpr (std::is_same_v<From, float>) {
        return Unit::template Pack<To>(from, 0)[0];
      } else {
        return Convert<To>(Unit::RoundToOdd(from));
      }
    } else if constexpr (std::is_same_v<To, int8_t>) {
      return static_cast<To>(Max(-128, Min(127, Convert<int32_t>(from))));
    } else if constexpr (std::is_integral_v<To> && !std::is_integral_v<From>) {
      return Unit::RoundToInt(from);
    } else {
      return static_cast<To>(from);
    }
  }
};

}  // namespace weft

#endif  // WEFT_PLATFORM_CONVERSIONS_H_
