// The warp's matrix instruction for an 8-bit float that the architecture lacks:
// two 16-bit instructions, on operands that are widened exactly in registers.

#ifndef WEFT_MATMUL_TILE_WIDENING_MMA_H_
#define WEFT_MATMUL_TILE_WIDENING_MMA_H_

#include <cstdint>
#include <type_traits>

#include "weft/platform/architecture.h"
#include "weft/platform/language.h"
#include "weft/platform/numeric.h"

namespace weft {

template <class Arch, class T>
class WideningMma {
  static constexpr DType kNarrow = kDTypeOf<T>;
  using Wide =
      std::conditional_t<WidenedTypeOf(kNarrow) == DType::kF16, F16, Bf16>;
  using Half = typename Arch::template Mma<Wide>;

  // In whole registers, so that the compiler never takes the bytes apart.
  template <int kElements>
  struct Operand {
    static constexpr int kSize = kElements;
    Array<uint32_t, kElements / 4> words;
  };

 public:
  static constexpr Shape kShape = {Half::kShape.m, Half::kShape.n,
                                   2 * Half::kShape.k};
  static constexpr int kOperandRun = 2 * Half::kOperandRun;
  static constexpr int kSumRun = Half::kSumRun;

  using Lhs = Operand<2 * Half::Lhs::kSize>;
  using Rhs = Operand<2 * Half::Rhs::kSize>;
  using Sums = typename Half::Sums;

  static WEFT_HOST_DEVICE constexpr Coord LhsCoord(int lane, int i) {
    return Doubled(Half::LhsCoord(lane, i / 2), i);
  }
  static WEFT_HOST_DEVICE constexpr Coord RhsCoord(int lane, int i) {
    return Doubled(Half::RhsCoord(lane, i / 2), i);
  }
  static WEFT_HOST_DEVICE constexpr Coord SumCoord(int lane, int i) {
    return Half::SumCoord(lane, i);
  }

  // One instruction takes the even k, and one the odd. The compiler widens a
  // fragment only once, however many others it meets.
  static WEFT_DEVICE void Multiply(const Lhs& lhs, const Rhs& rhs, Sums& sums) {
    WEFT_UNROLL
    for (int odd = 0; odd < 2; ++odd) {
      typename Half::Lhs rows;
      typename Half::Rhs columns;
      Widen(lhs, odd, rows);
      Widen(rhs, odd, columns);
      Half::Multiply(rows, columns, sums);
    }
  }

 private:
  static WEFT_HOST_DEVICE constexpr Coord Doubled(Coord at, int i) {
    return {at.row, 2 * at.col + i % 2};
  }

  template <class Narrow, class Widened>
  static WEFT_DEVICE void Widen(const Narrow& narrow, int odd, Widened& wide) {
    auto words = narrow.words;
    WEFT_UNROLL
    for (int i = 0; i < words.kSize; ++i) {
      words[i] = WidenPair(words[i], odd);
    }
    __builtin_memcpy(&wide, &words, sizeof(words));
  }

  // The fields move to where the wide type has them, and a power of two makes
  // up for the different biases. That also turns subnormals into normals.
  static WEFT_DEVICE uint32_t WidenPair(uint32_t word, int odd) {
    const auto high = [&](uint32_t bytes)
                          WEFT_INLINE { return odd != 0 ? bytes : bytes << 8; };
    if constexpr (kNarrow == DType::kE5m2) return high(word) & 0xFF00FF00;
    constexpr int kShift = 8 + Fp8FractionBits(kNarrow) - kFractionBitsOf<Wide>;
    constexpr uint32_t kFactor = (2 * kExponentBiasOf<Wide> - Fp8Bias(kNarrow))
                                 << kFractionBitsOf<Wide>;
    uint32_t fields = word & 0x7F7F7F7F;
    uint32_t factors = kFactor * 0x10001;
    if constexpr (IsFnuz(kNarrow)) {
      // NaN is what would be minus zero.
      const uint32_t nans = word & ~(fields + 0x7F7F7F7F) & 0x80808080;
      factors |= (nans >> (odd != 0 ? 15 : 7) & 0x10001) * 0x7FFF;
    } else {
      // NaN is all ones, and so carries into the wide exponent's last bit.
      fields |= (fields + 0x01010101) & 0x80808080;
    }
    const uint32_t placed =
        odd != 0 ? fields >> kShift : fields << (8 - kShift);
    return Arch::template MultiplyPairs<Wide>(
        Arch::MaskInto(placed, 0xFF00FF00 >> kShift, high(word) & 0x80008000),
        factors);
  }
};

template <class Arch, class T>
using MmaFor =
    std::conditional_t<Arch::kFacts.warp_matrix.MustWiden(kDTypeOf<T>),
                       WideningMma<Arch, T>, typename Arch::template Mma<T>>;

}  // namespace weft

#endif  // WEFT_MATMUL_TILE_WIDENING_MMA_H_
