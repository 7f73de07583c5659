#include "weft/tests/support/feature_cases.h"

#include <cstdint>
#include <utility>
#include <vector>

#include "weft/tests/support/style.h"

namespace weft::test {
namespace {

// For the kernel in one orientation.
class List {
 public:
  List(const Spec& spec, bool swapped, std::vector<FeatureCase>& cases)
      : spec_(spec), swapped_(swapped), cases_(cases) {
    if (swapped) {
      style_ = style_.Swapped();
      std::swap(block_.m, block_.n);
    }
    Gates();
    GroupsOfRows();
    if (BytesOf(style_.dtype) == 1) ScalesOfOneRow();
    if (swapped) return;
    if (!style_.weights && !style_.lhs_scale) GroupsOfDepth();
    if (BytesOf(style_.dtype) == 1) Scales();
    if (style_.weights) Formats();
  }

 private:
  void Add(const Case& c, bool is_accepted = true) {
    cases_.push_back({c, is_accepted, swapped_,
                      c.weights && c.weights->reordered &&
                          spec_.AlignmentOf(Side::kRhs) != 0});
  }

  Side TokensSide() const {
    return swapped_ || spec_.Decodes() ? Side::kRhs : Side::kLhs;
  }
  Side WeightsSide() const {
    return TokensSide() == Side::kLhs ? Side::kRhs : Side::kLhs;
  }
  bool CanGate(Gate gate) const {
    return spec_.blueprint.tile != TileKind::kWarpVector &&
           (gate == Gate::kInterleaved || spec_.CanPairRows(WeightsSide()));
  }
  // Whether an input's lines along `major` may start at any element.
  bool CanCut(Side side, Major major) const {
    return spec_.OperandOf(side).major != major ||
           spec_.AlignmentOf(side) <= spec_.ElementBytes();
  }

  Case Gated(Case c, Gate gate) const {
    Extents shape = c.out.shape;
    shape[shape.rank() - 1] /= 2;
    c.out = style_.Out(shape);
    c.gate = gate;
    return c;
  }

  void Gates() {
    for (const Gate gate : {Gate::kInterleaved, Gate::kStacked}) {
      // Halves that end within a block, but on a block of scales if they must.
      const bool is_by_block =
          spec_.blueprint.promotion == Promotion::kByBlock && !swapped_;
      const int half = is_by_block ? 192 : block_.n / 2 + 3;
      Case c = Gated(style_.Product(Min(block_.m + 1, 20), int64_t{2} * half,
                                    block_.k + 5),
                     gate);
      c.activation = Activation::kRelu;
      c.bias = Tensor{DType::kF32, {2 * half}};
      Add(c, CanGate(gate));
      if (is_by_block && gate == Gate::kStacked) {
        Add(Gated(style_.Product(9, 200, 8), gate), false);
      }
      if (spec_.FusesPacked() && !swapped_) {
        // Rows of out that are whole vectors, and a scale for each column.
        c = style_.Product(block_.m + 1, is_by_block ? 384 : block_.n + 16, 9);
        c = Gated(c, gate);
        if (BytesOf(style_.dtype) == 1 && !is_by_block) {
          c.rhs_scale = {.block = {Scale::kAll, 1}};
          c.out.dtype = DType::kF16;
        }
        Add(c, CanGate(gate));
      }

      c = Gated(style_.Product(5, is_by_block ? 128 : 32, 9, {2}), gate);
      c.activation =
          gate == Gate::kStacked ? Activation::kSilu : Activation::kGelu;
      c.acc = Tensor{DType::kBf16, {5, c.rhs.shape[2]}};
      c.alpha = style_.dtype == DType::kI8 ? 1e-4 : 0.7;
      c.exact = false;
      Add(c, CanGate(gate));
    }
  }

  Case Grouped(const Grouping& groups, int64_t m, int64_t n, int64_t k) const {
    Case c = style_.Product(m, n, k);
    c.rhs = style_.Rhs({groups.count(), c.rhs.shape[0], n});
    c.groups = groups;
    return c;
  }

