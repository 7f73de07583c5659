// Random numbers that can be had in any order, and again.

#ifndef WEFT_BENCH_CHECK_HASH_H_
#define WEFT_BENCH_CHECK_HASH_H_

#include <cstdint>

namespace weft::bench {

class Hash {
 public:
  // Streams do not meet within 2^48 indices.
  explicit Hash(uint64_t stream) : seed_(stream << 48) {}

  uint64_t seed() const { return seed_; }

  // SplitMix64's output at `index`.
  uint64_t operator()(uint64_t index) const {
    uint64_t bits = (seed_ + index) * 0x9E3779B97F4A7C15;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
    return bits ^ (bits >> 31);
  }

  // From a half to under 1, so that it never widens what it multiplies.
  double Factor(uint64_t index) const {
    return 0.5 + static_cast<double>((*this)(index) >> 48) * 0x1p-17;
  }

 private:
  uint64_t seed_;
};

}  // namespace weft::bench

#endif  // WEFT_BENCH_CHECK_HASH_H_
