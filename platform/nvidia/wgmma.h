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

// Both forms of the instruction for one width. `sums` is the text of the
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
WEFT_FOR_EACH_WGMMA_WIDTH(WEFT_WGMMA)
#undef WEFT_WGMMA

template <class T, int kColumns>
struct WarpgroupMma : WgmmaFragments<T, kColumns> {
  // Index these with [] only; the simulator's versions check each use.
  using Sums = Array<float, kColumns / 2>;
  using LhsRegisters = Array<uint32_t, 4>;

  // `lhs` is a descriptor or LhsRegisters. A transposed operand has m or n
  // contiguous. Without `accumulate` the old sums are ignored.
  template <bool kLhsTransposed, bool kRhsTransposed, class Lhs>
  static WEFT_DEVICE void Multiply(const Lhs& lhs, uint64_t rhs, Sums& sums,
                                   bool accumulate) {
    static_assert(std::is_same_v<T, F16> || std::is_same_v<T, Bf16>,
                  "wgmma is not wrapped for this type");
    static_assert(!kLhsTransposed || std::is_integral_v<Lhs>,
                  "wgmma cannot transpose an lhs in registers");
    WgmmaOfWidth<kColumns>::template Issue<T, kLhsTransposed, kRhsTransposed>(
        lhs, rhs, sums.items, accumulate);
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