  void GroupsOfRows() {
    const bool is_accepted =
        CanCut(TokensSide(), Major::kMn) &&
        !(swapped_ && spec_.blueprint.promotion == Promotion::kByBlock);
    // Empty and one-row groups, one of more than a block, and rows left over.
    const int tall = block_.m + 19;
    Case c = Grouped({{0, 0, 1, 1 + tall, 1 + tall, 4 + tall}}, tall + 7, 24,
                     block_.k + 8);
    c.bias = style_.Out({5, 1, 24});
    Add(c, is_accepted);
    if (swapped_) return;

    c = Gated(Grouped({{0, 3, 9, 9, 9, 9, 9, 9, 9, 9, 11}}, 11, 128, 8),
              Gate::kStacked);
    c.activation = Activation::kSilu;
    c.exact = false;
    Add(c, is_accepted && CanGate(Gate::kStacked));
    Add(Grouped({{-5, 2, 1, 9, INT32_MIN, INT32_MAX},
                 Groups::Along::kRows,
                 /*are_ranges=*/true},
                13, block_.n + 8, 8),
        is_accepted);
  }

  void GroupsOfDepth() {
    const int deep = 2 * block_.k + 5;
    Case c = style_.Product(9, 8, deep + 9);
    c.groups = {{0, 0, 3, 3 + deep, 3 + deep, 5 + deep}, Groups::Along::kDepth};
    c.out = style_.Out({5, 9, 8});
    c.in_place = true;
    Add(c, !spec_.Uses(Copy::kTensorMap) && !spec_.TakesTerms() &&
               CanCut(Side::kLhs, Major::kK) && CanCut(Side::kRhs, Major::kK));
  }

  void Scales() {
    constexpr int64_t kAll = Scale::kAll;
    const bool is_exact_i8 = !spec_.ScalesSteps();
    const auto scaled = [&](Scale::Block lhs, Scale::Block rhs, DType out) {
      Case c = style_.Product(Min(block_.m + 3, 131), 136, 130, {2});
      c.lhs_scale = {.block = lhs, .column_major = true};
      c.rhs_scale = {.block = rhs};
      c.out = Pitched(out, c.out.shape, /*column_major=*/false, 16);
      c.bias = Tensor{DType::kF32, {136}};
      return c;
    };
    const bool takes_whole = is_exact_i8 || IsFp8(style_.dtype);
    Add(scaled({1, kAll}, {kAll, 1}, DType::kF16), takes_whole);
    Add(scaled({kAll, kAll}, {kAll, kAll}, DType::kF32), takes_whole);
    Add(scaled({128, 128}, {kAll, 1}, DType::kBf16), !is_exact_i8);
    Add(scaled({1, kAll}, {kAll, 128}, DType::kF32), !is_exact_i8);
    if (spec_.blueprint.promotion == Promotion::kByBlock) {
      Add(scaled({1, 128}, {128, 1}, DType::kF32), false);
    }
  }

  // A cluster's other block then lies past an axis that has no stride of its
  // own.
  void ScalesOfOneRow() {
    Case c = style_.Product(1, 256, 128);
    c.out.dtype = DType::kBf16;
    const bool needs_blocks = style_.lhs_scale && !IsFp8(style_.dtype);
    c.lhs_scale = {.block = {needs_blocks ? 128 : 1, Scale::kAll}};
    c.rhs_scale = {.block = {Scale::kAll, 1}};
    Add(c);
  }

  // The rest of the suite has groups of 32.
  void Formats() {
    if (spec_.blueprint.weights == WeightFormat::kMxfp4) return;
    for (const int group_size : {64, 128, 0}) {
      Case c = style_.Product(9, block_.n + 9, 320);
      c.weights = {spec_.blueprint.weights, group_size,
                   /*reordered=*/group_size == 64};
      Add(c);
    }
  }

  const Spec& spec_;
  bool swapped_;
  std::vector<FeatureCase>& cases_;
  Style style_ = Style::Of(spec_);
  Shape block_ = CallersBlockOf(spec_);
};

}  // namespace

std::vector<FeatureCase> FeatureCases(const Spec& spec) {
  std::vector<FeatureCase> cases;
  const List direct(spec, /*swapped=*/false, cases);
  if (!spec.Decodes()) const List swapped(spec, /*swapped=*/true, cases);
  return cases;
}

}  // namespace weft::test
