// Adds up a block whose k was split among its warps, among the blocks of a
// cluster, or both. The order is fixed: block by block, warp by warp.

#ifndef WEFT_MATMUL_GLOBAL_DEPTH_SUM_H_
#define WEFT_MATMUL_GLOBAL_DEPTH_SUM_H_

#include "weft/platform/language.h"
#include "weft/platform/numeric.h"
#include "weft/platform/shared_memory.h"

namespace weft {

struct DepthSharers {
  int threads = 0;  // That together hold one whole copy of the block's sums.
  int copies = 1;   // In each block.
  bool in_cluster = false;
};

// Every thread of the cluster calls this, with idle `memory` that has room for
// its block's sums. Returns whether this warp now holds totals to write.
template <class Arch, DepthSharers kSharers, class Sums>
WEFT_DEVICE bool SumOverDepth(Sums& sums, SharedAddress memory, int thread,
                              int cluster_blocks) {
  constexpr DepthSharers kLocal = kSharers;
  if (kLocal.copies == 1 && (!kLocal.in_cluster || cluster_blocks == 1)) {
    return true;
  }
  using Sum = typename Sums::Sum;
  using Run = Vector<Sum, 16 / sizeof(Sum)>;
  const auto address = [&](int holder, int first) WEFT_INLINE {
    return memory +
           16 * (first / Run::kSize * kLocal.threads * kLocal.copies + holder);
  };
  const auto meet = []() WEFT_INLINE {
    if constexpr (kSharers.in_cluster) {
      Arch::SyncCluster();
    } else {
      Arch::SyncBlock();
    }
  };

  WEFT_UNROLL
  for (int first = 0; first < Sums::kCount; first += Run::kSize) {
    Arch::StoreShared(address(thread, first),
                      sums.template RunAt<Run::kSize>(first));
    WEFT_UNROLL
    for (int i = 0; i < Run::kSize; ++i) sums.Set(first + i, 0);
  }
  meet();
  // The cluster's blocks take the warps in turn.
  const bool adds = thread < kLocal.threads &&
                    ((thread / Arch::kWarpSize - Arch::BlockIndex()) &
                     (cluster_blocks - 1)) == 0;
  WEFT_ROLLED
  for (int part = 0; adds && part < cluster_blocks * kLocal.copies; ++part) {
    const int holder = part % kLocal.copies * kLocal.threads + thread;
    WEFT_UNROLL
    for (int first = 0; first < Sums::kCount; first += Run::kSize) {
      Run run;
      if constexpr (kSharers.in_cluster) {
        run = Arch::template LoadFromCluster<Run>(address(holder, first),
                                                  part / kLocal.copies);
      } else {
        run = Arch::template LoadShared<Run>(address(holder, first));
      }
      WEFT_UNROLL
      for (int i = 0; i < Run::kSize; ++i) {
        sums.Set(first + i, AddSums(sums.Get(first + i), run[i]));
      }
    }
  }
  meet();
  return adds;
}

}  // namespace weft

#endif  // WEFT_MATMUL_GLOBAL_DEPTH_SUM_H_
