// wgmma: four warps start a product together, and it runs on behind them. From
// Multiply until the WaitWgmma that covers it, its registers must be left alone
// and its shared memory unchanged.

#ifndef WEFT_PLATFORM_NVIDIA_WGMMA_H_
#define WEFT_PLATFORM_NVIDIA_WGMMA_H_

#include <cstdint>
#include <type_traits>

#include "weft/platform/language.h"
#include "weft/platform/numeric.h"
#include "weft/platform/nvidia/fragments.h"
#include "weft/platform/nvidia/wgmma_widths.h"

namespace weft::nvidia {

template <class T>
inline constexpr char kWgmmaTypes[] = "";
template <>
inline constexpr char kWgmmaTypes<F16>[] = "k16.f32.f16.f16";
template <>
inline constexpr char kWgmmaTypes<Bf16>[] = "k16.f32.bf16.bf16";
template <>
inline constexpr char kWgmmaTypes<E4m3>[] = "k32.f32.e4m3.e4m3";
template <>
inline constexpr char kWgmmaTypes<E5m2>[] = "k32.f32.e5m2.e5m2";
template <>
inline constexpr char kWgmmaTypes<int8_t>[] = "k32.s32.s8.s8";

// Both 16-bit forms of the instruction for one width. `sums` is the text of the
// accumulator operands, and p0 to p7 name the operands that follow them.
template <int kColumns>
struct WgmmaOfWidth;

#define WEFT_WGMMA(columns, sums, p0, p1, p2, p3, p4, p5, p6, p7, ...)         \
  template <>                                                                  \
  struct WgmmaOfWidth<columns> {                                               \
    template <class T, int kLhsTransposed, int kRhsTransposed>                 \
    static WEFT_DEVICE void Issue(uint64_t lhs, uint64_t rhs, float* d,        \
                                  int accumulate) {                            \
      asm volatile("{ .reg .pred keep; setp.ne.b32 keep, " p0                  \
                   ", 0;\n"                                                    \
                   "wgmma.mma_async.sync.aligned.m64n" #columns p1 " " sums    \
                   ", " p2 ", " p3 ", keep, 1, 1, " p4 ", " p5 "; }"           \
                   : __VA_ARGS__                                               \
                   : "r"(accumulate), "C"(kWgmmaTypes<T>), "l"(lhs), "l"(rhs), \
                     "n"(kLhsTransposed), "n"(kRhsTransposed)                  \
                   : "memory");                                                \
    }                                                                          \
    template <class T, int, int kRhsTransposed>                                \
    static WEFT_DEVICE void Issue(const Array<uint32_t, 4>& lhs, uint64_t rhs, \
                                  float* d, int accumulate) {                  \
      asm volatile(                                                            \
          "{ .reg .pred keep; setp.ne.b32 keep, " p0                           \
          ", 0;\n"                                                             \
          "wgmma.mma_async.sync.aligned.m64n" #columns p1 " " sums ", {" p2    \
          ", " p3 ", " p4 ", " p5 "}, " p6 ", keep, 1, 1, " p7 "; }"           \
          : __VA_ARGS__                                                        \
          : "r"(accumulate), "C"(kWgmmaTypes<T>), "r"(lhs[0]), "r"(lhs[1]),    \
            "r"(lhs[2]), "r"(lhs[3]), "l"(rhs), "n"(kRhsTransposed)            \
          : "memory");                                                         \
    }                                                                          \
  };
WEFT_FOR_EACH_WGMMA_WIDTH(WEFT_WGMMA, "+f")
#undef WEFT_WGMMA

// The 8-bit forms have no transposes, and the integer one has no signs either.
template <class Sum, int kColumns>
struct ByteWgmmaOfWidth;

#define WEFT_WGMMA(Sum, signs, columns, sums, p0, p1, p2, p3, p4, p5, p6, p7, \
                   ...)                                                       \
  template <>                                                                 \
  struct ByteWgmmaOfWidth<Sum, columns> {                                     \
    template <class T>                                                        \
    static WEFT_DEVICE void Issue(uint64_t lhs, uint64_t rhs, Sum* d,         \
                                  int accumulate) {                           \
      asm volatile("{ .reg .pred keep; setp.ne.b32 keep, " p0                 \
                   ", 0;\n"                                                   \
                   "wgmma.mma_async.sync.aligned.m64n" #columns p1 " " sums   \
                   ", " p2 ", " p3 ", keep" signs "; }"                       \
                   : __VA_ARGS__                                              \
                   : "r"(accumulate), "C"(kWgmmaTypes<T>), "l"(lhs), "l"(rhs) \
                   : "memory");                                               \
    }                                                                         \
  };
