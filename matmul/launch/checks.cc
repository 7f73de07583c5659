#include "weft/matmul/launch/checks.h"

#include <algorithm>
#include <iterator>
#include <optional>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "weft/matmul/global/arguments.h"
#include "weft/matmul/launch/overlap.h"
#include "weft/runtime/status.h"

namespace weft::launch {

absl::Status CheckView(const char* name, const View& view, int min_rank) {
  if (static_cast<size_t>(view.dtype) >= std::size(kDTypeNames)) {
    return Invalid("%s has dtype %d, which is no DType", name,
                   static_cast<int>(view.dtype));
  }
  const int rank = view.shape.rank();
  if (rank < min_rank || rank > kMaxRank) {
    return Invalid("%s has rank %d, not from %d to %d", name, rank, min_rank,
                   kMaxRank);
  }
  if (view.strides.rank() != rank) {
    return Invalid("%s has shape %s but %d strides", name, Text(view.shape),
                   view.strides.rank());
  }
  if (std::ranges::any_of(view.shape, [](int64_t size) { return size < 0; })) {
    return Invalid("%s has shape %s, with a negative extent", name,
                   Text(view.shape));
  }
  if (!SpanOf(view)) {
    return Invalid(
        "%s has shape %s and strides %s, which overflow the limit of 2^60 "
        "elements or bytes",
        name, Text(view.shape), Text(view.strides));
  }
  return absl::OkStatus();
}

namespace {

// Compares every axis but the last `skipped`.
absl::Status CheckBroadcast(const char* name, const View& view, const View& out,
                            int skipped) {
  for (int back = skipped + 1; back <= view.shape.rank(); ++back) {
    const int64_t extent = view.ExtentFromEnd(back);
    if (extent != 1 && extent != out.ExtentFromEnd(back)) {
      return Invalid(
          "%s has shape %s, whose axis %d does not broadcast to out's %s", name,
          Text(view.shape), view.shape.rank() - back, Text(out.shape));
    }
  }
  return absl::OkStatus();
}

absl::Status CheckMatrices(const View& lhs, const View& rhs, const View& out) {
  if (lhs.ExtentFromEnd(1) != rhs.ExtentFromEnd(2)) {
    return Invalid("lhs has shape %s and rhs %s: %d columns against %d rows",
                   Text(lhs.shape), Text(rhs.shape), lhs.ExtentFromEnd(1),
                   rhs.ExtentFromEnd(2));
  }
  if (out.ExtentFromEnd(2) != lhs.ExtentFromEnd(2) ||
      out.ExtentFromEnd(1) != rhs.ExtentFromEnd(1)) {
    return Invalid("out has shape %s, but lhs %s times rhs %s is %d x %d",
                   Text(out.shape), Text(lhs.shape), Text(rhs.shape),
                   lhs.ExtentFromEnd(2), rhs.ExtentFromEnd(1));
  }
  if (lhs.dtype != rhs.dtype) {
    return Invalid("lhs is %s and rhs is %s: they must be of one type",
                   NameOf(lhs.dtype), NameOf(rhs.dtype));
  }
  WEFT_RETURN_IF_ERROR(CheckBroadcast("lhs", lhs, out, 2));
  return CheckBroadcast("rhs", rhs, out, 2);
}

absl::Status CheckAddend(const char* name, const std::optional<View>& addend,
                         const View& out) {
  if (!addend) return absl::OkStatus();
  WEFT_RETURN_IF_ERROR(CheckView(name, *addend, 0));
  return CheckBroadcast(name, *addend, out, 0);
}

// What is valid, but beyond every kernel.
absl::Status CheckLimits(const Problem& problem) {
  for (const auto& [name, view] :
       {std::pair<const char*, const View*>{"out", &problem.out},
        {"acc", problem.acc ? &*problem.acc : nullptr},
        {"bias", problem.bias ? &*problem.bias : nullptr}}) {
    if (view == nullptr || view->dtype <= DType::kI32) continue;
    return absl::UnimplementedError(
        absl::StrCat(name, " is ", NameOf(view->dtype),
                     ", and not one of f16, bf16, f32, f64, i8 and i32"));
  }
  if (problem.lhs_scale || problem.rhs_scale || problem.groups ||
      problem.gate != Gate::kNone || problem.rhs.packing != Packing()) {
    return absl::UnimplementedError(
        "no kernel takes scales, groups, a gate or packed weights");
  }
  if (problem.reads_inputs() && problem.lhs.ExtentFromEnd(1) > kMaxDepth) {
    return absl::UnimplementedError(absl::StrCat("lhs has shape ",
                                                 Text(problem.lhs.shape),
                                                 ", and k is limited to 2^32"));
  }
  return absl::OkStatus();
}

absl::Status CheckChoices(Activation activation, const Options& options) {
  if (activation > Activation::kSilu) {
    return Invalid("activation is %d, which is no Activation",
                   static_cast<int>(activation));
  }
  if (options.precision > Precision::kTf32) {
    return Invalid("precision is %d, which is no Precision",
                   static_cast<int>(options.precision));
  }
  if (options.max_multiprocessors < 0) {
    return Invalid("max_multiprocessors is %d; 0 means no limit",
                   options.max_multiprocessors);
  }
  return CheckTactic(options.tactic);
}

}  // namespace

absl::Status CheckTactic(const Tactic& tactic) {
  const int cluster = tactic.cluster_parts;
  if (cluster < 0 || cluster > Tactic::kMaxClusterParts ||
      (cluster & (cluster - 1)) != 0) {
    return Invalid("cluster_parts is %d, and not 0, 1, 2, 4 or 8", cluster);
  }
  if (tactic.workspace_parts < 0 ||
      tactic.workspace_parts > Tactic::kMaxWorkspaceParts) {
    return Invalid("workspace_parts is %d, and not from 0 to %d",
                   tactic.workspace_parts, Tactic::kMaxWorkspaceParts);
  }
  return absl::OkStatus();
}

absl::Status CheckProblem(const Problem& problem, const Options& options) {
  const View& out = problem.out;
  WEFT_RETURN_IF_ERROR(CheckView("lhs", problem.lhs, 2));
  WEFT_RETURN_IF_ERROR(CheckView("rhs", problem.rhs, 2));
  WEFT_RETURN_IF_ERROR(CheckView("out", out, 2));
  WEFT_RETURN_IF_ERROR(CheckMatrices(problem.lhs, problem.rhs, out));
  WEFT_RETURN_IF_ERROR(CheckAddend("acc", problem.acc, out));
  WEFT_RETURN_IF_ERROR(CheckAddend("bias", problem.bias, out));
  if (!out.empty() && MayOverlapItself(out)) {
    return Invalid("out has shape %s and strides %s, so it may overlap itself",
                   Text(out.shape), Text(out.strides));
  }
  WEFT_RETURN_IF_ERROR(CheckLimits(problem));
  return CheckChoices(problem.activation, options);
}

std::string Text(const Extents& extents) {
  return absl::StrCat("[", absl::StrJoin(extents, ", "), "]");
}

}  // namespace weft::launch
