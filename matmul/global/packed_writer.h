// The writer for a 16-bit output: finish and round in registers, then out
// through the scratch in whole strips. Each warp works alone.

#ifndef WEFT_MATMUL_GLOBAL_PACKED_WRITER_H_
#define WEFT_MATMUL_GLOBAL_PACKED_WRITER_H_

#include <cstdint>

#include "weft/matmul/global/activate.h"
#include "weft/matmul/global/affine_values.h"
#include "weft/matmul/global/strips.h"
#include "weft/matmul/stage/cursor.h"
#include "weft/matmul/stage/layout.h"
#include "weft/platform/capabilities.h"
#include "weft/platform/language.h"
#include "weft/platform/numeric.h"
#include "weft/platform/shared_memory.h"

namespace weft {

// What a gate leaves of a packed strip.
template <StageLayout kStrip>
inline constexpr StageLayout kHalved = {
    .element_bytes = kStrip.element_bytes,
    .extent = {kStrip.extent.row, kStrip.extent.col / 2},
    .format = {.swizzle_bytes = kStrip.format.swizzle_bytes / 2}};

// The whole warp calls each member, with its scratch idle. With Major::kMn the
// sums' columns are out's lines, and the strips are transposed on their way.
// `dtype` is f16 or bf16, and drains take the strips on; see drains.h.
template <class Arch, StageLayout kStrip, class Sums, Major kLines,
          bool kAddsAcc>
class PackedWriter {
  using Cut = Strips<Arch, Sums, kStrip, kLines>;
  using Strip = Array<float, Cut::kSums>;

 public:
  template <class Epilogue>
  WEFT_DEVICE PackedWriter(const Sums& sums, const Epilogue& epilogue,
                           DType dtype, SharedAddress scratch)
      : sums_(sums), values_(sums, epilogue, dtype, scratch), dtype_(dtype) {}

  // The line of the block that follows the warp's last.
  WEFT_DEVICE int EndLine() const {
    const Coord end =
        Cut::OriginOf(sums_, Cut::kCount - 1) + Coord{Cut::kRows, Cut::kCols};
    return Arch::Uniform(Oriented(kLines, end).row);
  }

  template <class Drain>
  WEFT_DEVICE void Write(const Drain& drain) const {
    Repeat<Cut::kCount>(
        [&](auto strip) WEFT_INLINE { Send(strip, StripAt(strip), drain); });
  }

  // Rolled, so that the activations' code is there only once. What a gate makes
  // goes to the drain of kHalved strips.
  template <class Drain, class HalvedDrain>
  WEFT_DEVICE void WriteActivated(Activation activation, bool is_gated,
                                  const Drain& drain,
                                  const HalvedDrain& halved) const {
    WEFT_ROLLED
    for (int strip = 0; strip < Cut::kCount; ++strip) {
      Strip values = StripAt(0);
      // Registers cannot be indexed.
      WEFT_UNROLL
      for (int each = 1; each < Cut::kCount; ++each) {
        if (each == strip) values = StripAt(each);
      }
      ActivateOrGate<Arch>(activation, is_gated, values);
      is_gated ? SendHalved(strip, values, halved) : Send(strip, values, drain);
    }
  }

 private:
  WEFT_DEVICE Strip StripAt(int strip) const {
    Strip values;
    WEFT_UNROLL
    for (int i = 0; i < Cut::kSums; ++i) {
      values[i] = values_[strip * Cut::kSums + i];
    }
    return values;
  }

  template <class Drain>
  WEFT_DEVICE void Send(int strip, const Strip& values,
                        const Drain& drain) const {
    const SharedAddress buffer = drain.Acquire(strip);
    dtype_ == DType::kF16 ? Stage<F16>(values, buffer)
                          : Stage<Bf16>(values, buffer);
    drain.Send(buffer, Oriented(kLines, Cut::OriginOf(sums_, strip)));
  }

  // Value i stands for the neighbouring sums 2i and 2i + 1.
  template <class Drain>
  WEFT_DEVICE void SendHalved(int strip, const Strip& values,
                              const Drain& drain) const {
    const auto halve = [](Coord at)
                           WEFT_INLINE { return Coord{at.row, at.col >> 1}; };
    const SharedAddress buffer = drain.Acquire(strip);
    const int lane = OpaqueLane<Arch>();
    const StageCursor<kHalved<kStrip>> cursor(halve(Sums::OffsetOf(lane, 0)));
    const auto stage = [&]<class T>(T /*type*/) WEFT_INLINE {
      WEFT_UNROLL
      for (int i = 0; i < Cut::kSums / 2; ++i) {
        Arch::StoreShared(cursor.At(buffer, halve(Sums::OffsetOf(0, 2 * i))),
                          Arch::template Convert<T>(values[i]));
      }
    };
    dtype_ == DType::kF16 ? stage(F16{}) : stage(Bf16{});
    drain.Send(buffer, halve(Cut::OriginOf(sums_, strip)));
  }

  // Rounds kPairs pairs of values from `first` on.
  template <class T, int kPairs>
  static WEFT_DEVICE Vector<uint32_t, kPairs> Pack(const Strip& values,
                                                   int first) {
    Vector<uint32_t, kPairs> pairs;
    WEFT_UNROLL
    for (int i = 0; i < kPairs; ++i) {
      pairs[i] = BitCast<uint32_t>(Arch::template Pack<T>(
          values[first + 2 * i], values[first + 2 * i + 1]));
    }
    return pairs;
  }

  template <class T>
  WEFT_DEVICE void Stage(const Strip& values, SharedAddress to) const {
    if constexpr (HasMatrixStore<Arch>) {
      // Four pairs make a 16 x 16 square, and lane 8j + r names line r of pair
      // j.
      const int lane = Cut::LaneOf(sums_);
      const StageCursor<kStrip> cursor(
          Oriented(kLines, Sums::OffsetOf(0, lane / 8 * 2)) +
          Coord{lane % 8, 0});
      WEFT_UNROLL
      for (int i = 0; i < Cut::kSums; i += 8) {
        Arch::template StoreMatrices<kLines == Major::kMn>(
            cursor.At(to, Oriented(kLines, Sums::OffsetOf(0, i))),
            Pack<T, 4>(values, i));
      }
    } else {
      Cut::template Stage<Sums::kRun>(sums_, 0, to, [&](int i) WEFT_INLINE {
        return Pack<T, Sums::kRun / 2>(values, i);
      });
    }
  }

  const Sums& sums_;
  AffineValues<Arch, Sums, kLines, kAddsAcc> values_;
  DType dtype_;
};

}  // namespace weft

#endif  // WEFT_MATMUL_GLOBAL_PACKED_WRITER_H_
