#include "weft/bench/check/weight_pool.h"

#include <algorithm>
#include <cmath>
#include <random>

#include "weft/bench/check/hash.h"
#include "weft/bench/check/parallel.h"

namespace weft::bench {
namespace {

constexpr int kDraws = 4096;

// Returns the e2m1 that is nearest.
int E2m1Code(double value) {
  constexpr double kMidpoints[] = {0.25, 0.75, 1.25, 1.75, 2.5, 3.5, 5};
  const auto* const above =
      std::ranges::lower_bound(kMidpoints, std::abs(value));
  return static_cast<int>(above - kMidpoints) + (value < 0 ? 8 : 0);
}

}  // namespace

WeightPool::WeightPool(const Product& product, int64_t columns,
                       double deviation)
    : activations_(product.dtype),
      pool_{.format = product.weights,
            .k = product.k,
            .n = columns,
            .codes = std::vector<uint8_t>(columns * product.k),
            .group_size = std::min(product.group, RoundUp(product.k, 32))} {
  const bool is_mxfp4 = product.weights == WeightFormat::kMxfp4;
  const int largest = (1 << SlabLayout{product.weights}.CodeBits()) - 1;
  // The codes span 5.5 standard deviations, as a group of 128 draws does.
  const double steps = is_mxfp4 ? 2 : largest / 5.5;
  const Hash code_hash(6), scale_hash(7), zero_hash(8);
  std::mt19937_64 random(code_hash.seed());
  std::normal_distribution<double> normal(0, steps);
  std::vector<int> draws;
  while (draws.size() < kDraws) {
    const double drawn = normal(random);
    for (const double value : {drawn, -drawn}) {
      draws.push_back(is_mxfp4 ? E2m1Code(value)
                               : static_cast<int>(std::lround(value)));
    }
  }

  const int64_t groups = CeilDiv(pool_.k, pool_.group_size);
  for (int64_t group = 0; group < columns * groups; ++group) {
    const double factor = is_mxfp4 ? 1.0 / (1 << scale_hash(group) % 3)
                                   : scale_hash.Factor(group);
    pool_.scales.push_back(static_cast<float>(deviation / steps * factor));
    if (is_mxfp4) continue;
    pool_.zero_points.push_back(
        static_cast<uint8_t>(largest / 2 - 1 + zero_hash(group) % 4));
  }
  ForRanges(columns * pool_.k, [&](int64_t begin, int64_t end) {
    for (int64_t index = begin; index < end; ++index) {
      const int64_t group =
          index / pool_.k * groups + pool_.GroupOf(index % pool_.k);
      const int zero = is_mxfp4 ? 0 : pool_.zero_points[group];
      pool_.codes[index] = static_cast<uint8_t>(
          std::clamp(zero + draws[code_hash(index) % kDraws], 0, largest));
    }
  });
}

QuantizedWeights WeightPool::Gather(const std::vector<int64_t>& columns) const {
  const auto gather = [&]<class T>(const std::vector<T>& from) {
    const int64_t length = std::ssize(from) / pool_.n;
    std::vector<T> to;
    to.reserve(columns.size() * length);
    for (const int64_t column : columns) {
      const auto first = from.begin() + column * length;
      to.insert(to.end(), first, first + length);
    }
    return to;
  };
  return {.format = pool_.format,
          .k = pool_.k,
          .n = std::ssize(columns),
          .codes = gather(pool_.codes),
          .group_size = pool_.group_size,
          .scales = gather(pool_.scales),
          .zero_points = gather(pool_.zero_points)};
}

}  // namespace weft::bench
