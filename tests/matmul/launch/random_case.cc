#include "weft/tests/matmul/launch/random_case.h"

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <numeric>
#include <optional>
#include <random>
#include <utility>
#include <vector>

namespace weft::test {
namespace {

// Small enough for a simulator to take milliseconds.
constexpr int64_t kMostMultiplies = 1 << 21;
constexpr int kMostBatches = 16;

class Drawer {
 public:
  explicit Drawer(uint64_t seed) : random_(seed) {}

  RandomCall Call() {
    const DType input = OneIn(5)
                            ? Pick({DType::kE4m3, DType::kE4m3, DType::kE5m2,
                                    DType::kE4m3Fnuz, DType::kE5m2Fnuz})
                            : Pick({DType::kF16, DType::kBf16, DType::kBf16,
                                    DType::kF32, DType::kF64, DType::kI8});
    DrawShape();
    Case c = {.lhs = Input(input, Broadcast(batch_, {m_, k_})),
              .rhs = Input(input, Broadcast(batch_, {k_, n_})),
              .out = Laid(OneIn(2) ? UsualOutOf(input) : AnyType(),
                          Joined(batch_, {m_, n_})),
              .exact = !OneIn(3),
              .seed = random_()};
    if (OneIn(4)) DrawGroups(c);
    if (OneIn(4) && n_ % 2 == 0) DrawGate(c);
    if (BytesOf(input) == 1 && !OneIn(3)) DrawScales(c);
    if (BytesOf(input) == 2 && OneIn(3)) DrawWeights(c);
    if (OneIn(2)) DrawEpilogue(c);
    return {c,
            {.workspace = {nullptr, Pick({0, 5000, 1 << 24, 1 << 24})},
             .precision = Pick(
                 {Precision::kFull, Precision::kTf32, Precision::kFastF32}),
             .max_multiprocessors = Pick({0, 0, 0, 1, 2, 3}),
             .batch_invariant = OneIn(8),
             .dependent_launch = OneIn(4)}};
  }

 private:
  int Below(int limit) { return static_cast<int>(random_() % limit); }
  bool OneIn(int chances) { return Below(chances) == 0; }
  template <class T>
  T Pick(std::initializer_list<T> choices) {
    return choices.begin()[Below(choices.size())];
  }
  DType AnyType() { return static_cast<DType>(Below(6)); }

  // Often at or beside the edge of a vector, a tile or a block.
  int64_t Extent() {
    if (OneIn(40)) return 0;
    if (OneIn(3)) return 1 + Below(Pick({1, 8, 40}));
    const int edge = Pick({8, 16, 32, 64, 128, 256});
    return edge + Pick({-1, 0, 0, 1, 8, 24});
  }

  void DrawShape() {
    int64_t batches = 1;
    for (int rank = Pick({0, 0, 0, 1, 1, 2, 3, 6}); rank > 0; --rank) {
      const int extent = OneIn(100) ? 0 : 1 + Below(3);
      batch_.Append(batches * extent > kMostBatches ? 1 : extent);
      batches *= batch_[batch_.rank() - 1];
    }
    do {
      m_ = Extent();
      n_ = Extent();
      k_ = Extent();
    } while (batches * m_ * n_ * Max<int64_t>(k_, 32) > kMostMultiplies);
  }

  static Extents Joined(Extents front, const Extents& back) {
    for (const int64_t extent : back) front.Append(extent);
    return front;
  }

  // A shape that broadcasts to `shape`, followed by `kept`.
  Extents Broadcast(const Extents& shape, const Extents& kept = {}) {
    Extents own;
    for (int axis = OneIn(4) ? Below(shape.rank() + 1) : 0; axis < shape.rank();
         ++axis) {
      own.Append(OneIn(4) ? 1 : shape[axis]);
    }
    return Joined(own, kept);
  }

  // A permutation of a slice of a dense array.
  Tensor Laid(DType dtype, const Extents& shape) {
    const int rank = shape.rank();
    std::vector<int> innermost_first(rank);
    std::iota(innermost_first.rbegin(), innermost_first.rend(), 0);
    if (rank >= 2 && OneIn(2)) {
      std::swap(innermost_first[0], innermost_first[1]);
    }
    for (int i = tidy_ ? 1 : 0; i < rank; ++i) {
      if (!OneIn(4)) continue;
      std::swap(innermost_first[i], innermost_first[i + Below(rank - i)]);
    }
    const int unit = tidy_ ? 16 / BytesOf(dtype) : 1;
    Tensor tensor = {dtype, shape, shape, unit * Below(4)};
    int64_t stride = tidy_ ? 1 : Pick({1, 1, 1, 2, 3});
    for (const int axis : innermost_first) {
      tensor.strides[axis] = OneIn(tidy_ ? 40 : 6) ? -stride : stride;
      if (shape[axis] == 1 && OneIn(2)) tensor.strides[axis] = Below(99) - 49;
      stride = RoundUp(stride * Max<int64_t>(1, shape[axis]), unit);
      if (OneIn(4)) stride += unit * Below(4);
    }
    return tensor;
  }

