// alpha * scales * sums + beta * acc + bias, worked out in the registers that
// hold the sums.

#ifndef WEFT_MATMUL_GLOBAL_AFFINE_VALUES_H_
#define WEFT_MATMUL_GLOBAL_AFFINE_VALUES_H_

#include <cstdint>

#include "weft/matmul/stage/layout.h"
#include "weft/platform/language.h"
#include "weft/platform/numeric.h"
#include "weft/platform/shared_memory.h"

namespace weft {

// The whole warp makes one, with its scratch idle. Out's lines are the sums'
// rows for Major::kK, and `dtype` is out's.
template <class Arch, class Sums, Major kLines, bool kAddsAcc>
class AffineValues {
 public:
  template <class Epilogue>
  WEFT_DEVICE AffineValues(const Sums& sums, const Epilogue& epilogue,
                           DType dtype, SharedAddress scratch)
      : sums_(sums) {
    WEFT_UNROLL
    for (int i = 0; i < Sums::kCount; ++i) {
      values_[i] = static_cast<float>(sums.Get(i));
    }
    if (epilogue.alpha() != 1) {
      WEFT_UNROLL
      for (int i = 0; i < Sums::kCount; ++i) values_[i] *= epilogue.alpha();
    }
    if (epilogue.HasScale(0)) ScaleRows(epilogue);
    const int lane = OpaqueLane<Arch>();
    const int first = sums.CoordOf(0, sums.thread() - lane).col + lane;
    if (epilogue.HasScale(1)) {
      ByColumn(epilogue.template ColumnScales<kEach>(first, Arch::kWarpSize),
               scratch,
               [](float& value, float scale) WEFT_INLINE { value *= scale; });
    }
    if constexpr (kAddsAcc) {
      if (epilogue.beta() != 0) {
        dtype == DType::kF16 ? AddAcc<F16>(epilogue) : AddAcc<Bf16>(epilogue);
      }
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

  // Numbered as the sums are.
  WEFT_DEVICE float operator[](int index) const { return values_[index]; }

 private:
  static constexpr int kEach = CeilDiv(Sums::kColumns, Arch::kWarpSize);

  template <class Epilogue>
  WEFT_DEVICE void ScaleRows(const Epilogue& epilogue) {
    Array<float, Sums::kHeldRows> scales = {};
    WEFT_UNROLL
    for (int i = 0; i < Sums::kCount; ++i) {
      const Coord held = Sums::HeldPlace(i);
      if (held.col == 0) {
        scales[held.row] = epilogue.RowScale(sums_.CoordOf(i).row);
      }
      values_[i] *= scales[held.row];
    }
  }

  // In two rounds where there are many, so that the loads have registers.
  template <class T, class Epilogue>
  WEFT_DEVICE void AddAcc(const Epilogue& epilogue) {
    constexpr int kRound = Sums::kCount / (Sums::kCount > 64 ? 2 : 1);
    const Coord origin = sums_.CoordOf(0);
    const auto read = epilogue.AccReader(origin);
    WEFT_UNROLL
    for (int first = 0; first < Sums::kCount; first += kRound) {
      Array<Vector<T, 2>, kRound / 2> pairs;
      WEFT_UNROLL
      for (int i = 0; i < kRound; i += 2) {
        pairs[i / 2] = BitCast<Vector<T, 2>>(
            read({sums_.CoordOf(first + i).row - origin.row,
                  Sums::OffsetOf(0, first + i).col}));
      }
      WEFT_UNROLL
      for (int i = 0; i < kRound; ++i) {
        values_[first + i] += epilogue.beta() * Arch::template Convert<float>(
                                                    pairs[i / 2][i % 2]);
      }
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
      for (int i = first; i < first + kEachTileRow; ++i) {
        values_[i] += bias[Sums::HeldPlace(i).row % 2];
      }
    }
  }

  // Each lane has read some of the warp's columns, and shares them through the
  // scratch.
  template <class Apply>
  WEFT_DEVICE void ByColumn(const Array<float, kEach>& read,
                            SharedAddress scratch, Apply apply) {
    const int lane = OpaqueLane<Arch>();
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

  const Sums& sums_;
  Array<float, Sums::kCount> values_;
};

}  // namespace weft

#endif  // WEFT_MATMUL_GLOBAL_AFFINE_VALUES_H_
