// A tile that trusts the matrix unit only with short sums. Each call multiplies
// a whole stage from zero, and then adds the result to f32 sums with plain
// multiply-adds, on which block scales ride for free.

#ifndef WEFT_MATMUL_TILE_PROMOTED_TILE_H_
#define WEFT_MATMUL_TILE_PROMOTED_TILE_H_

#include "weft/matmul/tile/fragment_reader.h"
#include "weft/matmul/tile/tile.h"
#include "weft/platform/architecture.h"
#include "weft/platform/language.h"

namespace weft {

// A stage of f32 that has been split: so much of k for each of the high, middle
// and low bf16 terms in turn.
inline constexpr int kTerms = 3;
inline constexpr int kTermDepth = 32;

// Which slices of the two stages meet, and in what order.
template <int kSlices>
struct SliceBySlice {
  static constexpr int kCount = kSlices;
  static WEFT_DEVICE int Lhs(int i) { return i; }
  static WEFT_DEVICE int Rhs(int i) { return i; }
};

// The six products of terms that reach f32's last bit. The smallest come first,
// since the unit cuts off what is small beside the sum so far.
template <int kSlices>
struct TermByTerm {
  static constexpr int kEach = kSlices / kTerms;
  static constexpr int kCount = 6 * kEach;
  static WEFT_DEVICE int Lhs(int i) { return Of({2, 0, 1, 1, 0, 0}, i); }
  static WEFT_DEVICE int Rhs(int i) { return Of({0, 2, 1, 0, 1, 0}, i); }

 private:
  static WEFT_DEVICE int Of(Array<int, 6> terms, int i) {
    return terms[i / kEach] * kEach + i % kEach;
  }
};

struct Unscaled {
  static WEFT_DEVICE void Advance() {}
  static WEFT_DEVICE float Of(Coord /*held*/) { return 1; }
};

// `Scales` has the factor `Of(held)` for each of the thread's sums (see
// HeldPlaceOf), and moves to the next step with Advance().
template <class Base, int kDepth, template <int> class Order, class Scales>
class PromotedTile : public TileDefaults {
  static constexpr int kSlices = kDepth / Base::kShape.k;
  using Pairs = Order<kSlices>;

 public:
  static constexpr Shape kShape = {Base::kShape.m, Base::kShape.n, kDepth};
  static constexpr int kThreads = Base::kThreads;
  static constexpr int kSums = Base::kSums;
  static constexpr int kSumRun = Base::kSumRun;
  static constexpr int kSumRows = Base::kSumRows;
  static constexpr bool kPromotes = true;

  using Lhs = DeepReader<typename Base::Lhs, kSlices, Base::kShape.k>;
  using Rhs = DeepReader<typename Base::Rhs, kSlices, Base::kShape.k>;
  using Sum = float;
  using Sums = Array<float, kSums>;

  static WEFT_DEVICE Coord SumCoord(int thread, int i) {
    return Base::SumCoord(thread, i);
  }

  WEFT_DEVICE Scales& scales() { return scales_; }
  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method)
  WEFT_DEVICE void EndStage() { scales_.Advance(); }

  // A warpgroup waits here, so it takes two to keep the matrix units busy.
  WEFT_DEVICE void Multiply(const typename Lhs::Fragment& lhs,
                            const typename Rhs::Fragment& rhs, Sums& sums,
                            Coord place) {
    if constexpr (!Base::kIsAsynchronous) part_ = {};
    Base::Open(part_);
    Base::BeginStage();
    WEFT_UNROLL
    for (int i = 0; i < Pairs::kCount; ++i) {
      if constexpr (Base::kIsAsynchronous) {
        Base::Multiply(lhs[Pairs::Lhs(i)], rhs[Pairs::Rhs(i)], part_,
                       /*accumulate=*/i > 0);
      } else {
        Base::Multiply(lhs[Pairs::Lhs(i)], rhs[Pairs::Rhs(i)], part_);
      }
    }
    Base::EndStage();
    Base::template Retire<0>();
    Base::Close(part_);
    WEFT_UNROLL
    for (int i = 0; i < kSums; ++i) {
      sums[i] =
          __builtin_fmaf(static_cast<float>(part_[i]),
                         scales_.Of(HeldPlaceOf<Base>(place, i)), sums[i]);
    }
  }

 private:
  typename Base::Sums part_ = {};
  Scales scales_;
};

}  // namespace weft

#endif  // WEFT_MATMUL_TILE_PROMOTED_TILE_H_
