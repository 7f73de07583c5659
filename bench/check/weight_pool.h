// Columns of quantized weights whose values are normally distributed. Each
// group has a scale and a zero point of its own.

#ifndef WEFT_BENCH_CHECK_WEIGHT_POOL_H_
#define WEFT_BENCH_CHECK_WEIGHT_POOL_H_

#include <cstdint>
#include <vector>

#include "weft/bench/input/product.h"
#include "weft/matmul/weights.h"

namespace weft::bench {

class WeightPool {
 public:
  // No group's standard deviation is above `deviation`, a power of two.
  WeightPool(const Product& product, int64_t columns, double deviation);

  // The weight as it is multiplied, in the activations' type.
  double Value(int64_t column, int64_t depth) const {
    return pool_.ValueAt(depth, column, activations_);
  }

  // Returns the matrix that has these of the pool's columns.
  QuantizedWeights Gather(const std::vector<int64_t>& columns) const;

 private:
  DType activations_;
  QuantizedWeights pool_;
};

}  // namespace weft::bench

#endif  // WEFT_BENCH_CHECK_WEIGHT_POOL_H_
