// A problem's shapes and strides in the one form that the planner sees, so that
// every way to describe the same work gets the same kernel.

#ifndef WEFT_MATMUL_LAUNCH_PRODUCT_H_
#define WEFT_MATMUL_LAUNCH_PRODUCT_H_

#include <array>
#include <cstdint>
#include <optional>

#include "weft/matmul/global/arguments.h"
#include "weft/matmul/problem.h"

namespace weft::launch {

enum Role : uint8_t { kLhs, kRhs, kOut, kAcc, kBias, kLhsScale, kRhsScale };
inline constexpr std::array kRoles = {kLhs,  kRhs,      kOut,     kAcc,
                                      kBias, kLhsScale, kRhsScale};

constexpr Role ScaleOf(Role input) {
  return input == kLhs ? kLhsScale : kRhsScale;
}

// The caller's lhs, the product's (transposed if out is column-major) and the
// kernel's (swapped by the tactic) may all differ. This gives the role of a
// product's input in a kernel that takes them swapped, or not.
constexpr Role Swapped(Role input, bool swapped) {
  return (input == kLhs) == swapped ? kRhs : kLhs;
}

inline constexpr int kMaxBatchRank = kMaxRank - 2;

// One loop of the product, and how far each operand moves along it in elements.
// A stride is 0 where the operand broadcasts or is absent, or the extent is 1.
struct Axis {
  int64_t extent = 1;
  std::array<int64_t, kRoles.size()> strides = {};
};

// The batch axes on which one operand moves, joined as far as its own strides
// allow, with the axes between them on which it broadcasts. Innermost first.
struct OperandBatch {
  std::array<int64_t, kMaxBatchRank> extents;
  std::array<int64_t, kMaxBatchRank> strides;
  int rank = 0;
};

// How an input's scales cover it. Their strides count blocks.
struct ScaleBlocks {
  bool is_by_step = false;  // As in ScaleView, and so is `shift`.
  bool is_shared = true;    // By 128 rows or by all.
  int shift = 0;
};

struct Product {
  // The inputs that the caller gave as lhs and as rhs.
  Role tokens() const { return transposed ? kRhs : kLhs; }
  Role weights() const { return transposed ? kLhs : kRhs; }
  // The axis that groups cut, and the one whose sums a gate pairs.
  Along GroupedAlong() const {
    return !groups                           ? Along::kNone
           : groups == Groups::Along::kDepth ? Along::kDepth
                                             : RowsOf(tokens());
  }
  Along GatedAlong() const {
    return gate == Gate::kNone ? Along::kNone : RowsOf(weights());
  }
  static Along RowsOf(Role input) {
    return input == kLhs ? Along::kRows : Along::kCols;
  }
  // Gating::half, and PointerView::half of an input and its scales.
  int Half() const {
    return gate == Gate::kStacked ? static_cast<int>(rows(weights()).extent / 2)
                                  : 0;
  }
  int HalfOf(Role input) const {
    return input == weights() && !is_packed() ? Half() : 0;
  }
  bool is_packed() const { return packing.format != WeightFormat::kNone; }
  bool ScalesSteps() const {
    return scale_blocks[kLhs].is_by_step || scale_blocks[kRhs].is_by_step;
  }
  OperandBatch BatchOf(Role role) const;
  int64_t batches() const;
  // Fewer than `batches` where the operand broadcasts.
  int64_t MatricesOf(Role role) const;
  // The caller's name for an input.
  const char* NameOf(Role input) const {
    return input == tokens() ? "lhs" : "rhs";
  }
  // The axes of an operand's matrices as kernels see them, with rhs as n x k.
  const Axis& rows(Role role) const { return role == kRhs ? n : m; }
  Axis& rows(Role role) { return role == kRhs ? n : m; }
  const Axis& cols(Role role) const { return role <= kRhs ? k : n; }

  Axis m;
  Axis n;
  Axis k;  // Of extent 0 where lhs and rhs are not read.
  // Innermost first. None has extent 1, and no two could be joined.
  std::array<Axis, kMaxBatchRank> batch;
  int batch_rank = 0;

  std::array<DType, kRoles.size()> dtypes = {};
  std::array<bool, kRoles.size()> used = {};     // Is it read or written?
  std::array<ScaleBlocks, 2> scale_blocks = {};  // By input.
  Packing packing;                               // Of the weights.
  Gate gate = Gate::kNone;  // The extents are those of the sums, before it.
  std::optional<Groups::Along> groups;  // They are the one batch axis.
  // This is the caller's product transposed: lhs and rhs have changed places.
  bool transposed = false;
};

// Out's shape before a gate halves it, with an axis in front for groups of
// rows. Every other operand broadcasts to this.
View SumsOf(const Problem& problem);

// `problem` has passed CheckProblem, and is not empty. Joins batch
// axes, folds them into m or n where strides allow, and transposes the product
// if out is column-major. With `keep_rows`, no such choice depends on m or the
// batch.
Product Normalize(const Problem& problem, bool keep_rows = false);

// Makes it the product of the transposed inputs, which have changed places.
void Transpose(Product& product);

// The type that its products are added up in.
inline DType SumTypeOf(const Product& product) {
  const DType input = product.dtypes[kLhs];
  if (input == DType::kI8 && !product.ScalesSteps()) return DType::kI32;
  return input == DType::kF64 ? DType::kF64 : DType::kF32;
}

// Where each operand of `product` starts.
using Addresses = std::array<const void*, kRoles.size()>;
Addresses AddressesOf(const Product& product, const Pointers& pointers);

}  // namespace weft::launch

#endif  // WEFT_MATMUL_LAUNCH_PRODUCT_H_
