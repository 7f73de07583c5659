// Turns two codes of packed weights into a register of T, by masks and paired
// arithmetic alone. slab_layout.h says what codes and records hold.

#ifndef WEFT_MATMUL_TILE_WEIGHT_DECODER_H_
#define WEFT_MATMUL_TILE_WEIGHT_DECODER_H_

#include <cstdint>
#include <type_traits>

#include "weft/matmul/tile/slab_layout.h"
#include "weft/platform/language.h"
#include "weft/platform/numeric.h"

namespace weft {

// For one row's 32 of k, the `chunk`th of their slab.
template <class Arch, class T, WeightFormat kFormat>
class WeightDecoder {
 public:
  WEFT_DEVICE WeightDecoder(uint32_t record, int chunk) {
    if constexpr (kFormat == WeightFormat::kMxfp4) {
      scales_ = (record >> 8 * chunk & 0xFF) * Both(1 << kFractionBits);
    } else {
      const auto halves = BitCast<Array<T, 2>>(record);
      scales_ = Arch::Paired(halves[0]);
      zeros_ = Arch::Paired(halves[1]);
    }
  }

  // The codes are at bits 0 and 16, with anything above them. Only the last
  // multiplication can round.
  WEFT_DEVICE uint32_t operator()(uint32_t codes) const {
    const uint32_t values =
        kFormat == WeightFormat::kMxfp4
            ? FromE2m1(codes)
            : Arch::template SubtractPairs<T>(FromInteger(codes), zeros_);
    return Arch::template MultiplyPairs<T>(values, scales_);
  }

 private:
  static constexpr bool kIsF16 = std::is_same_v<T, F16>;
  static constexpr int kFractionBits = kFractionBitsOf<T>;
  static constexpr int kExponentBias = kExponentBiasOf<T>;

  static WEFT_DEVICE constexpr uint32_t Both(uint32_t half) {
    return half * 0x10001;
  }
  static WEFT_DEVICE constexpr uint32_t PowerOfTwo(int exponent) {
    return Both((kExponentBias + exponent) << kFractionBits);
  }

  // The code plus ZeroPointBias. It becomes the fraction of a float whose last
  // bit is worth 1.
  static WEFT_DEVICE uint32_t FromInteger(uint32_t codes) {
    constexpr uint32_t kBase = PowerOfTwo(kFractionBits);
    if constexpr (kFormat == WeightFormat::kInt8 && !kIsF16) {
      // The eighth bit lands in the exponent, and makes 256 of 128.
      return Arch::template SubtractPairs<T>(
          Arch::MaskInto(codes, Both(0x7F), kBase),
          Arch::MaskInto(~codes, Both(0x80), kBase));
    } else {
      return Arch::MaskInto(
          codes, Both(kFormat == WeightFormat::kInt8 ? 0xFF : 0xF), kBase);
    }
  }

  // The fields move to where T has them, and a power of two makes up for the
  // different biases.
  static WEFT_DEVICE uint32_t FromE2m1(uint32_t codes) {
    constexpr int kShift = kFractionBits - 1;
    return Arch::template MultiplyPairs<T>(
        Arch::MaskInto(codes << kShift, Both(7 << kShift),
                       codes << 12 & Both(0x8000)),
        PowerOfTwo(kExponentBias - 1));
  }

  uint32_t scales_;
  uint32_t zeros_ = 0;
};

}  // namespace weft

#endif  // WEFT_MATMUL_TILE_WEIGHT_DECODER_H_
