// How a grouped product's rows fall to its experts: unevenly, and always alike.

#ifndef WEFT_BENCH_INPUT_ROUTING_H_
#define WEFT_BENCH_INPUT_ROUTING_H_

#include <algorithm>
#include <cstdint>
#include <vector>

namespace weft::bench {

// How many get no row: one in 16, and at least one of two or more.
constexpr int64_t IdleExperts(int64_t experts) {
  return experts < 2 ? 0 : std::max<int64_t>(1, experts / 16);
}

// Returns the experts + 1 boundaries of their rows. Each expert that is not
// idle has a row, and a log-normal share of the rest.
std::vector<int32_t> Route(int64_t experts, int64_t mean_rows);

}  // namespace weft::bench

#endif  // WEFT_BENCH_INPUT_ROUTING_H_
