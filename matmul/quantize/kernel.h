// The kernel that quantizes: a team loads its tile, agrees on a scale, and
// stores codes.

#ifndef WEFT_MATMUL_QUANTIZE_KERNEL_H_
#define WEFT_MATMUL_QUANTIZE_KERNEL_H_

#include <cstdint>

#include "weft/matmul/quantize/arguments.h"
#include "weft/matmul/quantize/encoder.h"
#include "weft/matmul/quantize/pieces.h"
#include "weft/platform/capabilities.h"
#include "weft/platform/kernel.h"
#include "weft/platform/language.h"
#include "weft/platform/numeric.h"
#include "weft/platform/shared_memory.h"

namespace weft::quantize {

template <class Arch, const KernelShape& kShape>
class QuantizeKernel {
 public:
  static constexpr KernelInfo kInfo = {
      .name = kShape.name,
      .threads = kShape.threads,
      .shared_bytes = kShape.threads / Arch::kWarpSize * sizeof(int32_t),
      .resident_blocks = kShape.resident_blocks};
  using Params = Arguments;

  static WEFT_DEVICE void Run(const Params& params) {
    FollowEarlierLaunch<Arch>();
    const int64_t teams = kThreads >> params.team_shift;
    WEFT_ROLLED
    for (int64_t first = Arch::BlockIndex() * teams; first < params.tiles;
         first += Arch::BlockCount() * teams) {
      Quantize(params, first + (Arch::ThreadIndex() >> params.team_shift));
    }
  }

 private:
  static constexpr int kThreads = kShape.threads;
  static constexpr int kPieces = kShape.pieces;
  // Its reciprocal is finite.
  static constexpr float kSmallestScale = 0x1p-126F;
  using Held = Pieces<Arch, kPieces>;

  // A tile of one round is read once. A larger one is read forwards for its
  // scale and then backwards, which finds the most in the cache.
  static WEFT_DEVICE void Quantize(const Params& params, int64_t tile) {
    // A team with no tile writes nothing, but joins in shuffles and barriers.
    const bool writes = tile < params.tiles;
    const Corner corner = CornerOf(params, writes ? tile : 0);
    const int64_t last = params.rounds - 1;
    int32_t largest = 0;
    float factor = 0;
    WEFT_ROLLED
    for (int64_t turn = -last; turn <= last; ++turn) {
      const int64_t round = last - Max(turn, -turn);
      const Held held(params,
                      {corner.batch, corner.row,
                       corner.col + round * kPieces * params.step.col},
                      FirstPiece(params));
      typename Held::Values values = held.Load();
      WEFT_UNROLL
      for (const float value : values.items) {
        largest = Max(largest, Encoder<Arch>::MagnitudeOf(value));
      }
      if (turn == 0) factor = 1 / SettleScale(params, corner, largest, writes);
      if (turn < 0 || !writes) continue;
      WEFT_UNROLL
      for (float& value : values.items) value *= factor;
      held.Store(Encoder<Arch>::Encode(params.out.dtype, values));
    }
  }

  static WEFT_DEVICE Corner CornerOf(const Params& params, int64_t tile) {
    const auto [line, across] = params.tiles_across.Divide(tile);
    const auto [batch, down] = params.tiles_down.Divide(line);
    return {batch, down << params.tile_shift.row,
            across << params.tile_shift.col};
  }

  // Opaque, or the addresses of every path would be worked out ahead and held.
  static WEFT_DEVICE Coord FirstPiece(const Params& params) {
    const int place =
        Opaque(Arch::ThreadIndex()) & ((1 << params.team_shift) - 1);
    const int row = place >> params.team_row_shift;
    return {row, (place - (row << params.team_row_shift)) * kPieceElements};
  }

  // Reads the tile's scale, or finds and writes it.
  static WEFT_DEVICE float SettleScale(const Params& params, Corner corner,
                                       int32_t largest, bool writes) {
    corner.row >>= params.scale_shift.row;
    corner.col >>= params.scale_shift.col;
    float* const at = static_cast<float*>(params.scales.data) +
                      corner.OffsetIn(params.scales);
    if (params.scales_are_given) return Arch::LoadGlobal(at);
    const auto magnitude = BitCast<float>(LargestInTeam(params, largest));
    // In this order, Max passes a NaN on.
    const float scale =
        Max(magnitude / LargestOf(params.out.dtype), float{kSmallestScale});
    const Coord first = FirstPiece(params);
    if (writes && first.row + first.col == 0) Arch::StoreGlobal(at, scale);
    return scale;
  }

  static WEFT_DEVICE int32_t LargestInTeam(const Params& params, int32_t own) {
    const int threads = 1 << params.team_shift;
    const int32_t in_warp =
        LargestOfLanes(Min(threads, int{Arch::kWarpSize}), own);
    const int warps = threads / Arch::kWarpSize;
    if (warps <= 1) return in_warp;
    const int warp = Arch::ThreadIndex() / Arch::kWarpSize;
    const SharedAddress words = Arch::SharedBase();
    if (Arch::LaneIndex() == 0) Arch::StoreShared(words + 4 * warp, in_warp);
    Arch::SyncBlock();
    const int peer = warp ^ (Arch::LaneIndex() & (warps - 1));
    const auto of_peer = Arch::template LoadShared<int32_t>(words + 4 * peer);
    Arch::SyncBlock();  // The next tile uses the same words.
    return LargestOfLanes(warps, of_peer);
  }

  // Of each aligned group of `lanes`, a power of two.
  static WEFT_DEVICE int32_t LargestOfLanes(int lanes, int32_t own) {
    WEFT_ROLLED
    for (int apart = 1; apart < lanes; apart *= 2) {
      own = Max(own, Arch::Shuffle(own, Arch::LaneIndex() ^ apart));
    }
    return own;
  }
};

}  // namespace weft::quantize

#endif  // WEFT_MATMUL_QUANTIZE_KERNEL_H_
