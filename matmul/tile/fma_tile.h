// Tiles of plain multiply-adds, which every device has and which lose no
// precision. The lanes of a warp form a grid over m, n and k.

#ifndef WEFT_MATMUL_TILE_FMA_TILE_H_
#define WEFT_MATMUL_TILE_FMA_TILE_H_

#include <type_traits>

#include "weft/matmul/tile/fragment_reader.h"
#include "weft/matmul/tile/major.h"
#include "weft/matmul/tile/tile.h"
#include "weft/platform/architecture.h"
#include "weft/platform/language.h"
#include "weft/platform/numeric.h"

namespace weft {

struct FmaGrid {
  Shape lanes;  // Lane numbers run along k first, then n, then m.
  Shape each;   // What one lane multiplies.
};

template <class Arch, class T, FmaGrid kGrid, Majors kMajors>
class FmaTile : public TileDefaults {
  static constexpr int kDepth = kGrid.each.k;
  static constexpr int kDepthLanes = kGrid.lanes.k;

  // A lane takes vectors along the major axis. Its rows are then neighbours,
  // or else alternate with other lanes', which keeps the banks apart.
  template <Major kMajor, int kRows, int kRowLanes, int kLanesPerRow>
  struct Holding {
    static constexpr int kElements = kRows * kDepth;
    static constexpr Major kRunAxis = kMajor;
    static constexpr int kRun = kMajor == Major::kK ? kDepth : kRows;

    static WEFT_DEVICE int IndexOf(int row, int k) {
      return kMajor == Major::kK ? row * kDepth + k : k * kRows + row;
    }
    static WEFT_DEVICE Coord CoordOf(int lane, int i) {
      const int position = lane / kLanesPerRow % kRowLanes;
      const int first_k = lane % kDepthLanes * kDepth;
      return kMajor == Major::kK
                 ? Coord{position + i / kRun * kRowLanes, first_k + i % kRun}
                 : Coord{position * kRows + i % kRun, first_k + i / kRun};
    }
  };

  static constexpr int kRows = kGrid.each.m;
  static constexpr int kCols = kGrid.each.n;
  using LhsHolding =
      Holding<kMajors.lhs, kRows, kGrid.lanes.m, kGrid.lanes.n * kDepthLanes>;
  using RhsHolding = Holding<kMajors.rhs, kCols, kGrid.lanes.n, kDepthLanes>;

 public:
  static constexpr Shape kShape = {kGrid.lanes.m * kRows, kGrid.lanes.n * kCols,
                                   kDepthLanes * kDepth};
  static constexpr int kThreads = Arch::kWarpSize;
  static constexpr int kSums = kRows * kCols;
  static constexpr int kSumRun = kMajors.rhs == Major::kMn ? kCols : 1;

  using Lhs = VectorReader<Arch, T, LhsHolding, kMajors.lhs>;
  using Rhs = VectorReader<Arch, T, RhsHolding, kMajors.rhs>;
  using Sum = SumOf<T>;
  using Sums = Array<Sum, kSums>;

  static WEFT_DEVICE Coord SumCoord(int lane, int i) {
    return {LhsHolding::CoordOf(lane, LhsHolding::IndexOf(i / kCols, 0)).row,
            RhsHolding::CoordOf(lane, RhsHolding::IndexOf(i % kCols, 0)).row};
  }

  // Inner products where both operands run along k, else outer products. Each
  // sum takes its terms in the same order either way.
  static WEFT_DEVICE void Multiply(const typename Lhs::Fragment& lhs,
                                   const typename Rhs::Fragment& rhs,
                                   Sums& sums) {
    constexpr bool kInner =
        kMajors.lhs == Major::kK && kMajors.rhs == Major::kK;
    const auto a = Widen<LhsHolding::kElements>(lhs);
    const auto b = Widen<RhsHolding::kElements>(rhs);
    WEFT_UNROLL
    for (int term = 0; term < kSums * kDepth; ++term) {
      const int i = kInner ? term / kDepth : term % kSums;
      const int k = kInner ? term % kDepth : term / kSums;
      sums[i] = MultiplyAdd(a[LhsHolding::IndexOf(i / kCols, k)],
                            b[RhsHolding::IndexOf(i % kCols, k)], sums[i]);
    }
  }

  // Adds up the lanes that split k.
  static WEFT_DEVICE void Close(Sums& sums) {
    WEFT_UNROLL
    for (int distance = kDepthLanes / 2; distance > 0; distance /= 2) {
      WEFT_UNROLL
      for (int i = 0; i < kSums; ++i) {
        const Sum other = Arch::Shuffle(sums[i], Arch::LaneIndex() ^ distance);
        sums[i] = AddSums(sums[i], other);
      }
    }
  }
  static WEFT_DEVICE bool HoldsResults(int lane) {
    return lane % kDepthLanes == 0;
  }

 private:
  template <int kElements, class Fragment>
  static WEFT_DEVICE Array<Sum, kElements> Widen(const Fragment& fragment) {
    const auto narrow = BitCast<Array<T, kElements>>(fragment);
    Array<Sum, kElements> wide;
    WEFT_UNROLL
    for (int i = 0; i < kElements; ++i) {
      wide[i] = Arch::template Convert<Sum>(narrow[i]);
    }
    return wide;
  }

  static WEFT_DEVICE Sum MultiplyAdd(Sum a, Sum b, Sum c) {
    if constexpr (std::is_integral_v<Sum>) {
      return AddSums(a * b, c);
    } else {
      return Arch::Fma(a, b, c);
    }
  }
};

// Each thread has 4 x 4 sums of its own.
template <class Arch, class T, Majors kMajors>
using RegisterTile =
    FmaTile<Arch, T,
            FmaGrid{.lanes = {Arch::kWarpSize / 8, 8, 1}, .each = {4, 4, 4}},
            kMajors>;

// One row by four columns, with 16 bytes of k for each lane.
template <class Arch, class T>
using WarpVectorTile = FmaTile<Arch, T,
                               FmaGrid{.lanes = {1, 1, Arch::kWarpSize},
                                       .each = {1, 4, 16 / sizeof(T)}},
                               Majors{}>;

}  // namespace weft

#endif  // WEFT_MATMUL_TILE_FMA_TILE_H_
