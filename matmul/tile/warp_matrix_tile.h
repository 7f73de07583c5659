// A tile of the architecture's warp-wide matrix instruction. It is 16 columns
// wide: two instructions where they have 8, whose rhs one load then serves.

#ifndef WEFT_MATMUL_TILE_WARP_MATRIX_TILE_H_
#define WEFT_MATMUL_TILE_WARP_MATRIX_TILE_H_

#include "weft/matmul/tile/fragment_reader.h"
#include "weft/matmul/tile/major.h"
#include "weft/matmul/tile/tile.h"
#include "weft/platform/architecture.h"
#include "weft/platform/language.h"
#include "weft/platform/numeric.h"

namespace weft {

template <class Reader>
concept RenumbersRows = requires { Reader::RowOf(0); };

template <class Arch, class T, Majors kMajors>
class WarpMatrixTile : public TileDefaults {
  using Mma = typename Arch::template Mma<T>;
  static constexpr int kWidth = Mma::kShape.n;
  static constexpr int kInstructions = 16 / kWidth;

  struct Runs {
    static constexpr Major kRunAxis = Major::kK;
    static constexpr int kRun = Mma::kOperandRun;
  };
  struct LhsHolding : Runs {
    static constexpr int kElements = Mma::Lhs::kSize;
    static WEFT_DEVICE Coord CoordOf(int lane, int i) {
      return Mma::LhsCoord(lane, i);
    }
  };
  struct RhsHolding : Runs {
    static constexpr int kEach = Mma::Rhs::kSize;
    static constexpr int kElements = kInstructions * kEach;
    static WEFT_DEVICE Coord CoordOf(int lane, int i) {
      return Mma::RhsCoord(lane, i % kEach) + Coord{i / kEach * kWidth, 0};
    }
  };

 public:
  static constexpr Shape kShape = {Mma::kShape.m, 16, Mma::kShape.k};
  static constexpr int kThreads = Arch::kWarpSize;
  static constexpr int kSums = kInstructions * Mma::Sums::kSize;

  using Lhs = FragmentReader<Arch, T, LhsHolding, kMajors.lhs>;
  using Rhs = FragmentReader<Arch, T, RhsHolding, kMajors.rhs>;
  static constexpr int kSumRun = RenumbersRows<Rhs> ? 1 : Mma::kSumRun;
  using Sum = SumOf<T>;
  using Sums = Array<Sum, kSums>;

  static WEFT_DEVICE Coord SumCoord(int lane, int i) {
    constexpr int kEach = Mma::Sums::kSize;
    Coord at = Mma::SumCoord(lane, i % kEach) + Coord{0, i / kEach * kWidth};
    if constexpr (RenumbersRows<Lhs>) at.row = Lhs::RowOf(at.row);
    if constexpr (RenumbersRows<Rhs>) at.col = Rhs::RowOf(at.col);
    return at;
  }

  static WEFT_DEVICE void Multiply(const typename Lhs::Fragment& lhs,
                                   const typename Rhs::Fragment& rhs,
                                   Sums& sums) {
    const auto columns = BitCast<Array<typename Mma::Rhs, kInstructions>>(rhs);
    auto parts = BitCast<Array<typename Mma::Sums, kInstructions>>(sums);
    WEFT_UNROLL
    for (int i = 0; i < kInstructions; ++i) {
      Mma::Multiply(BitCast<typename Mma::Lhs>(lhs), columns[i], parts[i]);
    }
    sums = BitCast<Sums>(parts);
  }
};

}  // namespace weft

#endif  // WEFT_MATMUL_TILE_WARP_MATRIX_TILE_H_
