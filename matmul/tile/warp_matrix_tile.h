// A tile of the architecture's warp-wide matrix instruction. It is 16 columns
// wide: two instructions where they have 8, whose rhs one load then serves.

#ifndef WEFT_MATMUL_TILE_WARP_MATRIX_TILE_H_
#define WEFT_MATMUL_TILE_WARP_MATRIX_TILE_H_

#include "weft/matmul/tile/fragment_reader.h"
#include "weft/matmul/tile/major.h"
#include "weft/matmul/tile/tile.h"
#include "weft/matmul/tile/widening_mma.h"
#include "weft/platform/architecture.h"
#include "weft/platform/language.h"
#include "weft/platform/numeric.h"

namespace weft {

template <class Reader>
concept RenumbersRows = requires { Reader::RowOf(0); };

// It is kChain instructions deep. A lane's runs for those lie side by side, so
// that one load serves them all: both operands permute k alike.
template <class Arch, class T, Majors kMajors, int kChain = 1>
class WarpMatrixTile : public TileDefaults {
  using Mma = MmaFor<Arch, T>;
  static constexpr int kWidth = Mma::kShape.n;
  static constexpr int kInstructions = 16 / kWidth;

  struct Runs {
    static constexpr Major kRunAxis = Major::kK;
    static constexpr int kRun = kChain * Mma::kOperandRun;

    // Element `i` of a chain, given where an instruction's runs start.
    static WEFT_DEVICE Coord Chained(Coord run, int i) {
      return {run.row, run.col * kChain + i % kRun};
    }
    static WEFT_DEVICE int RunOf(int i) { return i / kRun * Mma::kOperandRun; }
  };

  struct RhsHolding : Runs {
    static constexpr int kEach = kChain * Mma::Rhs::kSize;
    static constexpr int kElements = kInstructions * kEach;
    static WEFT_DEVICE Coord CoordOf(int lane, int i) {
      return Runs::Chained(Mma::RhsCoord(lane, Runs::RunOf(i % kEach)), i) +
             Coord{i / kEach * kWidth, 0};
    }
  };

 public:
  struct LhsHolding : Runs {
    static constexpr int kElements = kChain * Mma::Lhs::kSize;
    static WEFT_DEVICE Coord CoordOf(int lane, int i) {
      return Runs::Chained(Mma::LhsCoord(lane, Runs::RunOf(i)), i);
    }
  };

  static constexpr Shape kShape = {Mma::kShape.m, 16, kChain * Mma::kShape.k};
  static constexpr int kThreads = Arch::kWarpSize;
  static constexpr int kSums = kInstructions * Mma::Sums::kSize;

  using Lhs = FragmentReader<Arch, T, LhsHolding, kMajors.lhs>;
  using Rhs = FragmentReader<Arch, T, RhsHolding, kMajors.rhs>;
  static constexpr int kSumRun = RenumbersRows<Rhs> ? 1 : Mma::kSumRun;
  static constexpr int kSumRows =
      Mma::SumCoord(0, Mma::kSumRun).row == 0 ? 1 : 2;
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
    // Not BitCast: clang returns narrow elements one by one, and then spends
    // instructions on putting their registers together again.
    Array<typename Mma::Lhs, kChain> rows;
    Array<typename Mma::Rhs, kInstructions * kChain> columns;
    static_assert(sizeof(rows) == sizeof(lhs) &&
                  sizeof(columns) == sizeof(rhs));
    __builtin_memcpy(&rows, &lhs, sizeof(rows));
    __builtin_memcpy(&columns, &rhs, sizeof(columns));
    auto parts = BitCast<Array<typename Mma::Sums, kInstructions>>(sums);
    WEFT_UNROLL
    for (int i = 0; i < kInstructions * kChain; ++i) {
      Mma::Multiply(rows[i % kChain], columns[i], parts[i / kChain]);
    }
    sums = BitCast<Sums>(parts);
  }
};

}  // namespace weft

#endif  // WEFT_MATMUL_TILE_WARP_MATRIX_TILE_H_
