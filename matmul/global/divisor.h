// Division by a number that the host knows, as a multiplication and a shift.

#ifndef WEFT_MATMUL_GLOBAL_DIVISOR_H_
#define WEFT_MATMUL_GLOBAL_DIVISOR_H_

#include <cstdint>

#include "weft/platform/language.h"

namespace weft {

class Divisor {
 public:
  struct Result {
    int64_t quotient;
    int64_t remainder;
  };

  constexpr Divisor() = default;

  // `value` is at least 1.
  constexpr explicit Divisor(int64_t value) : value_(value) {
    if (value == 1) return;
    shift_ = 64 - __builtin_clzll(value - 1);
    multiplier_ = static_cast<uint64_t>(
        ((__uint128_t{1} << (63 + shift_)) + value - 1) / value);
  }

  WEFT_HOST_DEVICE constexpr int64_t value() const { return value_; }

  // Exact for every dividend that is not negative.
  WEFT_HOST_DEVICE constexpr Result Divide(int64_t dividend) const {
    const uint64_t doubled = static_cast<uint64_t>(dividend) * 2;
    const auto high =
        static_cast<uint64_t>(__uint128_t{doubled} * multiplier_ >> 64);
    const auto quotient = static_cast<int64_t>(high >> shift_);
    return {quotient, dividend - quotient * value_};
  }

 private:
  int64_t value_ = 1;
  uint64_t multiplier_ = uint64_t{1} << 63;
  int shift_ = 0;
};

}  // namespace weft

#endif  // WEFT_MATMUL_GLOBAL_DIVISOR_H_
