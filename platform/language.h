// The few additions to C++ that kernel code uses: function markers, register
// arrays and compile-time loops.

#ifndef WEFT_PLATFORM_LANGUAGE_H_
#define WEFT_PLATFORM_LANGUAGE_H_

#include <type_traits>
#include <utility>

#if defined(__CUDACC__) || defined(__HIP__)
#define WEFT_DEVICE __attribute__((device, always_inline)) inline
#define WEFT_HOST_DEVICE __attribute__((host, device, always_inline)) inline
// Follows a lambda's parameters, so that what it captures stays in registers.
#define WEFT_INLINE __attribute__((always_inline))
#define WEFT_UNROLL _Pragma("unroll")
#define WEFT_ROLLED _Pragma("unroll 1")
#else
#define WEFT_DEVICE inline
#define WEFT_HOST_DEVICE inline
#define WEFT_INLINE
#define WEFT_UNROLL
#define WEFT_ROLLED
#endif

namespace weft {

// A fixed array that device code can use. It stays in registers as long as
// every index is known at compile time.
template <class T, int kCount>
struct Array {
  static constexpr int kSize = kCount;

  WEFT_HOST_DEVICE constexpr T& operator[](int i) { return items[i]; }
  WEFT_HOST_DEVICE constexpr const T& operator[](int i) const {
    return items[i];
  }

  T items[kCount];
};

// An array that moves to or from memory in one access.
template <class T, int kCount>
struct alignas(sizeof(T) * kCount) Vector : Array<T, kCount> {};

// A position in a matrix.
struct Coord {
  int row = 0;
  int col = 0;

  friend WEFT_HOST_DEVICE constexpr Coord operator+(Coord a, Coord b) {
    return {a.row + b.row, a.col + b.col};
  }
  friend constexpr bool operator==(Coord, Coord) = default;
};

template <class To, class From>
WEFT_HOST_DEVICE To BitCast(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  __builtin_memcpy(static_cast<void*>(&to), &from, sizeof(To));
  return to;
}

// Returns `value`, about which a GPU compiler then knows nothing. Otherwise it
// may work out many variants ahead of a loop, and spend a register on each.
WEFT_DEVICE int Opaque(int value) {
#if defined(__CUDACC__)
  asm volatile("" : "+r"(value));
#elif defined(__HIP__)
  asm volatile("" : "+v"(value));
#endif
  return value;
}

// The lane's index, of which it then knows only the range.
template <class Arch>
WEFT_DEVICE int OpaqueLane() {
  return Opaque(Arch::LaneIndex()) & (Arch::kWarpSize - 1);
}

// Keeps the compiler from moving a memory access across this point, as it may
// do with two of different types, or at a builtin that seems to touch none.
WEFT_DEVICE void KeepMemoryOrder() { asm volatile("" ::: "memory"); }

template <class T>
WEFT_HOST_DEVICE constexpr T Min(T a, T b) {
  return b < a ? b : a;
}

template <class T>
WEFT_HOST_DEVICE constexpr T Max(T a, T b) {
  return a < b ? b : a;
}

template <class T, class U>
WEFT_HOST_DEVICE constexpr T CeilDiv(T value, U divisor) {
  return (value + divisor - 1) / divisor;
}

template <class T, class U>
WEFT_HOST_DEVICE constexpr T RoundUp(T value, U multiple) {
  return CeilDiv(value, multiple) * multiple;
}

template <int kIndex, class First, class... Rest>
struct TypeAt : TypeAt<kIndex - 1, Rest...> {};
template <class First, class... Rest>
struct TypeAt<0, First, Rest...> : std::type_identity<First> {};

// The type for an enumerator, given one for each in order.
template <auto kChoice, class... Types>
using Choose = typename TypeAt<static_cast<int>(kChoice), Types...>::type;

// An int that is part of its type, and so usable as a template argument.
template <int kValue>
struct Constant {
  WEFT_HOST_DEVICE constexpr operator int() const { return kValue; }
};

template <class Body, int... kIndices>
WEFT_DEVICE void RepeatOver(std::integer_sequence<int, kIndices...> /*indices*/,
                            [[maybe_unused]] Body& body) {
  (body(Constant<kIndices>{}), ...);
}

// Calls `body` with Constant<0> to Constant<kCount - 1>, in order.
template <int kCount, class Body>
WEFT_DEVICE void Repeat(Body body) {
  RepeatOver(std::make_integer_sequence<int, kCount>{}, body);
}

}  // namespace weft

#endif  // WEFT_PLATFORM_LANGUAGE_H_
