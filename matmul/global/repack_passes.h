// The kernels that copy an input to the workspace in the form that a product
// needs: aligned, in another order of k, or split into terms.

#ifndef WEFT_MATMUL_GLOBAL_REPACK_PASSES_H_
#define WEFT_MATMUL_GLOBAL_REPACK_PASSES_H_

#include <cstdint>

#include "weft/matmul/global/pass_arguments.h"
#include "weft/matmul/global/pass_items.h"
#include "weft/matmul/global/scalars.h"
#include "weft/matmul/global/typed_access.h"
#include "weft/matmul/tile/promoted_tile.h"
#include "weft/platform/capabilities.h"
#include "weft/platform/kernel.h"
#include "weft/platform/language.h"
#include "weft/platform/numeric.h"

namespace weft {

// `source(col)` is the column that a copy's column comes from, or is negative.
template <class Arch, class Bits, class Source>
WEFT_DEVICE void Repack(const RepackArguments& params, Source source) {
  using Piece = Vector<Bits, 16 / sizeof(Bits)>;
  const PointerView& from = params.from;
  ForEachItem<Arch>(params.items, [&](int64_t item) WEFT_INLINE {
    const auto [line, vector] = params.row_parts.Divide(item);
    const auto [batch, row] = params.rows.Divide(line);
    const Bits* start = static_cast<const Bits*>(from.data) +
                        from.batch.OffsetOf(batch) + row * from.row_stride;
    Piece piece = {};
    WEFT_UNROLL
    for (int i = 0; i < Piece::kSize; ++i) {
      const int64_t col = vector * Piece::kSize + i;
      const int64_t own = col < from.cols ? source(col) : -1;
      if (own >= 0) piece[i] = Arch::LoadGlobal(start + own * from.col_stride);
    }
    Arch::StoreGlobal(static_cast<Piece*>(params.to) + item, piece);
  });
}

template <class Arch>
struct RepackKernel {
  static constexpr KernelInfo kInfo = {.name = "repack",
                                       .threads = kPassThreads};
  using Params = RepackArguments;

  static WEFT_DEVICE void Run(const Params& params) {
    FollowEarlierLaunch<Arch>();
    if (ValueOf<Arch>(params.callers_alpha) == 0) return;
    const auto same = [](int64_t col) WEFT_INLINE { return col; };
    switch (BytesOf(params.from.dtype)) {
      case 1:
        return Repack<Arch, uint8_t>(params, same);
      case 2:
        return Repack<Arch, uint16_t>(params, same);
      case 4:
        return Repack<Arch, uint32_t>(params, same);
      default:
        return Repack<Arch, uint64_t>(params, same);
    }
  }
};

template <class Arch>
struct ReorderKernel {
  static constexpr KernelInfo kInfo = {.name = "reorder",
                                       .threads = kPassThreads};
  using Params = RepackArguments;

  static WEFT_DEVICE void Run(const Params& params) {
    FollowEarlierLaunch<Arch>();
    if (ValueOf<Arch>(params.callers_alpha) == 0) return;
    Repack<Arch, uint16_t>(params, [&](int64_t col) WEFT_INLINE {
      const int own = Arch::LoadGlobal(params.order.entries + col);
      return static_cast<uint32_t>(own) < params.order.depth ? own : -1;
    });
  }
};

template <class Arch>
struct SplitKernel {
  static constexpr KernelInfo kInfo = {.name = "split_f32",
                                       .threads = kPassThreads};
  using Params = RepackArguments;

  // Four neighbouring threads make one row's step. The next four take what is
  // nearest in memory, so that a warp reads whole sectors in either layout.
  static WEFT_DEVICE void Run(const Params& params) {
    FollowEarlierLaunch<Arch>();
    if (ValueOf<Arch>(params.callers_alpha) == 0) return;
    const PointerView& from = params.from;
    const Divisor& steps = params.row_parts;
    const bool is_along_k = from.col_stride == 1;
    bool fits = true;
    ForEachItem<Arch>(params.items, [&](int64_t item) WEFT_INLINE {
      const auto [rest, inner] =
          (is_along_k ? steps : params.rows).Divide(item / kPieces);
      const auto [batch, outer] =
          (is_along_k ? params.rows : steps).Divide(rest);
      const int64_t row = is_along_k ? outer : inner;
      const int64_t step = is_along_k ? inner : outer;
      const int64_t col = step * kTermDepth + item % kPieces * kValues;
      auto values =
          Load({from.data, DType::kF32,
                from.batch.OffsetOf(batch) + from.OffsetOf(row, col),
                from.col_stride,
                static_cast<int>(Min<int64_t>(from.cols - col, kValues))});
      Repeat<kValues>([&](auto i)
                          WEFT_INLINE { fits = fits && Fits(values[i]); });
      Piece* to =
          static_cast<Piece*>(params.to) + item % kPieces +
          ((batch * from.rows + row) * steps.value() + step) * kTerms * kPieces;
      Repeat<kTerms>([&](auto term) WEFT_INLINE {
        Arch::StoreGlobal(to + term * kPieces, TakeTerm(values));
      });
    });
    if (!fits) Arch::AtomicAdd(params.unfit, 1);
  }

 private:
  static constexpr int kValues = 8;
  static constexpr int kPieces = kTermDepth / kValues;
  using Values = Array<float, kValues>;
  using Piece = Vector<uint32_t, kValues / 2>;

  static WEFT_DEVICE Values Load(const ElementRun& run) {
    using Half = Vector<float, kValues / 2>;
    const auto* at = reinterpret_cast<const Half*>(
        static_cast<const float*>(run.data) + run.offset);
    if (run.stride != 1 || run.count < kValues ||
        reinterpret_cast<uintptr_t>(at) % sizeof(Half) != 0) {
      return TypedAccess<Arch, float>::template LoadAs<float, kValues>(run);
    }
    return BitCast<Values>(
        Array<Half, 2>{Arch::LoadGlobal(at), Arch::LoadGlobal(at + 1)});
  }

  // A smaller value has bits below the least normal bf16. Larger ones may make
  // terms that overflow with opposite signs, as Inf would meet a term of 0.
  static WEFT_DEVICE bool Fits(float value) {
    const float magnitude = __builtin_fabsf(value);
    return value == 0 || (magnitude >= 0x1p-103F && magnitude <= 0x1p48F);
  }

  // Rounds the values to bf16, and leaves what that missed, exactly.
  static WEFT_DEVICE Piece TakeTerm(Values& values) {
    Piece piece;
    WEFT_UNROLL
    for (int i = 0; i < kValues; i += 2) {
      const auto pair = Arch::template Pack<Bf16>(values[i], values[i + 1]);
      values[i] -= Arch::template Convert<float>(pair[0]);
      values[i + 1] -= Arch::template Convert<float>(pair[1]);
      piece[i / 2] = BitCast<uint32_t>(pair);
    }
    return piece;
  }
};

}  // namespace weft

#endif  // WEFT_MATMUL_GLOBAL_REPACK_PASSES_H_
