// Tiles whose lhs is packed weights, decoded in registers on the way to a
// 16-bit matrix instruction. Both are kDecodedDepth deep.

#ifndef WEFT_MATMUL_TILE_DECODING_TILES_H_
#define WEFT_MATMUL_TILE_DECODING_TILES_H_

#include <cstdint>

#include "weft/matmul/tile/fragment_reader.h"
#include "weft/matmul/tile/slab_layout.h"
#include "weft/matmul/tile/slab_reader.h"
#include "weft/matmul/tile/warp_matrix_tile.h"
#include "weft/matmul/tile/warpgroup_tile.h"
#include "weft/platform/architecture.h"
#include "weft/platform/language.h"

namespace weft {

// What the two have in common.
template <class Base, class Reader>
class DecodingTile : public Base {
 public:
  static constexpr Shape kShape = {Base::kShape.m, Base::kShape.n,
                                   kDecodedDepth};
  using Lhs = Reader;
  using Rhs = DeepReader<typename Base::Rhs, Reader::kSlices, Base::kShape.k>;

  // Comes before the first multiply, with Packing::group: 32, 64 or 128.
  WEFT_DEVICE void SetGroup(int group) { group_shift_ = group / 64; }

 protected:
  WEFT_DEVICE auto Decode(const typename Lhs::Fragment& lhs) const {
    return Reader::Decode(lhs, group_shift_);
  }

 private:
  int group_shift_ = 0;
};

template <class Arch, class T, WeightFormat kFormat, class Base>
using DecodingBase =
    DecodingTile<Base, SlabReader<Arch, T, kFormat, typename Base::LhsHolding,
                                  Base::kShape.k>>;

// `Plain` is a WarpMatrixTile.
template <class Arch, class T, WeightFormat kFormat, class Plain>
class DecodingWarpTile : public DecodingBase<Arch, T, kFormat, Plain> {
  using Base = DecodingBase<Arch, T, kFormat, Plain>;

 public:
  template <class Reader>
  using Prepared = typename Reader::Decoded;
  WEFT_DEVICE auto Prepare(const typename Base::Lhs::Fragment& lhs) const {
    return this->Decode(lhs);
  }

  static WEFT_DEVICE void Multiply(const typename Base::Lhs::Decoded& lhs,
                                   const typename Base::Rhs::Fragment& rhs,
                                   typename Base::Sums& sums) {
    WEFT_UNROLL
    for (int i = 0; i < lhs.kSize; ++i) Plain::Multiply(lhs[i], rhs[i], sums);
  }
};

// `Plain` is a WarpgroupTile. Two sets of registers take turns, so that one is
// being decoded while the other is multiplied.
template <class Arch, class T, WeightFormat kFormat, class Plain>
class DecodingWarpgroupTile : public DecodingBase<Arch, T, kFormat, Plain> {
  using Base = DecodingBase<Arch, T, kFormat, Plain>;
  using Wgmma = typename Plain::Wgmma;
  static constexpr int kSlices = Base::Lhs::kSlices;

 public:
  // A stage takes an even number of turns. This only tells the compiler so.
  WEFT_DEVICE void BeginStage() { turn_ = 0; }
  static WEFT_DEVICE void EndStage() {}

  // Multiply leaves only its own instructions in flight.
  template <int kPending>
  static WEFT_DEVICE void Retire() {
    if constexpr (kPending == 0) Arch::template WaitWgmma<0>();
  }

  WEFT_DEVICE void Multiply(const typename Base::Lhs::Fragment& lhs,
                            const typename Base::Rhs::Fragment& rhs,
                            typename Base::Sums& sums) {
    Registers& registers = sets_[turn_];
    const auto decoded = this->Decode(lhs);
    WEFT_UNROLL
    for (int i = 0; i < 4 * kSlices; ++i) {
      registers[i / 4][i % 4] = decoded[i / 4][i % 4];
    }
    Pin(registers);
    Arch::FenceWgmma();
    WEFT_UNROLL
    for (int i = 0; i < kSlices; ++i) {
      Wgmma::template Multiply<false, false>(registers[i], rhs[i], sums,
                                             /*accumulate=*/true);
    }
    Arch::CommitWgmma();
    Arch::template WaitWgmma<1>();
    turn_ ^= 1;
    Pin(sets_[turn_]);
  }

 private:
  using Registers = Array<typename Wgmma::LhsRegisters, kSlices>;

  static WEFT_DEVICE void Pin(Registers& registers) {
    WEFT_UNROLL
    for (int i = 0; i < kSlices; ++i) Arch::Pin(registers[i]);
  }

  Array<Registers, 2> sets_ = {};
  int turn_ = 0;
};

}  // namespace weft

#endif  // WEFT_MATMUL_TILE_DECODING_TILES_H_