#define WEFT_FP8_WGMMA(...) WEFT_WGMMA(float, ", 1, 1", __VA_ARGS__)
#define WEFT_INTEGER_WGMMA(...) WEFT_WGMMA(int32_t, "", __VA_ARGS__)
WEFT_FOR_EACH_WGMMA_WIDTH(WEFT_FP8_WGMMA, "+f")
WEFT_FOR_EACH_WGMMA_WIDTH(WEFT_INTEGER_WGMMA, "+r")
#undef WEFT_INTEGER_WGMMA
#undef WEFT_FP8_WGMMA
#undef WEFT_WGMMA

template <class T, int kColumns>
struct WarpgroupMma : WgmmaFragments<T, kColumns> {
  // Index these with [] only; the simulator's versions check each use.
  using Sums = Array<SumOf<T>, kColumns / 2>;
  using LhsRegisters = Array<uint32_t, 4>;

  // `lhs` is a descriptor or LhsRegisters. A transposed operand has m or n
  // contiguous. Without `accumulate` the old sums are ignored. Sums of FP8 keep
  // only 13 fraction bits, and integer sums wrap.
  template <bool kLhsTransposed, bool kRhsTransposed, class Lhs>
  static WEFT_DEVICE void Multiply(const Lhs& lhs, uint64_t rhs, Sums& sums,
                                   bool accumulate) {
    CheckWgmmaForm<T, kColumns, Lhs, kLhsTransposed, kRhsTransposed>();
    if constexpr (sizeof(T) == 1) {
      ByteWgmmaOfWidth<SumOf<T>, kColumns>::template Issue<T>(
          lhs, rhs, sums.items, accumulate);
    } else {
      WgmmaOfWidth<kColumns>::template Issue<T, kLhsTransposed, kRhsTransposed>(
          lhs, rhs, sums.items, accumulate);
    }
  }
};

struct WarpgroupMatrix {
  template <class T, int kColumns>
  using Wgmma = WarpgroupMma<T, kColumns>;

  // Comes between any other use of a register and a wgmma that uses it.
  static WEFT_DEVICE void FenceWgmma() {
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
  }
  // Closes a group of this warp's wgmmas, and waits for all its groups but the
  // newest kPending.
  static WEFT_DEVICE void CommitWgmma() {
    asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
  }
  template <int kPending>
  static WEFT_DEVICE void WaitWgmma() {
    asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(kPending)
                 : "memory");
  }

  // The compiler does not know that a fence or wait concerns these registers.
  // Pin them after the wait, and before the fence, or their uses move across.
  template <class Register, int kCount>
  static WEFT_DEVICE void Pin(Array<Register, kCount>& registers) {
    WEFT_UNROLL
    for (int i = 0; i < kCount; ++i) {
      if constexpr (std::is_same_v<Register, float>) {
        asm volatile("" : "+f"(registers[i])::"memory");
      } else {
        asm volatile("" : "+r"(registers[i])::"memory");
      }
    }
  }
};

}  // namespace weft::nvidia

#endif  // WEFT_PLATFORM_NVIDIA_WGMMA_H_
