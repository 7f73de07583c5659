#include "weft/matmul/launch/feature_checks.h"

#include <cstdint>
#include <cstdlib>
#include <optional>

#include "absl/strings/str_cat.h"
#include "weft/matmul/global/blueprint.h"
#include "weft/matmul/launch/view_checks.h"
#include "weft/runtime/status.h"

namespace weft::launch {
namespace {

absl::Status CheckOffsets(const Groups& groups) {
  const View& offsets = groups.offsets;
  WEFT_RETURN_IF_ERROR(CheckView("groups.offsets", offsets, 1));
  const int rank = offsets.shape.rank();
  if (offsets.dtype != DType::kI32 || rank > 2 ||
      (rank == 1 ? offsets.shape[0] == 0 : offsets.shape[1] != 2)) {
    return Invalid(
        "groups.offsets is %s of shape %s, and not i32 of [groups + 1] or "
        "[groups, 2]",
        NameOf(offsets.dtype), Text(offsets.shape));
  }
  if (groups.along > Groups::Along::kDepth) {
    return Invalid("groups.along is %d, which is no Groups::Along",
                   static_cast<int>(groups.along));
  }
  return absl::OkStatus();
}

absl::Status CheckScale(const Problem& problem, bool is_lhs, const View& sums) {
  const std::optional<Scale>& scale =
      is_lhs ? problem.lhs_scale : problem.rhs_scale;
  if (!scale) return absl::OkStatus();
  const char* name = is_lhs ? "lhs_scale" : "rhs_scale";
  const View& values = scale->values;
  WEFT_RETURN_IF_ERROR(CheckView(name, values, 0));
  WEFT_RETURN_IF_ERROR(CheckScales(name, values, scale->block,
                                   is_lhs ? "lhs" : "rhs",
                                   is_lhs ? problem.lhs : problem.rhs, is_lhs));
  WEFT_RETURN_IF_ERROR(CheckBroadcast(name, values, sums, 2));
  if (BytesOf(problem.lhs.dtype) != 1) {
    return absl::UnimplementedError(absl::StrCat(
        name, " is set, and the inputs are ", NameOf(problem.lhs.dtype),
        ": only FP8 and i8 take scales"));
  }
  if (scale->block.rows != kScaleBlock && scale->block.cols != kScaleBlock) {
    return absl::OkStatus();
  }
  if (problem.groups && problem.groups->along == Groups::Along::kDepth) {
    return absl::UnimplementedError(
        absl::StrCat(name, " has blocks of ", Text(scale->block),
                     ", which groups along k would cut"));
  }
  const int back = is_lhs ? 2 : 1;
  if (values.ExtentFromEnd(back) * std::abs(values.StrideFromEnd(back)) >
      INT32_MAX) {
    return absl::UnimplementedError(absl::StrCat(
        name, " has shape ", Text(values.shape), " and strides ",
        Text(values.strides),
        ", and the block scales of one k are limited to a span of 2^31"));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status CheckGroups(const Problem& problem) {
  if (!problem.groups) return absl::OkStatus();
  const Groups& groups = *problem.groups;
  WEFT_RETURN_IF_ERROR(CheckOffsets(groups));
  const bool cuts_rows = groups.along == Groups::Along::kRows;
  const View& each = cuts_rows ? problem.rhs : problem.out;
  const View& shared = cuts_rows ? problem.out : problem.rhs;
  if (problem.lhs.shape.rank() != 2 || shared.shape.rank() != 2 ||
      each.shape.rank() != 3 || each.shape[0] != groups.count()) {
    return Invalid(
        "lhs has shape %s, rhs %s and out %s, but %d groups along %s",
        Text(problem.lhs.shape), Text(problem.rhs.shape),
        Text(problem.out.shape), groups.count(),
        cuts_rows ? "m need [m, k], [groups, k, n] and [m, n]"
                  : "k need [m, k], [k, n] and [groups, m, n]");
  }
  if (problem.lhs.shape[cuts_rows ? 0 : 1] > INT32_MAX ||
      groups.count() > INT32_MAX) {
    return absl::UnimplementedError(absl::StrCat(
        "lhs has shape ", Text(problem.lhs.shape), " in ", groups.count(),
        " groups, and both they and the axis that they cut are limited to 2^31 "
        "- 1"));
  }
  if (!cuts_rows && problem.rhs.packing != Packing()) {
    return absl::UnimplementedError(
        "rhs is packed weights, which groups along k would cut");
  }
  return absl::OkStatus();
}

absl::Status CheckGate(const Problem& problem) {
  if (problem.gate > Gate::kInterleaved) {
    return Invalid("gate is %d, which is no Gate",
                   static_cast<int>(problem.gate));
  }
  const bool is_stacked = problem.gate == Gate::kStacked;
  const Packing& packing = problem.rhs.packing;
  if (packing != Packing() && packing.is_stacked != is_stacked) {
    return Invalid(
        "gate is %s, but rhs was packed %s that gate; see PackOptions::gate",
        is_stacked ? "kStacked" : "not kStacked",
        is_stacked ? "without" : "for");
  }
  if (problem.gate == Gate::kNone) return absl::OkStatus();
  const int64_t columns = problem.rhs.ExtentFromEnd(1);
  if (columns % 2 != 0 || columns / 2 != problem.out.ExtentFromEnd(1)) {
    return Invalid(
        "rhs has shape %s and out %s, but a gate makes one column of every two",
        Text(problem.rhs.shape), Text(problem.out.shape));
  }
  if (is_stacked && columns > INT32_MAX) {
    return absl::UnimplementedError(
        absl::StrCat("rhs has shape ", Text(problem.rhs.shape),
                     ", and stacked columns are limited to 2^31 - 1"));
  }
  return absl::OkStatus();
}

absl::Status CheckScales(const Problem& problem, const View& sums) {
  WEFT_RETURN_IF_ERROR(CheckScale(problem, /*is_lhs=*/true, sums));
  return CheckScale(problem, /*is_lhs=*/false, sums);
}

}  // namespace weft::launch
