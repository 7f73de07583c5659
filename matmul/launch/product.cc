#include "weft/matmul/launch/product.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <utility>

namespace weft::launch {
namespace {

// Null for an operand that is not used.
using Views = std::array<const View*, kRoles.size()>;

Axis AxisFromEnd(const Views& views, int back) {
  Axis axis = {.extent = views[kOut]->ExtentFromEnd(back)};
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

// Axes that can be joined are neighbours in order of out's strides, and a fold
// leaves no gap there, so one pass from the innermost finds them all.
void TakeBatchAxes(const Views& views, bool fold, Product& product) {
  std::array<Axis, kMaxBatchRank> axes;
  const auto end = axes.begin() + views[kOut]->shape.rank() - 2;
  for (auto axis = axes.begin(); axis != end; ++axis) {
    *axis = AxisFromEnd(views, 3 + static_cast<int>(axis - axes.begin()));
    const auto place = std::ranges::upper_bound(
        axes.begin(), axis, std::abs(axis->strides[kOut]), {},
        [](const Axis& other) { return std::abs(other.strides[kOut]); });
    std::rotate(place, axis, axis + 1);
  }
  for (auto axis = axes.begin(); axis != end; ++axis) {
    if (axis->extent == 1 ||
        (fold && axis->strides[kRhs] == 0 && Join(product.m, *axis)) ||
        (fold && axis->strides[kLhs] == 0 && Join(product.n, *axis)) ||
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
  const auto swap_inputs = [](Axis& axis) {
    std::swap(axis.strides[kLhs], axis.strides[kRhs]);
  };
  std::swap(product.m, product.n);
  for (Axis* axis : {&product.m, &product.n, &product.k}) swap_inputs(*axis);
  std::ranges::for_each(product.batch, swap_inputs);
  product.transposed = !product.transposed;
}

int64_t Product::MatricesOf(Role role) const {
  int64_t count = 1;
  for (int axis = 0; axis < batch_rank; ++axis) {
    if (batch[axis].strides[role] != 0) count *= batch[axis].extent;
  }
  return count;
}

Product Normalize(const Problem& problem, bool keep_rows) {
  const bool multiplies = problem.reads_inputs();
  const Views views = {multiplies ? &problem.lhs : nullptr,
                       multiplies ? &problem.rhs : nullptr, &problem.out,
                       problem.reads_acc() ? &*problem.acc : nullptr,
                       problem.bias ? &*problem.bias : nullptr};
  Product product = {.m = AxisFromEnd(views, 2),
                     .n = AxisFromEnd(views, 1),
                     .k = {.extent = 0}};
  if (multiplies) {
    product.k.extent = problem.lhs.ExtentFromEnd(1);
    product.k.strides[kLhs] = std::exchange(product.n.strides[kLhs], 0);
    product.k.strides[kRhs] = std::exchange(product.m.strides[kRhs], 0);
  }
  for (const Role role : kRoles) {
    product.used[role] = views[role] != nullptr;
    if (product.used[role]) product.dtypes[role] = views[role]->dtype;
  }
  // Even unread, the inputs decide the type that the epilogue runs in.
  product.dtypes[kLhs] = product.dtypes[kRhs] = problem.lhs.dtype;
  TakeBatchAxes(views, !keep_rows, product);
  if (keep_rows ? std::abs(product.n.strides[kOut]) > 1
                : IsColumnMajor(product)) {
    Transpose(product);
  }
  return product;
}

Addresses AddressesOf(const Product& product, const Pointers& pointers) {
  Addresses addresses = {pointers.lhs, pointers.rhs, pointers.out, pointers.acc,
                         pointers.bias};
  if (product.transposed) std::swap(addresses[kLhs], addresses[kRhs]);
  for (const Role role : kRoles) {
    if (!product.used[role]) addresses[role] = nullptr;
  }
  return addresses;
}

}  // namespace weft::launch
