// The kernels that run before and after a product in its workspace: one aligns
// an input, and one adds up the parts of a split k.

#ifndef WEFT_MATMUL_GLOBAL_PASSES_H_
#define WEFT_MATMUL_GLOBAL_PASSES_H_

#include <cstdint>

#include "weft/matmul/global/epilogue.h"
#include "weft/matmul/global/pass_arguments.h"
#include "weft/platform/capabilities.h"
#include "weft/platform/kernel.h"
#include "weft/platform/language.h"
#include "weft/platform/numeric.h"

namespace weft {

template <class Arch, class Visitor>
WEFT_DEVICE void ForEachItem(int64_t items, Visitor visit) {
  WEFT_ROLLED
  for (int64_t item =
           int64_t{Arch::BlockIndex()} * kPassThreads + Arch::ThreadIndex();
       item < items; item += int64_t{Arch::BlockCount()} * kPassThreads) {
    visit(item);
  }
}

template <class Arch>
struct RepackKernel {
  static constexpr KernelInfo kInfo = {.name = "repack",
                                       .threads = kPassThreads};
  using Params = RepackArguments;

  static WEFT_DEVICE void Run(const Params& params) {
    FollowEarlierLaunch<Arch>();
    if (ValueOf<Arch>(params.gate) == 0) return;
    switch (BytesOf(params.from.dtype)) {
      case 1:
        return Copy<uint8_t>(params);
      case 2:
        return Copy<uint16_t>(params);
      case 4:
        return Copy<uint32_t>(params);
      default:
        return Copy<uint64_t>(params);
    }
  }

 private:
  template <class Bits>
  static WEFT_DEVICE void Copy(const Params& params) {
    using Piece = Vector<Bits, 16 / sizeof(Bits)>;
    const PointerView& from = params.from;
    ForEachItem<Arch>(params.items, [&](int64_t item) WEFT_INLINE {
      const auto [line, vector] = params.row_vectors.Divide(item);
      const auto [batch, row] = params.rows.Divide(line);
      const int64_t col = vector * Piece::kSize;
      const Bits* at = static_cast<const Bits*>(from.data) +
                       from.batch.OffsetOf(batch) + from.OffsetOf(row, col);
      Piece piece = {};
      WEFT_UNROLL
      for (int i = 0; i < Piece::kSize; ++i, at += from.col_stride) {
        if (i < from.cols - col) piece[i] = Arch::LoadGlobal(at);
      }
      Arch::StoreGlobal(static_cast<Piece*>(params.to) + item, piece);
    });
  }
};

template <class Arch, class Sum>
struct ReduceKernel {
  static constexpr KernelInfo kInfo = {.name = KernelName("reduce_")
                                               << NameOf(kDTypeOf<Sum>),
                                       .threads = kPassThreads};
  using Params = ReduceArguments;

  static WEFT_DEVICE void Run(const Params& params) {
    FollowEarlierLaunch<Arch>();
    const PointerView& out = params.epilogue.out;
    ForEachItem<Arch>(params.items, [&](int64_t item) WEFT_INLINE {
      const auto [group, col] = params.cols.Divide(item);
      const auto [batch, in_batch] = params.row_groups.Divide(group);
      const Place place = {batch, in_batch * kReduceRows, col};
      const Sum* first = static_cast<const Sum*>(params.sums) +
                         (batch * out.rows + place.row) * out.cols + col;
      Column totals = {};
      WEFT_ROLLED
      for (int part = 0; part < params.parts; part += kPartsInFlight) {
        Add(params, first + part * params.part_elements, params.parts - part,
            out.rows - place.row, totals);
      }
      Epilogue<Arch, Sum>(params.epilogue, place).ColumnWriter()({}, totals);
    });
  }

 private:
  using Column = Array<Sum, kReduceRows>;
  static constexpr int kPartsInFlight = 4;

  static WEFT_DEVICE void Add(const Params& params, const Sum* first, int parts,
                              int64_t rows, Column& totals) {
    Array<Sum, kPartsInFlight * kReduceRows> sums = {};
    WEFT_UNROLL
    for (int i = 0; i < sums.kSize; ++i) {
      const int part = i / kReduceRows;
      const int row = i % kReduceRows;
      if (part >= parts || row >= rows) continue;
      sums[i] = Arch::LoadGlobal(first + part * params.part_elements +
                                 row * params.epilogue.out.cols);
    }
    WEFT_UNROLL
    for (int i = 0; i < sums.kSize; ++i) {
      totals[i % kReduceRows] = AddSums(totals[i % kReduceRows], sums[i]);
    }
  }
};

}  // namespace weft

#endif  // WEFT_MATMUL_GLOBAL_PASSES_H_
