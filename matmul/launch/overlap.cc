#include "weft/matmul/launch/overlap.h"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <optional>

namespace weft::launch {
namespace {

// The sums of step * i over some terms, each i running from 0 to its count.
class Offsets {
 public:
  // Adds the offset of each byte of `view` from its first.
  void Add(const View& view) {
    const int element_bytes = BytesOf(view.dtype);
    AddTerm(1, element_bytes - 1);
    for (int axis = 0; axis < view.shape.rank(); ++axis) {
      if (view.shape[axis] == 1) continue;
      AddTerm(std::abs(view.strides[axis]) * element_bytes,
              view.shape[axis] - 1);
    }
  }

  // Each step must clear all that the smaller ones reach.
  bool SurelyDistinct() const {
    int64_t reach = 0;
    for (int i = 0; i < size_; ++i) {
      if (terms_[i].step <= reach) return false;
      reach += terms_[i].step * terms_[i].count;
    }
    return !repeats_;
  }

  bool MayHold(int64_t sum) const {
    int tries = kMaxTries;
    return sum >= 0 && Search(size_, reach_, sum, tries);
  }

 private:
  // Blocks of one array leave two choices an axis, and so stay far below this.
  static constexpr int kMaxTries = 4096;

  struct Term {
    int64_t step;
    int64_t count;
  };

  // Keeps the terms in rising order of step, and joins equal steps.
  void AddTerm(int64_t step, int64_t count) {
    if (count == 0) return;
    reach_ += step * count;
    int at = 0;
    while (at < size_ && terms_[at].step < step) ++at;
    if (step == 0) {
      repeats_ = true;
    } else if (at < size_ && terms_[at].step == step) {
      repeats_ = true;
      terms_[at].count += count;
    } else {
      std::copy_backward(terms_ + at, terms_ + size_, terms_ + size_ + 1);
      terms_[at] = {step, count};
      ++size_;
    }
  }

  // Whether the first `size` terms, which add up to `reach`, can make `sum`.
  bool Search(int size, int64_t reach, int64_t sum, int& tries) const {
    if (size == 0) return sum == 0;
    const auto [step, count] = terms_[size - 1];
    const int64_t rest = reach - step * count;
    for (int64_t i = std::min(count, sum / step);
         i >= 0 && sum - step * i <= rest; --i) {
      --tries;
      if (tries < 0 || Search(size - 1, rest, sum - step * i, tries)) {
        return true;
      }
    }
    return false;
  }

  Term terms_[2 * kMaxRank + 1];
  int size_ = 0;
  int64_t reach_ = 0;
  bool repeats_ = false;
};

bool MultiplyWithinLimit(int64_t a, int64_t b, int64_t* product) {
  return !__builtin_mul_overflow(a, b, product) && *product < kSizeLimit &&
         *product > -kSizeLimit;
}

}  // namespace

std::optional<ByteSpan> SpanOf(const View& view) {
  if (view.empty()) return ByteSpan{};
  const int element_bytes = BytesOf(view.dtype);
  ByteSpan span = {0, element_bytes};
  int64_t elements = 1;
  for (int axis = 0; axis < view.shape.rank(); ++axis) {
    int64_t reach = 0;
    if (!MultiplyWithinLimit(elements, view.shape[axis], &elements) ||
        !MultiplyWithinLimit(view.strides[axis], view.shape[axis] - 1,
                             &reach)) {
      return std::nullopt;
    }
    if (!MultiplyWithinLimit(reach, element_bytes, &reach)) return std::nullopt;
    (reach < 0 ? span.begin : span.end) += reach;
    if (span.end - span.begin >= kSizeLimit) return std::nullopt;
  }
  return span;
}

bool MayOverlapItself(const View& view) {
  Offsets offsets;
  offsets.Add(view);
  return !offsets.SurelyDistinct();
}

// A byte that is x after the first of `a` and y before the last of `b` makes
// x + y the distance between those two.
bool MayOverlap(const View& a, const View& b, int64_t distance_bytes) {
  Offsets offsets;
  offsets.Add(a);
  offsets.Add(b);
  return offsets.MayHold(distance_bytes + SpanOf(b).value_or(ByteSpan{}).end -
                         1 - SpanOf(a).value_or(ByteSpan{}).begin);
}

}  // namespace weft::launch
