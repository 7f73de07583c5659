#include "weft/bench/input/routing.h"

#include <cmath>
#include <numeric>
#include <random>

namespace weft::bench {

std::vector<int32_t> Route(int64_t experts, int64_t mean_rows) {
  std::mt19937_64 random(static_cast<uint64_t>(experts));
  std::lognormal_distribution<double> popularity(0, 0.6);
  const int64_t busy = experts - IdleExperts(experts);
  std::vector<double> shares(experts);
  std::generate_n(shares.begin(), busy, [&] { return popularity(random); });
  std::ranges::shuffle(shares, random);

  const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
  const auto spare_rows = static_cast<double>(experts * mean_rows - busy);
  std::vector<int32_t> offsets = {0};
  double passed = 0;
  int64_t first_rows = 0;
  for (const double share : shares) {
    passed += share;
    first_rows += share > 0 ? 1 : 0;
    offsets.push_back(static_cast<int32_t>(
        first_rows + std::lround(passed / total * spare_rows)));
  }
  return offsets;
}

}  // namespace weft::bench
