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
  static constexpr int kBytes = kWidth * sizeof(T);
  using Run = std::conditional_t<sizeof(T) == 1 && kBytes >= 4,
                                 Vector<uint32_t, Max(1, kBytes / 4)>,
                                 Vector<T, kWidth>>;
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

// A matrix load transposes only 16-bit items, so of bytes it gives a lane pairs
// of neighbouring rows. Rather than pass them between lanes, the tile takes
// those two for the instruction's rows g and g + 8.
template <class Arch, class Holding>
struct BytePairReader {
  using Fragment = Array<uint32_t, 4>;

  static WEFT_DEVICE int RowOf(int instruction_row) {
    return instruction_row % 8 * 2 + instruction_row / 8;
  }

  // Two matrices hold four k for each lane. Lanes with k from 8 on get theirs
  // in the other order, which spreads each matrix over all the banks.
  static WEFT_DEVICE Coord LaneOrigin(int lane) {
    const int quad = lane % 8 / 2;
    const int half = (lane / 8 ^ quad / 2) % 2;
    return {0, lane / 16 * 16 + 4 * quad + 2 * half + lane % 2};
  }

  template <class Source>
  static WEFT_DEVICE Fragment Load(const Source& source) {
    const Fragment pairs = Arch::template LoadMatrices<true>(source.At({}));
    const uint32_t order = (Arch::LaneIndex() & 2) == 0 ? 0 : 0x04040404;
    Fragment fragment;
    WEFT_UNROLL
    for (int i = 0; i < 4; ++i) {
      const Coord at = Holding::CoordOf(0, 4 * i);
      fragment[i] =
          Arch::Permute(pairs[at.col / 8], pairs[at.col / 8 + 1],
                        (at.row == 0 ? 0x06040200 : 0x07050301) ^ order);
    }
    return fragment;
  }
};

// For a stage in which m or n is contiguous. Each 16 lanes name the quarters of
// four slices, and each receives the four k of its own row.
template <class Arch, class T, class Holding>
struct TransposingReader {
  using Fragment = Packed<T, Holding::kElements>;

  static WEFT_DEVICE Coord LaneOrigin(int lane) {
    return {lane % 4 * 4, Holding::CoordOf(lane, 0).col + lane % 16 / 4};
  }

  template <class Source>
  static WEFT_DEVICE Fragment Load(const Source& source) {
    Array<Vector<T, 4>, Holding::kElements / 4> runs;
    WEFT_UNROLL
    for (int i = 0; i < runs.kSize; ++i) {
      runs[i] = Arch::template LoadTransposed<T>(source.At({0, 4 * i}));
    }
    return BitCast<Fragment>(runs);
  }
};

// kCount fragments of another reader, one after another along k.
template <class Reader, int kCount, int kDepthOfEach>
struct DeepReader {
  using Fragment = Array<typename Reader::Fragment, kCount>;

  static WEFT_DEVICE Coord LaneOrigin(int lane) {
    return Reader::LaneOrigin(lane);
  }

  template <class Source>
  static WEFT_DEVICE Fragment Load(const Source& source) {
    Fragment fragments;
    WEFT_UNROLL
    for (int i = 0; i < kCount; ++i) {
      fragments[i] = Reader::Load(source.Deeper(i * kDepthOfEach));
    }
    return fragments;
  }
};

template <class Arch, class T, class Holding, Major kMajor>
using ReaderWithoutMatrixLoad =
    std::conditional_t<HasTransposingLoad<Arch> && sizeof(T) == 2 &&
                           kMajor == Major::kMn,
                       TransposingReader<Arch, T, Holding>,
                       VectorReader<Arch, T, Holding, kMajor>>;

// The best reader for a matrix instruction's operand.
template <class Arch, class T, class Holding, Major kMajor>
using FragmentReader = std::conditional_t<
    !HasMatrixLoad<Arch> || sizeof(T) == 8 ||
        (kMajor == Major::kMn && sizeof(T) == 4),
    ReaderWithoutMatrixLoad<Arch, T, Holding, kMajor>,
    std::conditional_t<kMajor == Major::kMn && sizeof(T) == 1,
                       BytePairReader<Arch, Holding>,
                       MatrixReader<Arch, T, Holding, kMajor>>>;

}  // namespace weft

#endif  // WEFT_MATMUL_TILE_FRAGMENT_READER_H_
