// Tiles of the warpgroup-wide matrix instruction, which reads shared memory by
// itself and runs on behind the warps that started it.

#ifndef WEFT_MATMUL_TILE_WARPGROUP_TILE_H_
#define WEFT_MATMUL_TILE_WARPGROUP_TILE_H_

#include <cstdint>

#include "weft/matmul/tile/fragment_reader.h"
#include "weft/matmul/tile/major.h"
#include "weft/matmul/tile/tile.h"
#include "weft/platform/architecture.h"
#include "weft/platform/language.h"
#include "weft/platform/numeric.h"

namespace weft {

// Loads nothing: its fragment describes where the operand lies.
template <class Wgmma, Major kMajor>
struct DescriptorReader {
  using Fragment = uint64_t;

  static WEFT_DEVICE Coord LaneOrigin(int /*thread*/) { return {}; }

  template <class Source>
  static WEFT_DEVICE Fragment Load(const Source& source) {
    constexpr uint64_t kFixed =
        Wgmma::Descriptor(Source::kSwizzleBytes, 8 * Source::kSwizzleBytes,
                          kMajor == Major::kMn ? Source::kPanelBytes : 16);
    // Only the low word varies, and only by a constant from tile to tile.
    const uint32_t low = static_cast<uint32_t>(kFixed) +
                         Wgmma::DescriptorStart(source.Origin().bytes) +
                         Wgmma::DescriptorStart(source.OffsetBytes());
    return (kFixed & ~uint64_t{0xFFFFFFFF}) | low;
  }
};

template <class Arch, class T, int kColumns, Majors kMajors>
class WarpgroupTile : public TileDefaults {
 public:
  using Wgmma = typename Arch::template Wgmma<T, kColumns>;
  // Of an lhs that is given in registers.
  struct LhsHolding {
    static constexpr int kRun = 4 / sizeof(T);
    static constexpr int kElements = 4 * kRun;
    static WEFT_DEVICE Coord CoordOf(int thread, int i) {
      return Wgmma::LhsCoord(thread, i);
    }
  };

  static constexpr bool kRhsTransposed = kMajors.rhs == Major::kMn;
  static constexpr Shape kShape = Wgmma::kShape;
  static constexpr int kThreads = kWarpgroupThreads;
  static constexpr int kSums = Wgmma::kSums;
  static constexpr int kSumRun = Wgmma::kSumRun;
  static constexpr int kSumRows = 2;
  static constexpr bool kIsAsynchronous = true;

  using Lhs = DescriptorReader<Wgmma, kMajors.lhs>;
  using Rhs = DescriptorReader<Wgmma, kMajors.rhs>;
  using Sum = SumOf<T>;
  using Sums = typename Wgmma::Sums;

  static WEFT_DEVICE Coord SumCoord(int thread, int i) {
    return Wgmma::SumCoord(thread, i);
  }

  static WEFT_DEVICE void Multiply(uint64_t lhs, uint64_t rhs, Sums& sums,
                                   bool accumulate = true) {
    Wgmma::template Multiply<kMajors.lhs == Major::kMn, kRhsTransposed>(
        lhs, rhs, sums, accumulate);
  }

  static WEFT_DEVICE void BeginStage() { Arch::FenceWgmma(); }
  static WEFT_DEVICE void EndStage() { Arch::CommitWgmma(); }
  template <int kPending>
  static WEFT_DEVICE void Retire() {
    Arch::template WaitWgmma<kPending>();
  }
  static WEFT_DEVICE void Open(Sums& sums) { Arch::Pin(sums); }
  static WEFT_DEVICE void Close(Sums& sums) { Arch::Pin(sums); }
};

// The lhs passes through registers, where a kernel can change it first. Each
// multiply ends before its registers are given up, so it takes two warpgroups
// to keep the matrix units busy.
template <class Arch, class T, int kColumns, Majors kMajors>
class WarpgroupTileFromRegisters
    : public WarpgroupTile<Arch, T, kColumns, kMajors> {
  using Base = WarpgroupTile<Arch, T, kColumns, kMajors>;
  using Wgmma = typename Base::Wgmma;

  using Holding = typename Base::LhsHolding;
  using WarpReader = MatrixReader<Arch, T, Holding, kMajors.lhs>;

 public:
  static constexpr bool kIsAsynchronous = false;

  struct Lhs : WarpReader {
    static WEFT_DEVICE Coord LaneOrigin(int thread) {
      const int lane = thread % Arch::kWarpSize;
      return Holding::CoordOf(thread - lane, 0) + WarpReader::LaneOrigin(lane);
    }
  };

  static WEFT_DEVICE void Multiply(const typename Lhs::Fragment& lhs,
                                   uint64_t rhs, typename Base::Sums& sums) {
    typename Wgmma::LhsRegisters registers;
    WEFT_UNROLL
    for (int i = 0; i < lhs.kSize; ++i) registers[i] = lhs[i];
    Arch::Pin(registers);
    Arch::FenceWgmma();
    Wgmma::template Multiply<false, Base::kRhsTransposed>(registers, rhs, sums,
                                                          /*accumulate=*/true);
    Arch::CommitWgmma();
    Arch::template WaitWgmma<0>();
    Arch::Pin(registers);
  }

  static WEFT_DEVICE void BeginStage() {}
  static WEFT_DEVICE void EndStage() {}
};

}  // namespace weft

#endif  // WEFT_MATMUL_TILE_WARPGROUP_TILE_H_
