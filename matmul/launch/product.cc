#include "weft/matmul/launch/product.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <utility>

#include "weft/matmul/global/blueprint.h"

namespace weft::launch {
namespace {

// Null for an operand that is not used.
using Views = std::array<const View*, kRoles.size()>;

template <class T>
void SwapInputs(std::array<T, kRoles.size()>& by_role) {
  std::swap(by_role[kLhs], by_role[kRhs]);
  std::swap(by_role[kLhsScale], by_role[kRhsScale]);
}

// `rows` and `depth` are the extents of one block.
ScaleBlocks BlocksOf(int64_t rows, int64_t depth) {
  return {.is_by_step = rows == kScaleBlock || depth == kScaleBlock,
          .is_shared = rows != 1,
          .shift = rows == kScaleBlock ? std::countr_zero(unsigned{kScaleBlock})
                                       : 0};
}

// The inputs' last axes were taken for out's, and one of each is really k.
void TakeInputs(const Problem& problem, Product& product) {
  product.k.extent = problem.lhs.ExtentFromEnd(1);
  for (const Role role : {kLhs, kLhsScale}) {
    product.k.strides[role] = std::exchange(product.n.strides[role], 0);
  }
  for (const Role role : {kRhs, kRhsScale}) {
    product.k.strides[role] = std::exchange(product.m.strides[role], 0);
  }
  if (const auto& scale = problem.lhs_scale) {
    product.scale_blocks[kLhs] = BlocksOf(scale->block.rows, scale->block.cols);
  }
  if (const auto& scale = problem.rhs_scale) {
    product.scale_blocks[kRhs] = BlocksOf(scale->block.cols, scale->block.rows);
  }
  product.packing = problem.rhs.packing;
}

Axis AxisFromEnd(const View& sums, const Views& views, int back) {
  Axis axis = {.extent = sums.ExtentFromEnd(back)};
  for (const Role role : kRoles) {
    if (views[role] != nullptr) {
      axis.strides[role] = views[role]->StrideFromEnd(back);
    }
  }
  return axis;
}

// Makes `inner` cover `outer` too, if one stride an operand describes both.
bool Join(Axis& inner, const Axis& outer) {
  if (inner.extent == 1) {
    inner = outer;
    return true;
  }
  for (const Role role : kRoles) {
    if (outer.strides[role] != inner.strides[role] * inner.extent) return false;
  }
  inner.extent *= outer.extent;
  return true;
}

// Makes a batch axis part of an input's rows, if the other input stands still
// along it and each row is like any other.
bool Fold(Product& product, Role input, const Axis& axis) {
  const Role other = Swapped(input, true);
  if (axis.strides[other] != 0 || axis.strides[ScaleOf(other)] != 0) {
    return false;
  }
  if (input == kRhs && (product.gate != Gate::kNone || product.is_packed())) {
    return false;
  }
  ScaleBlocks& blocks = product.scale_blocks[input];
  const int64_t scale_span =
      axis.extent * std::abs(axis.strides[ScaleOf(input)]);
  if (blocks.shift != 0 || (blocks.is_by_step && scale_span > INT32_MAX) ||
      !Join(product.rows(input), axis)) {
    return false;
  }
  blocks.is_shared = blocks.is_shared && scale_span == 0;
  return true;
}

// Axes that can be joined are neighbours in order of out's strides, and a fold
// leaves no gap there, so one pass from the innermost finds them all.
void TakeBatchAxes(const View& sums, const Views& views, bool fold,
                   Product& product) {
  std::array<Axis, kMaxBatchRank> axes;
  const auto end = axes.begin() + sums.shape.rank() - 2;
  for (auto axis = axes.begin(); axis != end; ++axis) {
    *axis = AxisFromEnd(sums, views, 3 + static_cast<int>(axis - axes.begin()));
    const auto place = std::ranges::upper_bound(
        axes.begin(), axis, std::abs(axis->strides[kOut]), {},
        [](const Axis& other) { return std::abs(other.strides[kOut]); });
    std::rotate(place, axis, axis + 1);
  }
  for (auto axis = axes.begin(); axis != end; ++axis) {
    if (axis->extent == 1 ||
        (fold && (Fold(product, kLhs, *axis) || Fold(product, kRhs, *axis))) ||
        (product.batch_rank > 0 &&
         Join(product.batch[product.batch_rank - 1], *axis))) {
      continue;
    }
    product.batch[product.batch_rank++] = *axis;
  }
}

// Is out's m axis the one that runs along memory?
bool IsColumnMajor(const Product& product) {
  const int64_t down = std::abs(product.m.strides[kOut]);
  const int64_t across = std::abs(product.n.strides[kOut]);
  if (down == 0) return false;
  return across == 0 ? down == 1 : down < across;
}

}  // namespace

OperandBatch Product::BatchOf(Role role) const {
  OperandBatch own;
  for (int axis = 0; axis < batch_rank; ++axis) {
    const int64_t stride = batch[axis].strides[role];
    const int last = own.rank - 1;
    if (last >= 0 && stride == own.strides[last] * own.extents[last]) {
      own.extents[last] *= batch[axis].extent;
    } else {
      own.extents[own.rank] = batch[axis].extent;
      own.strides[own.rank++] = stride;
    }
  }
  if (own.rank > 0 && own.strides[own.rank - 1] == 0) --own.rank;
  return own;
}

int64_t Product::batches() const {
  int64_t count = 1;
  for (int axis = 0; axis < batch_rank; ++axis) count *= batch[axis].extent;
  return count;
}

void Transpose(Product& product) {
  std::swap(product.m, product.n);
  for (Axis* axis : {&product.m, &product.n, &product.k}) {
    SwapInputs(axis->strides);
  }
  for (Axis& axis : product.batch) SwapInputs(axis.strides);
  SwapInputs(product.used);
  SwapInputs(product.dtypes);
  std::swap(product.scale_blocks[kLhs], product.scale_blocks[kRhs]);
  product.transposed = !product.transposed;
}

int64_t Product::MatricesOf(Role role) const {
  int64_t count = 1;
  for (int axis = 0; axis < batch_rank; ++axis) {
    if (batch[axis].strides[role] != 0) count *= batch[axis].extent;
  }
  return count;
}

View SumsOf(const Problem& problem) {
  View sums = {.shape = problem.out.shape};
  if (problem.gate != Gate::kNone) sums.shape[sums.shape.rank() - 1] *= 2;
  if (problem.groups && problem.groups->along == Groups::Along::kRows) {
    sums.shape = {problem.groups->count(), sums.shape[0], sums.shape[1]};
  }
  return sums;
}

Product Normalize(const Problem& problem, bool keep_rows) {
  const bool multiplies = problem.reads_inputs();
  const auto values = [&](const std::optional<Scale>& scale) {
    return multiplies && scale ? &scale->values : nullptr;
  };
  const Views views = {multiplies ? &problem.lhs : nullptr,
                       multiplies ? &problem.rhs : nullptr,
                       &problem.out,
                       problem.reads_acc() ? &*problem.acc : nullptr,
                       problem.bias ? &*problem.bias : nullptr,
                       values(problem.lhs_scale),
                       values(problem.rhs_scale)};
  const View sums = SumsOf(problem);
  Product product = {.m = AxisFromEnd(sums, views, 2),
                     .n = AxisFromEnd(sums, views, 1),
                     .k = {.extent = 0},
                     .gate = problem.gate};
  if (multiplies) TakeInputs(problem, product);
  if (problem.groups &&
      (multiplies || problem.groups->along == Groups::Along::kRows)) {
    product.groups = problem.groups->along;
  }
  for (const Role role : kRoles) {
    product.used[role] = views[role] != nullptr;
    if (product.used[role]) product.dtypes[role] = views[role]->dtype;
  }
  // Even unread, the inputs decide the type that the epilogue runs in.
  product.dtypes[kLhs] = product.dtypes[kRhs] = problem.lhs.dtype;
  TakeBatchAxes(sums, views, !keep_rows && !problem.groups, product);
  if (keep_rows ? std::abs(product.n.strides[kOut]) > 1
                : IsColumnMajor(product)) {
    Transpose(product);
  }
  return product;
}

Addresses AddressesOf(const Product& product, const Pointers& pointers) {
  Addresses addresses = {pointers.lhs,      pointers.rhs,  pointers.out,
                         pointers.acc,      pointers.bias, pointers.lhs_scale,
                         pointers.rhs_scale};
  if (product.transposed) SwapInputs(addresses);
  for (const Role role : kRoles) {
    if (!product.used[role]) addresses[role] = nullptr;
  }
  return addresses;
}

}  // namespace weft::launch
