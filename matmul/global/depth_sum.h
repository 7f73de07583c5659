// Adds up a block whose k was split among its warps, in a fixed order.

#ifndef WEFT_MATMUL_GLOBAL_DEPTH_SUM_H_
#define WEFT_MATMUL_GLOBAL_DEPTH_SUM_H_

#include "weft/platform/language.h"
#include "weft/platform/numeric.h"
#include "weft/platform/shared_memory.h"

namespace weft {

// Each kHolders threads hold one of kParts parts of the block's sums. Every
// thread calls this, with idle `memory` that has room for all of them. Returns
// whether this warp now holds totals to write.
template <class Arch, int kHolders, int kParts, class Sums>
WEFT_DEVICE bool SumOverDepth(Sums& sums, SharedAddress memory, int thread) {
  using Sum = typename Sums::Sum;
  using Run = Vector<Sum, 16 / sizeof(Sum)>;
  const auto address = [&](int holder, int first) WEFT_INLINE {
    return memory + 16 * (first / Run::kSize * kHolders * kParts + holder);
  };

  WEFT_UNROLL
  for (int first = 0; first < Sums::kCount; first += Run::kSize) {
    Arch::StoreShared(address(thread, first),
                      sums.template RunAt<Run::kSize>(first));
  }
  Arch::SyncBlock();
  const bool adds = thread < kHolders;
  WEFT_ROLLED
  for (int part = 1; adds && part < kParts; ++part) {
    WEFT_UNROLL
    for (int first = 0; first < Sums::kCount; first += Run::kSize) {
      const Run run = Arch::template LoadShared<Run>(
          address(part * kHolders + thread, first));
      WEFT_UNROLL
      for (int i = 0; i < Run::kSize; ++i) {
        sums.Set(first + i, AddSums(sums.Get(first + i), run[i]));
      }
    }
  }
  Arch::SyncBlock();
  return adds;
}

}  // namespace weft

#endif  // WEFT_MATMUL_GLOBAL_DEPTH_SUM_H_
