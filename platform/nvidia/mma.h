// mma.sync: one warp adds a product of register fragments to its sums.

#ifndef WEFT_PLATFORM_NVIDIA_MMA_H_
#define WEFT_PLATFORM_NVIDIA_MMA_H_

#include <cstdint>
#include <type_traits>

#include "weft/platform/language.h"
#include "weft/platform/numeric.h"
#include "weft/platform/nvidia/fragments.h"

namespace weft::nvidia {

#define WEFT_MMA(form, constraint, a, b)                             \
  asm volatile("mma.sync.aligned." form                              \
               " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9},"      \
               " {%0, %1, %2, %3};"                                  \
               : "+" constraint(sums[0]), "+" constraint(sums[1]),   \
                 "+" constraint(sums[2]), "+" constraint(sums[3])    \
               : "r"((a)[0]), "r"((a)[1]), "r"((a)[2]), "r"((a)[3]), \
                 "r"((b)[0]), "r"((b)[1]))

template <class T>
struct WideMma : WideMmaFragments<T> {
  using Fragments = WideMmaFragments<T>;

  static WEFT_DEVICE void Multiply(const typename Fragments::Lhs& lhs,
                                   const typename Fragments::Rhs& rhs,
                                   typename Fragments::Sums& sums) {
    if constexpr (std::is_same_v<T, double>) {
      asm volatile(
          "mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 {%0, %1, %2, %3},"
          " {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
          : "+d"(sums[0]), "+d"(sums[1]), "+d"(sums[2]), "+d"(sums[3])
          : "d"(lhs[0]), "d"(lhs[1]), "d"(lhs[2]), "d"(lhs[3]), "d"(rhs[0]),
            "d"(rhs[1]));
    } else {
      const auto a = BitCast<Array<uint32_t, 4>>(lhs);
      const auto b = BitCast<Array<uint32_t, 2>>(rhs);
      if constexpr (std::is_same_v<T, F16>) {
        WEFT_MMA("m16n8k16.row.col.f32.f16.f16.f32", "f", a, b);
      } else if constexpr (std::is_same_v<T, Bf16>) {
        WEFT_MMA("m16n8k16.row.col.f32.bf16.bf16.f32", "f", a, b);
      } else if constexpr (std::is_same_v<T, Tf32>) {
        WEFT_MMA("m16n8k8.row.col.f32.tf32.tf32.f32", "f", a, b);
      } else {
        static_assert(std::is_same_v<T, int8_t>, "mma.sync lacks this type");
        WEFT_MMA("m16n8k32.row.col.s32.s8.s8.s32", "r", a, b);
      }
    }
  }
};

// From sm89 on. Its sums keep only 13 fraction bits there.
template <class T>
struct Fp8Mma : WideMmaFragments<T> {
  static WEFT_DEVICE void Multiply(const Array<T, 16>& lhs,
                                   const Array<T, 8>& rhs,
                                   Array<float, 4>& sums) {
    const auto a = BitCast<Array<uint32_t, 4>>(lhs);
    const auto b = BitCast<Array<uint32_t, 2>>(rhs);
    if constexpr (std::is_same_v<T, E4m3>) {
      WEFT_MMA("m16n8k32.row.col.f32.e4m3.e4m3.f32", "f", a, b);
    } else {
      WEFT_MMA("m16n8k32.row.col.f32.e5m2.e5m2.f32", "f", a, b);
    }
  }
};

#undef WEFT_MMA

// The only f64 form before sm90.
struct NarrowF64Mma : MmaFragments<double, 8, 4> {
  static WEFT_DEVICE void Multiply(const Lhs& lhs, const Rhs& rhs, Sums& sums) {
    asm volatile(
        "mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3},"
        " {%0, %1};"
        : "+d"(sums[0]), "+d"(sums[1])
        : "d"(lhs[0]), "d"(rhs[0]));
  }
};

}  // namespace weft::nvidia

#endif  // WEFT_PLATFORM_NVIDIA_MMA_H_
