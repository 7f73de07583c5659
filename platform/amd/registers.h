// The compiler's own vector types, which its builtins take and which it moves
// in one access.

#ifndef WEFT_PLATFORM_AMD_REGISTERS_H_
#define WEFT_PLATFORM_AMD_REGISTERS_H_

#include <cstdint>

#include "weft/platform/language.h"

namespace weft::amd {

template <class T, int kCount>
using Native = T __attribute__((ext_vector_type(kCount)));

// What T travels as. Like a vector, each of these may alias any other type, as
// the same shared memory holds operands first and results later.
template <int kBytes>
struct WordOfSize {
  using Type = Native<uint32_t, kBytes / 4>;
};
template <>
struct WordOfSize<2> {
  using Type = Native<uint16_t, 1>;
};
template <>
struct WordOfSize<1> {
  using Type = uint8_t;
};
template <class T>
using Word = typename WordOfSize<sizeof(T)>::Type;

// The bits of `value` as a vector of T.
template <class T, class From>
WEFT_DEVICE auto As(const From& value) {
  return BitCast<Native<T, sizeof(From) / sizeof(T)>>(value);
}

#define WEFT_AMD_GLOBAL __attribute__((address_space(1)))
#define WEFT_AMD_SHARED __attribute__((address_space(3)))

}  // namespace weft::amd

#endif  // WEFT_PLATFORM_AMD_REGISTERS_H_
