#include "weft/matmul/launch/checks.h"

#include <optional>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "weft/matmul/global/arguments.h"
#include "weft/matmul/launch/feature_checks.h"
#include "weft/matmul/launch/packed_view.h"
#include "weft/matmul/launch/product.h"
#include "weft/matmul/launch/view_checks.h"
#include "weft/runtime/rules.h"
#include "weft/runtime/status.h"

namespace weft::launch {

namespace {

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
  if (options.precision > Precision::kFastF32) {
    return Invalid("precision is %d, which is no Precision",
                   static_cast<int>(options.precision));
  }
  WEFT_RETURN_IF_ERROR(CheckMultiprocessors(options.max_multiprocessors));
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
  WEFT_RETURN_IF_ERROR(CheckView("lhs", problem.lhs, 2));
  WEFT_RETURN_IF_ERROR(CheckWeights("rhs", problem.rhs));
  WEFT_RETURN_IF_ERROR(CheckView("out", problem.out, 2));
  WEFT_RETURN_IF_ERROR(CheckGroups(problem));
  WEFT_RETURN_IF_ERROR(CheckGate(problem));
  const View sums = SumsOf(problem);
  WEFT_RETURN_IF_ERROR(CheckMatrices(problem.lhs, problem.rhs, sums));
  WEFT_RETURN_IF_ERROR(CheckAddend("acc", problem.acc, sums));
  WEFT_RETURN_IF_ERROR(CheckAddend("bias", problem.bias, sums));
  WEFT_RETURN_IF_ERROR(CheckScales(problem, sums));
  WEFT_RETURN_IF_ERROR(CheckWritable("out", problem.out));
  WEFT_RETURN_IF_ERROR(CheckLimits(problem));
  return CheckChoices(problem.activation, options);
}

}  // namespace weft::launch
