// The kernel that adds up the parts of a split k, and runs the epilogue.

#ifndef WEFT_MATMUL_GLOBAL_REDUCE_PASS_H_
#define WEFT_MATMUL_GLOBAL_REDUCE_PASS_H_

#include <cstdint>

#include "weft/matmul/global/epilogue.h"
#include "weft/matmul/global/pass_arguments.h"
#include "weft/matmul/global/pass_items.h"
#include "weft/matmul/global/scalars.h"
#include "weft/platform/capabilities.h"
#include "weft/platform/kernel.h"
#include "weft/platform/language.h"
#include "weft/platform/numeric.h"

namespace weft {

template <class Arch, class Sum>
struct ReduceKernel {
  static constexpr KernelInfo kInfo = {.name = KernelName("reduce_")
                                               << NameOf(kDTypeOf<Sum>),
                                       .threads = kPassThreads};
  using Params = ReduceArguments;

  static WEFT_DEVICE void Run(const Params& params) {
    FollowEarlierLaunch<Arch>();
    if (!Holds<Arch>(params.condition)) return;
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
      const auto rows =
          static_cast<int>(Min<int64_t>(out.rows - place.row, kReduceRows));
      const Epilogue<Arch, Sum, /*kIsScaled=*/true> epilogue(
          params.epilogue, place, {rows, 1}, &params.scales);
      epilogue.RunWriter()({}, totals);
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

#endif  // WEFT_MATMUL_GLOBAL_REDUCE_PASS_H_
