#include "weft/matmul/weights/arrangement.h"

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

#include "weft/matmul/weights/arithmetic.h"

namespace weft::weights {
namespace {

int RunDepth(const Packing& packing) {
  return packing.format == WeightFormat::kMxfp4 ? kMxfp4Group : packing.group;
}

struct Places {
  std::vector<int64_t> of_k;
  int64_t depth = 0;
};

// A counting sort, which keeps the order of k within each group.
Places PlacesOf(const QuantizedWeights& matrix, int run_depth) {
  std::vector<int64_t> next(matrix.groups());
  for (int64_t k = 0; k < matrix.k; ++k) ++next[matrix.GroupOf(k)];
  Places places = {.of_k = std::vector<int64_t>(matrix.k)};
  for (int64_t& size : next) {
    places.depth += RoundUp(std::exchange(size, places.depth), run_depth);
  }
  for (int64_t k = 0; k < matrix.k; ++k) {
    places.of_k[k] = next[matrix.GroupOf(k)]++;
  }
  return places;
}

Packing PackingWith(int group, absl::Span<const QuantizedWeights> matrices) {
  Packing packing = {.format = matrices[0].format, .group = group};
  for (const QuantizedWeights& matrix : matrices) {
    const Places places = PlacesOf(matrix, RunDepth(packing));
    packing.depth =
        std::max(packing.depth, RoundUp(places.depth, SlabLayout::kDepth));
    for (int64_t k = 0; k < matrix.k; ++k) {
      packing.is_reordered |= places.of_k[k] != k;
    }
  }
  return packing;
}

}  // namespace

Packing PackingInOrder(WeightFormat format, int64_t k, int64_t group_size) {
  const bool one_record = format == WeightFormat::kMxfp4 || group_size >= k;
  const int64_t group = one_record ? SlabLayout::kDepth
                                   : std::gcd(group_size, SlabLayout::kDepth);
  return {.format = format,
          .group = static_cast<int>(group),
          .depth = RoundUp(k, SlabLayout::kDepth)};
}

Packing ChoosePacking(absl::Span<const QuantizedWeights> matrices) {
  const auto has_order = [](const QuantizedWeights& matrix) {
    return !matrix.group_of_k.empty();
  };
  if (std::ranges::none_of(matrices, has_order)) {
    const auto in_order = [](const QuantizedWeights& matrix) {
      return PackingInOrder(matrix.format, matrix.k, matrix.group_size);
    };
    Packing finest = in_order(matrices[0]);
    for (const QuantizedWeights& matrix : matrices) {
      finest.group = std::min(finest.group, in_order(matrix).group);
    }
    return finest;
  }
  Packing best = PackingWith(SlabLayout::kDepth, matrices);
  const auto cost = [&](const Packing& packing) {
    return std::pair(packing.is_reordered, packing.MatrixBytes(matrices[0].n));
  };
  for (int group = best.group / 2; group >= SlabLayout::kLeastGroup;
       group /= 2) {
    const Packing other = PackingWith(group, matrices);
    if (cost(other) < cost(best)) best = other;
  }
  return best;
}

Arrangement Arrange(const QuantizedWeights& matrix, const Packing& packing) {
  const int run_depth = RunDepth(packing);
  Arrangement arrangement = {
      .run_depth = run_depth,
      .runs = std::vector<Run>(packing.depth / run_depth),
      .order = std::vector<int32_t>(packing.depth, -1)};
  const Places places = PlacesOf(matrix, run_depth);
  for (int32_t k = 0; k < matrix.k; ++k) {
    arrangement.order[places.of_k[k]] = k;
    Run& run = arrangement.runs[places.of_k[k] / run_depth];
    run.group = matrix.GroupOf(k);
    ++run.count;
  }
  return arrangement;
}

}  // namespace weft::weights
