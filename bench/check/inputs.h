// Normally distributed inputs whose product is cheap to know.
//
// A line is a row of lhs or a column of rhs. In a small product all lines
// differ. In a large one each is a random pick from a pool, so that a small
// table holds every output, while a tile still sees ordinary random data. For
// the same reason a scale is a factor for its lines times one for its k.

#ifndef WEFT_BENCH_CHECK_INPUTS_H_
#define WEFT_BENCH_CHECK_INPUTS_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "weft/bench/check/hash.h"
#include "weft/bench/check/weight_pool.h"
#include "weft/bench/input/product.h"
#include "weft/bench/input/scale_layout.h"

namespace weft::bench {

// The lhs of a grouped product is one matrix, of all the experts' rows.
class Operand {
 public:
  Operand(const Product& product, Side side);

  int64_t matrices() const { return matrices_; }
  int64_t lines() const { return lines_; }
  int64_t bytes() const { return matrices_ * lines_ * k_ * BytesOf(dtype_); }
  int64_t pool_lines() const { return pool_lines_; }

  // Returns which of the pool's lines a matrix has at `line`.
  int64_t Pick(int64_t matrix, int64_t line) const {
    const int64_t index = matrix * lines_ + line;
    if (index < pool_lines_) return index;
    return static_cast<int64_t>(((hash_(~index) >> 32) * pool_lines_) >> 32);
  }

  // With its scale, an element is its Value times its LineFactor.
  double Value(int64_t pick, int64_t depth) const {
    if (weights_) return weights_->Value(pick, depth);
    return levels_[Level(pick, depth)] * DepthFactor(depth);
  }
  double LineFactor(int64_t matrix, int64_t line) const;
  // The most that the standard deviation of Values is. Unscaled i8 has its own.
  double deviation() const { return deviation_; }

  // Writes the elements as the product lays them out, and weights dequantized.
  void Store(void* host) const;

  // Returns the scales of `lines` lines from `first`, laid out as a matrix's.
  std::vector<float> Scales(int64_t matrix, int64_t first, int64_t lines) const;

  // Only for the rhs of a product with packed weights.
  QuantizedWeights Quantized(int64_t matrix) const;

 private:
  static constexpr int kLevels = 4096;

  uint64_t Level(int64_t pick, int64_t depth) const {
    return hash_(pick * k_ + depth) % kLevels;
  }
  double DepthFactor(int64_t depth) const {
    if (scaling_ != Scaling::kBlock) return level_unit_;
    return level_unit_ * depth_hash_.Factor(depth / 128);
  }

  void DrawLevels();
  template <class T>
  void StoreAs(T* elements) const;

  Side side_;
  DType dtype_;
  Scaling scaling_;
  int64_t matrices_;
  int64_t lines_;
  int64_t k_;
  bool lines_are_contiguous_;
  int64_t pool_lines_;
  double deviation_;
  Hash hash_;
  Hash line_hash_;
  Hash depth_hash_;
  std::vector<double> levels_;  // The values that stored elements take.
  double level_unit_ = 1;       // What a scale makes of a stored 1, at most.
  std::optional<WeightPool> weights_;
};

}  // namespace weft::bench

#endif  // WEFT_BENCH_CHECK_INPUTS_H_
