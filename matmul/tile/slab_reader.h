// The reader of an lhs that is packed weights. `Load` fetches 64 k of codes,
// and `Decode` makes them the registers that a plain reader would have given.

#ifndef WEFT_MATMUL_TILE_SLAB_READER_H_
#define WEFT_MATMUL_TILE_SLAB_READER_H_

#include <cstdint>
#include <type_traits>

#include "weft/matmul/tile/slab_layout.h"
#include "weft/matmul/tile/weight_decoder.h"
#include "weft/platform/capabilities.h"
#include "weft/platform/language.h"
#include "weft/platform/shared_memory.h"

namespace weft {

inline constexpr int kDecodedDepth = 64;

// Both ways to fetch codes have `Of(words, pair, at)`: the codes of the lane's
// pair of that number, which lane 0 has at `at`, shifted down to bits 0 and 16.

// A matrix load deals each lane its own word of four units.
template <class Arch, WeightFormat kFormat>
struct DealtCodes {
  static constexpr int kUnit = SlabLayout{kFormat}.UnitDepth();
  using Words = Array<Array<uint32_t, 4>, kDecodedDepth / (2 * kUnit)>;

  static WEFT_DEVICE Coord LaneOrigin(int lane) {
    return {lane % 16, lane / 16 * kUnit};
  }
  template <class Source>
  static WEFT_DEVICE Words Load(const Source& source) {
    Words words;
    WEFT_UNROLL
    for (int i = 0; i < words.kSize; ++i) {
      words[i] =
          Arch::template LoadMatrices<false>(source.At({0, 2 * i * kUnit}));
    }
    return words;
  }
  static WEFT_DEVICE uint32_t Of(const Words& words, int /*pair*/, Coord at) {
    const int unit = at.col / kUnit;
    return words[unit / 2][unit % 2 * 2 + at.row / 8] >>
           SlabLayout{kFormat}.BitOf(at.col);
  }
};

// A lane whose k come in runs of 8 finds a pair of each run in every word.
template <class Arch, WeightFormat kFormat, class Pairs>
struct WholeUnitCodes {
  using Words = Array<Vector<uint32_t, 4>, Pairs::kCount / 4>;

  static WEFT_DEVICE Coord LaneOrigin(int lane) {
    return Pairs::CoordOf(lane, 0);
  }
  template <class Source>
  static WEFT_DEVICE Words Load(const Source& source) {
    Words words;
    WEFT_UNROLL
    for (int i = 0; i < words.kSize; ++i) {
      words[i] = Arch::template LoadShared<Vector<uint32_t, 4>>(
          source.At(Pairs::CoordOf(0, 4 * i)));
    }
    return words;
  }
  static WEFT_DEVICE uint32_t Of(const Words& words, int pair, Coord at) {
    return words[pair / 4][SlabLayout::WordOf(at.col)] >>
           SlabLayout{kFormat}.BitOf(LaneOrigin(Arch::LaneIndex()).col +
                                     at.col);
  }
};

// `Holding` is that of a plain lhs fragment, which is kSliceDepth deep.
template <class Arch, class T, WeightFormat kFormat, class Holding,
          int kSliceDepth>
class SlabReader {
  static constexpr int kRegisters = Holding::kElements / 2;
  struct Pairs {
    static constexpr int kCount = kDecodedDepth / kSliceDepth * kRegisters;
    static WEFT_DEVICE Coord CoordOf(int thread, int pair) {
      return Holding::CoordOf(thread, pair % kRegisters * 2) +
             Coord{0, pair / kRegisters * kSliceDepth};
    }
  };
  using Codes =
      std::conditional_t<HasMatrixLoad<Arch>, DealtCodes<Arch, kFormat>,
                         WholeUnitCodes<Arch, kFormat, Pairs>>;

 public:
  static constexpr int kSlices = kDecodedDepth / kSliceDepth;
  using Decoded = Array<Array<uint32_t, kRegisters>, kSlices>;
  struct Fragment {
    typename Codes::Words words;
    SharedAddress records;  // The lane's, for the slab's first group.
    int first_chunk;
  };

  static WEFT_DEVICE Coord LaneOrigin(int thread) {
    const int lane = thread % Arch::kWarpSize;
    return Holding::CoordOf(thread - lane, 0) + Codes::LaneOrigin(lane);
  }

  template <class Source>
  static WEFT_DEVICE Fragment Load(const Source& source) {
    return {Codes::Load(source),
            source.RecordsOf(Holding::CoordOf(Arch::LaneIndex(), 0).row),
            source.Depth() / kDecodedDepth * kChunks};
  }

  // A record serves 1 << group_shift chunks.
  static WEFT_DEVICE Decoded Decode(const Fragment& fragment, int group_shift) {
    constexpr int kGroupBytes = SlabLayout::kRows * SlabLayout::kRecordBytes;
    constexpr int kEach = Pairs::kCount / kChunks;
    Decoded decoded;
    WEFT_UNROLL
    for (int i = 0; i < kChunks; ++i) {
      const int chunk = fragment.first_chunk + i;
      // Also for MXFP4, whose shift is always 2: told that two loads are the
      // same, nvcc 13.0 never finishes.
      const int group = chunk >> group_shift;
      const auto records = Arch::template LoadShared<Records>(
          fragment.records + group * kGroupBytes);
      WEFT_UNROLL
      for (int pair = i * kEach; pair < (i + 1) * kEach; ++pair) {
        const Coord at = Pairs::CoordOf(0, pair);
        const WeightDecoder<Arch, T, kFormat> decode(records[at.row / 8],
                                                     chunk);
        decoded[pair / kRegisters][pair % kRegisters] =
            decode(Codes::Of(fragment.words, pair, at));
      }
    }
    return decoded;
  }

 private:
  static constexpr int kChunks = kDecodedDepth / SlabLayout::kLeastGroup;
  using Records = Vector<uint32_t, HasMatrixLoad<Arch> ? 2 : 1>;
};

}  // namespace weft

#endif  // WEFT_MATMUL_TILE_SLAB_READER_H_
