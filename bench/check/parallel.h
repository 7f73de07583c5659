// Spreads host work over the cores, since a GPU waits while it runs.

#ifndef WEFT_BENCH_CHECK_PARALLEL_H_
#define WEFT_BENCH_CHECK_PARALLEL_H_

#include <algorithm>
#include <cstdint>
#include <thread>
#include <vector>

namespace weft::bench {

// Calls `visit(begin, end)` on ranges that together cover [0, count).
template <class Visitor>
void ForRanges(int64_t count, Visitor visit) {
  const int64_t cores = std::max(1U, std::thread::hardware_concurrency());
  const int64_t share = (count + cores - 1) / cores;
  std::vector<std::jthread> threads;
  for (int64_t begin = 0; begin < count; begin += share) {
    threads.emplace_back(visit, begin, std::min(begin + share, count));
  }
}

}  // namespace weft::bench

#endif  // WEFT_BENCH_CHECK_PARALLEL_H_
