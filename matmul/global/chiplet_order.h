// A chip of several chiplets deals blocks to them in turn, and each has its own
// L2 cache. Neighbours in a BlockOrder share operands, so they belong together.

#ifndef WEFT_MATMUL_GLOBAL_CHIPLET_ORDER_H_
#define WEFT_MATMUL_GLOBAL_CHIPLET_ORDER_H_

#include <cstdint>

#include "weft/platform/language.h"

namespace weft {

// About what one chiplet runs at once. Longer runs would drift apart, and share
// less of the cache that all chiplets have in common.
inline constexpr int kChipletRun = 32;

// A permutation of 0 to size - 1 that gives each chiplet runs of consecutive
// places. The last round's runs are shorter, so that all stay equally busy.
template <int kChiplets>
WEFT_HOST_DEVICE constexpr int64_t GroupedByChiplet(int64_t index,
                                                    int64_t size) {
  if constexpr (kChiplets == 1) return index;
  constexpr unsigned kRound = kChiplets * kChipletRun;
  const unsigned turn = static_cast<uint64_t>(index) % kRound;
  const int64_t first = index - turn;
  const auto run =
      static_cast<unsigned>(Min<int64_t>(size - first, kRound)) / kChiplets;
  return first + (turn < run * kChiplets
                      ? turn % kChiplets * run + turn / kChiplets
                      : turn);
}

}  // namespace weft

#endif  // WEFT_MATMUL_GLOBAL_CHIPLET_ORDER_H_
