// Readers bring one operand of a tile from shared memory into registers. Each
// has a `Fragment`, the `LaneOrigin` from which a lane reads, and
// `Load(source)`, where `source.At(delta)` is an address that far from there.
//
// A `Holding` says what a lane holds: `kElements` elements at `CoordOf(lane,
// i)`, in runs of `kRun` neighbours along `kRunAxis`.

#ifndef WEFT_MATMUL_TILE_FRAGMENT_READER_H_
#define WEFT_MATMUL_TILE_FRAGMENT_READER_H_

#include <cstdint>
#include <type_traits>

#include "weft/matmul/tile/major.h"
#include "weft/platform/capabilities.h"
#include "weft/platform/language.h"

namespace weft {

// Whole registers, so that the compiler never takes narrow elements apart.
template <class T, int kElements>
using Packed = std::conditional_t<sizeof(T) < 4,
                                  Array<uint32_t, kElements * sizeof(T) / 4>,
                                  Array<T, kElements>>;

// Ordinary loads, as wide as the runs allow.
template <class Arch, class T, class Holding, Major kMajor>
struct VectorReader {
  using Fragment = Packed<T, Holding::kElements>;

  static WEFT_DEVICE Coord LaneOrigin(int lane) {
    return Holding::CoordOf(lane, 0);
  }

  template <class Source>
  static WEFT_DEVICE Fragment Load(const Source& source) {
    Array<Run, Holding::kElements / kWidth> runs;
    WEFT_UNROLL
    for (int i = 0; i < runs.kSize; ++i) {
      runs[i] = Arch::template LoadShared<Run>(
          source.At(Holding::CoordOf(0, i * kWidth)));
    }
    return BitCast<Fragment>(runs);
  }

 private:
  static constexpr int kWidth =
      kMajor == Holding::kRunAxis ? Min<int>(Holding::kRun, 16 / sizeof(T)) : 1;
  using Run = Vector<T, kWidth>;
};

// One instruction for four registers, each a matrix of eight 16-byte slices.
template <class Arch, class T, class Holding, Major kMajor>
struct MatrixReader {
  using Fragment = Array<uint32_t, 4>;

  // Lane 8j + r names slice r of register j's matrix.
  static WEFT_DEVICE Coord LaneOrigin(int lane) {
    return Holding::CoordOf(0, lane / 8 * Holding::kRun) +
           Oriented(kMajor, {lane % 8, 0});
  }

  template <class Source>
  static WEFT_DEVICE Fragment Load(const Source& source) {
    return Arch::template LoadMatrices<kMajor == Major::kMn>(source.At({}));
  }
};

// The best reader for a matrix instruction's operand. A matrix load moves
// 16-bit items, so it can transpose nothing else.
template <class Arch, class T, class Holding, Major kMajor>
using FragmentReader =
    std::conditional_t<HasMatrixLoad<Arch> && sizeof(T) <= 4 &&
                           (kMajor == Major::kK || sizeof(T) == 2),
                       MatrixReader<Arch, T, Holding, kMajor>,
                       VectorReader<Arch, T, Holding, kMajor>>;

}  // namespace weft

#endif  // WEFT_MATMUL_TILE_FRAGMENT_READER_H_
