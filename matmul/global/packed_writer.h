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
#include "weft/platform/shared_memory.h"

namespace weft {

template <class Arch, class T, StageLayout kStrip, class Sums>
class PackedWriter {
  using Cut = Strips<Arch, Sums, kStrip>;

 public:
  // The whole warp calls these in turn, with its scratch idle.
  template <class Epilogue>
  static WEFT_DEVICE void ScaleAndBias(Sums& sums, const Epilogue& epilogue,
                                       SharedAddress scratch) {
    if (epilogue.alpha() != 1) {
      WEFT_UNROLL
      for (int i = 0; i < Sums::kCount; ++i) {
        sums.Set(i, sums.Get(i) * epilogue.alpha());
      }
    }
    if (epilogue.HasBias()) AddBias(sums, epilogue, scratch);
  }

  // `drain` takes the strips on; see drains.h.
  template <class Drain>
  static WEFT_DEVICE void Write(const Sums& sums, const Drain& drain) {
    Repeat<Cut::kCount>([&](auto strip) WEFT_INLINE {
      const SharedAddress buffer = drain.Acquire(strip);
      Stage(sums, strip, buffer);
      drain.Send(buffer, Cut::OriginOf(sums, strip));
    });
  }

 private:
  // The warp reads its columns' bias once, and shares it through the scratch.
  template <class Epilogue>
  static WEFT_DEVICE void AddBias(Sums& sums, const Epilogue& epilogue,
                                  SharedAddress scratch) {
    constexpr int kEach = CeilDiv(Sums::kColumns, Arch::kWarpSize);
    const int lane = Cut::LaneOf(sums);
    const auto bias = epilogue.template ColumnBias<kEach>(
        Cut::OriginOf(sums, 0).col + lane, Arch::kWarpSize);
    WEFT_UNROLL
    for (int i = 0; i < kEach; ++i) {
      Arch::StoreShared(scratch + 4 * (i * Arch::kWarpSize + lane), bias[i]);
    }
    Arch::SyncWarp();
    const SharedAddress mine = scratch + 4 * Sums::OffsetOf(lane, 0).col;
    WEFT_UNROLL
    for (int i = 0; i < Sums::kCount; i += 2) {
      const auto pair = Arch::template LoadShared<Vector<float, 2>>(
          mine + 4 * Sums::OffsetOf(0, i).col);
      sums.Set(i, sums.Get(i) + pair[0]);
      sums.Set(i + 1, sums.Get(i + 1) + pair[1]);
    }
    Arch::SyncWarp();
  }

  // Rounds kPairs pairs of sums from `first` on.
  template <int kPairs>
  static WEFT_DEVICE Vector<uint32_t, kPairs> Pack(const Sums& sums,
                                                   int first) {
    Vector<uint32_t, kPairs> pairs;
    WEFT_UNROLL
    for (int i = 0; i < kPairs; ++i) {
      pairs[i] = BitCast<uint32_t>(Arch::template Pack<T>(
          sums.Get(first + 2 * i), sums.Get(first + 2 * i + 1)));
    }
    return pairs;
  }

  static WEFT_DEVICE void Stage(const Sums& sums, int strip, SharedAddress to) {
    if constexpr (HasMatrixStore<Arch>) {
      // Four pairs make a 16 x 16 square, and lane 8j + r names row r of pair
      // j.
      const int lane = Cut::LaneOf(sums);
      const StageCursor<kStrip> cursor(Sums::OffsetOf(0, lane / 8 * 2) +
                                       Coord{lane % 8, 0});
      WEFT_UNROLL
      for (int i = 0; i < Cut::kSums; i += 8) {
        Arch::template StoreMatrices<false>(
            cursor.At(to, Sums::OffsetOf(0, i)),
            Pack<4>(sums, strip * Cut::kSums + i));
      }
    } else {
      Cut::template Stage<Sums::kRun>(sums, strip, to, [&](int i) WEFT_INLINE {
        return Pack<Sums::kRun / 2>(sums, i);
      });
    }
  }
};

}  // namespace weft

#endif  // WEFT_MATMUL_GLOBAL_PACKED_WRITER_H_
