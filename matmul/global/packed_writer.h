// The writer for a plain 16-bit output: scale, bias and round in registers,
// then out through the scratch in whole strips. Each warp works alone.

#ifndef WEFT_MATMUL_GLOBAL_PACKED_WRITER_H_
#define WEFT_MATMUL_GLOBAL_PACKED_WRITER_H_

#include <cstdint>

#include "weft/matmul/global/strips.h"
#include "weft/matmul/stage/cursor.h"
#include "weft/matmul/stage/layout.h"
#include "weft/platform/capabilities.h"
#include "weft/platform/language.h"
#include "weft/platform/numeric.h"
#include "weft/platform/shared_memory.h"

namespace weft {

// The whole warp calls each member, with its scratch idle. With Major::kMn the
// sums' columns are out's lines, and the strips are transposed on their way.
template <class Arch, StageLayout kStrip, class Sums, Major kLines>
class PackedWriter {
  using Cut = Strips<Arch, Sums, kStrip, kLines>;

 public:
  template <class Epilogue>
  WEFT_DEVICE PackedWriter(const Sums& sums, const Epilogue& epilogue,
                           SharedAddress scratch)
      : sums_(sums) {
    WEFT_UNROLL
    for (int i = 0; i < Sums::kCount; ++i)
      values_[i] = static_cast<float>(sums.Get(i));
    if (epilogue.alpha() != 1) {
      WEFT_UNROLL
      for (int i = 0; i < Sums::kCount; ++i) values_[i] *= epilogue.alpha();
    }
    if (epilogue.HasScale(0)) ScaleRows(epilogue);
    const int first = Cut::OriginOf(sums, 0).col + Cut::LaneOf(sums);
    if (epilogue.HasScale(1)) {
      ByColumn(epilogue.template ColumnScales<kEach>(first, Arch::kWarpSize),
               scratch,
               [](float& value, float scale) WEFT_INLINE { value *= scale; });
    }
    if (!epilogue.HasBias()) return;
    if constexpr (kLines == Major::kMn) {
      AddRowBias(epilogue);
    } else {
      ByColumn(epilogue.template ColumnBias<kEach>(first, Arch::kWarpSize),
               scratch,
               [](float& value, float bias) WEFT_INLINE { value += bias; });
    }
  }

  // The line of the block that follows the warp's last.
  WEFT_DEVICE int EndLine() const {
    const Coord end =
        Cut::OriginOf(sums_, Cut::kCount - 1) + Coord{Cut::kRows, Cut::kCols};
    return Arch::Uniform(Oriented(kLines, end).row);
  }

  // Rounds to f16 or bf16. `drain` takes the strips on; see drains.h.
  template <class Drain>
  WEFT_DEVICE void Write(DType dtype, const Drain& drain) const {
    Repeat<Cut::kCount>([&](auto strip) WEFT_INLINE {
      const SharedAddress buffer = drain.Acquire(strip);
      dtype == DType::kF16 ? Stage<F16>(strip, buffer)
                           : Stage<Bf16>(strip, buffer);
      drain.Send(buffer, Oriented(kLines, Cut::OriginOf(sums_, strip)));
    });
  }

 private:
  static constexpr int kEach = CeilDiv(Sums::kColumns, Arch::kWarpSize);

  template <class Epilogue>
  WEFT_DEVICE void ScaleRows(const Epilogue& epilogue) {
    Array<float, Sums::kHeldRows> scales = {};
    WEFT_UNROLL
    for (int i = 0; i < Sums::kCount; ++i) {
      const Coord held = Sums::HeldPlace(i);
      if (held.col == 0)
        scales[held.row] = epilogue.RowScale(sums_.CoordOf(i).row);
      values_[i] *= scales[held.row];
    }
  }

  // A thread's rows in a tile are eight apart.
  template <class Epilogue>
  WEFT_DEVICE void AddRowBias(const Epilogue& epilogue) {
    constexpr int kEachTileRow = Sums::kCount / Sums::kTileRows;
    WEFT_UNROLL
    for (int first = 0; first < Sums::kCount; first += kEachTileRow) {
      const auto bias =
          epilogue.template RowBias<2>(sums_.CoordOf(first).row, 8);
      WEFT_UNROLL
      for (int i = first; i < first + kEachTileRow; ++i)
        values_[i] += bias[Sums::HeldPlace(i).row % 2];
    }
  }

  // Each lane has read some of the warp's columns, and shares them through the
  // scratch.
  template <class Apply>
  WEFT_DEVICE void ByColumn(const Array<float, kEach>& read,
                            SharedAddress scratch, Apply apply) {
    const int lane = Cut::LaneOf(sums_);
    WEFT_UNROLL
    for (int i = 0; i < kEach; ++i) {
      Arch::StoreShared(scratch + 4 * (i * Arch::kWarpSize + lane), read[i]);
    }
    Arch::SyncWarp();
    const SharedAddress mine = scratch + 4 * Sums::OffsetOf(lane, 0).col;
    WEFT_UNROLL
    for (int i = 0; i < Sums::kCount; i += 2) {
      const auto pair = Arch::template LoadShared<Vector<float, 2>>(
          mine + 4 * Sums::OffsetOf(0, i).col);
      apply(values_[i], pair[0]);
      apply(values_[i + 1], pair[1]);
    }
    Arch::SyncWarp();
  }

  // Rounds kPairs pairs of values from `first` on.
  template <class T, int kPairs>
  WEFT_DEVICE Vector<uint32_t, kPairs> Pack(int first) const {
    Vector<uint32_t, kPairs> pairs;
    WEFT_UNROLL
    for (int i = 0; i < kPairs; ++i) {
      pairs[i] = BitCast<uint32_t>(Arch::template Pack<T>(
          values_[first + 2 * i], values_[first + 2 * i + 1]));
    }
    return pairs;
  }

  template <class T>
  WEFT_DEVICE void Stage(int strip, SharedAddress to) const {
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
            Pack<T, 4>(strip * Cut::kSums + i));
      }
    } else {
      Cut::template Stage<Sums::kRun>(sums_, strip, to, [&](int i) WEFT_INLINE {
        return Pack<T, Sums::kRun / 2>(i);
      });
    }
  }

  const Sums& sums_;
  Array<float, Sums::kCount> values_;
};

}  // namespace weft

#endif  // WEFT_MATMUL_GLOBAL_PACKED_WRITER_H_
