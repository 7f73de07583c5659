// Normally distributed inputs whose product is cheap to know.
//
// A line is a row of lhs or a column of rhs. In a small product all lines
// differ. In a large one each is a random pick from a pool, so that a small
// table holds every output, while a tile still sees ordinary random data.

#ifndef WEFT_BENCH_CHECK_INPUTS_H_
#define WEFT_BENCH_CHECK_INPUTS_H_

#include <cstdint>
#include <vector>

#include "weft/bench/input/product.h"

namespace weft::bench {

class Operand {
 public:
  enum class Side : uint8_t { kLhs, kRhs };

  Operand(const Product& product, Side side);

  int64_t bytes() const { return batch_ * lines_ * k_ * BytesOf(dtype_); }
  int64_t pool_lines() const { return pool_lines_; }

  // Returns which of the pool's lines a matrix has at `line`.
  int64_t Pick(int64_t matrix, int64_t line) const {
    const int64_t index = matrix * lines_ + line;
    if (index < pool_lines_) return index;
    return static_cast<int64_t>(((Hash(~index) >> 32) * pool_lines_) >> 32);
  }

  double Value(int64_t pick, int64_t depth) const {
    return levels_[Level(pick, depth)];
  }

  // Writes the operand as the product stores it.
  void Store(void* host) const;

 private:
  static constexpr int kLevels = 4096;

  // SplitMix64's output at `index`.
  uint64_t Hash(uint64_t index) const {
    uint64_t bits = (seed_ + index) * 0x9E3779B97F4A7C15;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
    return bits ^ (bits >> 31);
  }
  uint64_t Level(int64_t pick, int64_t depth) const {
    return Hash(pick * k_ + depth) % kLevels;
  }

  template <class T>
  void StoreAs(T* elements) const;

  DType dtype_;
  int64_t batch_;
  int64_t lines_;
  int64_t k_;
  bool lines_are_contiguous_;
  int64_t pool_lines_;
  uint64_t seed_;
  std::vector<double> levels_;  // The values that elements take.
};

}  // namespace weft::bench

#endif  // WEFT_BENCH_CHECK_INPUTS_H_