  // An input may also repeat its elements.
  Tensor Input(DType dtype, const Extents& shape) {
    Tensor tensor = Laid(dtype, shape);
    for (int axis = 0; axis < shape.rank(); ++axis) {
      if (OneIn(tidy_ ? 30 : 10)) tensor.strides[axis] = Pick({0, 0, 1, 16});
    }
    return tensor;
  }

  Tensor Addend(const Case& c) {
    const DType dtype = OneIn(2) ? c.out.dtype : AnyType();
    return Input(dtype, Broadcast(Joined(batch_, {m_, n_})));
  }

  // The groups take the batch's place. Some offsets are bad.
  void DrawGroups(Case& c) {
    Grouping groups = {
        .along = OneIn(4) ? Groups::Along::kDepth : Groups::Along::kRows,
        .are_ranges = OneIn(4)};
    const bool cuts_rows = groups.along == Groups::Along::kRows;
    const int count =
        OneIn(30) ? 0 : 1 + Below(m_ * n_ + n_ * k_ < 20000 ? 20 : 3);
    const auto extent = static_cast<int>(cuts_rows ? m_ : k_);
    groups.offsets.resize(groups.are_ranges ? 2 * count : count + 1);
    for (int32_t& offset : groups.offsets) {
      offset = OneIn(20) ? Below(3 * extent + 3) - extent : Below(extent + 1);
    }
    if (!OneIn(8)) std::ranges::sort(groups.offsets);
    batch_ = {count};
    c.lhs = Input(c.lhs.dtype, {m_, k_});
    c.rhs =
        Input(c.rhs.dtype, Joined(cuts_rows ? batch_ : Extents(), {k_, n_}));
    c.out = Laid(c.out.dtype, Joined(cuts_rows ? Extents() : batch_, {m_, n_}));
    c.groups = groups;
  }
  static bool CutsDepth(const Case& c) {
    return c.groups && c.groups->along == Groups::Along::kDepth;
  }

  void DrawGate(Case& c) {
    c.gate = Pick({Gate::kStacked, Gate::kInterleaved});
    Extents shape = c.out.shape;
    shape[shape.rank() - 1] /= 2;
    c.out = Laid(c.out.dtype, shape);
  }

  void DrawScales(Case& c) {
    constexpr int64_t kAll = Scale::kAll;
    const bool by_block = OneIn(2) && !CutsDepth(c);
    for (std::optional<Scaling>* scaling : {&c.lhs_scale, &c.rhs_scale}) {
      if (OneIn(6)) continue;
      Scale::Block block = {by_block ? Pick<int64_t>({1, 128, 128, kAll})
                                     : Pick<int64_t>({1, 1, kAll}),
                            by_block && !OneIn(6) ? 128 : kAll};
      if (scaling == &c.rhs_scale) std::swap(block.rows, block.cols);
      *scaling = {
          .block = block,
          .column_major = OneIn(2),
          .batch = OneIn(3) ? std::optional(Broadcast(batch_)) : std::nullopt};
    }
  }

  void DrawWeights(Case& c) {
    if (CutsDepth(c) || View{.shape = c.rhs.shape}.empty()) return;
    const WeightFormat format =
        Pick({WeightFormat::kInt4, WeightFormat::kInt8, WeightFormat::kMxfp4});
    c.weights = format == WeightFormat::kMxfp4
                    ? Weights{format}
                    : Weights{format, Pick({32, 64, 128, 0}), OneIn(4)};
  }

  void DrawEpilogue(Case& c) {
    c.in_place = OneIn(4) && c.gate == Gate::kNone;
    if (!c.in_place && OneIn(2)) c.acc = Addend(c);
    if (OneIn(2)) c.bias = Addend(c);
    c.alpha = Pick({1.0, 1.0, 1.0, 0.0, -2.0, c.exact ? 0.25 : 0.7F});
    c.beta = Pick({1.0, 1.0, 0.0, -0.5, c.exact ? 3.0 : 1.3F});
    if (OneIn(4)) c.device_scalars = Pick({DType::kF32, DType::kF64});
    if (OneIn(2)) c.activation = static_cast<Activation>(Below(5));
  }

  std::mt19937_64 random_;
  // Aligned, with a unit stride in each matrix, as the tuned kernels need.
  bool tidy_ = !OneIn(3);
  Extents batch_;
  int64_t m_ = 0;
  int64_t n_ = 0;
  int64_t k_ = 0;
};

}  // namespace

RandomCall DrawCall(uint64_t seed) { return Drawer(seed).Call(); }

}  // namespace weft::test
