#include "weft/c_api/arguments.h"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>

#include "weft/c_api/boundary.h"
#include "weft/c_api/views.h"
#include "weft/c_api/weights.h"

namespace weft::c_api {
namespace {

static_assert(WEFT_WHOLE_AXIS == Scale::kAll);

// In the order of weft_activation.
constexpr Activation kActivations[] = {Activation::kNone, Activation::kRelu,
                                       Activation::kGelu, Activation::kGeluTanh,
                                       Activation::kSilu};

// In the order of weft_gate.
constexpr Gate kGates[] = {Gate::kNone, Gate::kStacked, Gate::kInterleaved};

template <class Enum, size_t kCount>
absl::StatusOr<Enum> Choose(const char* name, int value,
                            const Enum (&choices)[kCount]) {
  if (value >= 0 && value < std::ssize(choices)) return choices[value];
  return Invalid("%s is %d, which is no weft_%s", name, value, name);
}

absl::StatusOr<Scalar> ScalarOf(const char* name, weft_scalar scalar,
                                DLDevice place) {
  if (scalar.on_device == nullptr) {
    return Scalar(scalar.on_host ? *scalar.on_host : 1);
  }
  if (scalar.on_host != nullptr) {
    return Invalid("%s has both on_host and on_device", name);
  }
  WEFT_ASSIGN_OR_RETURN(const View view, ViewOf(name, scalar.on_device, place));
  if (std::ranges::count(view.shape, 1) != view.shape.rank()) {
    return Invalid("%s must have exactly one element", name);
  }
  switch (view.dtype) {
    case DType::kF32:
      return Scalar(static_cast<const float*>(view.data));
    case DType::kF64:
      return Scalar(static_cast<const double*>(view.data));
    default:
      return Invalid("%s is %s, not f32 or f64", name, NameOf(view.dtype));
  }
}

absl::StatusOr<std::optional<Scale>> OptionalScaleOf(const char* name,
                                                     const weft_scale& scale,
                                                     DLDevice place) {
  if (!scale.values && scale.block_rows == 0 && scale.block_cols == 0) {
    return std::nullopt;
  }
  return ScaleOf(name, scale, place);
}

absl::StatusOr<View> RhsOf(const DLTensor* rhs, const weft_weights* weights,
                           DLDevice place) {
  if (weights == nullptr) return ViewOf("rhs", rhs, place);
  if (rhs != nullptr) return Invalid("both rhs and weights are set");
  WEFT_RETURN_IF_ERROR(CheckPlace("weights", weights->place, place));
  return weights->view;
}

absl::StatusOr<std::optional<Groups>> GroupsOf(const weft_extras& extras,
                                               DLDevice place) {
  if (!extras.group_offsets && !extras.groups_along_depth) return std::nullopt;
  WEFT_ASSIGN_OR_RETURN(const View offsets,
                        ViewOf("group_offsets", extras.group_offsets, place));
  return Groups{offsets, extras.groups_along_depth ? Groups::Along::kDepth
                                                   : Groups::Along::kRows};
}

absl::StatusOr<Problem> ProblemOf(const weft_problem& problem,
                                  const weft_extras& extras, DLDevice place) {
  Problem made;
  WEFT_ASSIGN_OR_RETURN(made.lhs, ViewOf("lhs", problem.lhs, place));
  WEFT_ASSIGN_OR_RETURN(made.rhs, RhsOf(problem.rhs, extras.weights, place));
  WEFT_ASSIGN_OR_RETURN(const View out, ViewOf("out", problem.out, place));
  made.out = {out};
  if (problem.acc != nullptr) {
    WEFT_ASSIGN_OR_RETURN(made.acc, ViewOf("acc", problem.acc, place));
  }
  if (problem.bias != nullptr) {
    WEFT_ASSIGN_OR_RETURN(made.bias, ViewOf("bias", problem.bias, place));
  }
  WEFT_ASSIGN_OR_RETURN(made.alpha, ScalarOf("alpha", problem.alpha, place));
  WEFT_ASSIGN_OR_RETURN(made.beta, ScalarOf("beta", problem.beta, place));
  WEFT_ASSIGN_OR_RETURN(made.activation,
                        Choose("activation", problem.activation, kActivations));
  WEFT_ASSIGN_OR_RETURN(made.lhs_scale,
                        OptionalScaleOf("lhs_scale", extras.lhs_scale, place));
  WEFT_ASSIGN_OR_RETURN(made.rhs_scale,
                        OptionalScaleOf("rhs_scale", extras.rhs_scale, place));
  WEFT_ASSIGN_OR_RETURN(made.gate, GateOf(extras.gate));
  WEFT_ASSIGN_OR_RETURN(made.groups, GroupsOf(extras, place));
  return made;
}

}  // namespace

absl::StatusOr<Gate> GateOf(int gate) { return Choose("gate", gate, kGates); }

absl::StatusOr<Scale> ScaleOf(const std::string& name, const weft_scale& scale,
                              DLDevice place) {
  WEFT_ASSIGN_OR_RETURN(const View values, ViewOf((name + ".values").c_str(),
                                                  scale.values, place));
  return Scale{values, {scale.block_rows, scale.block_cols}};
}

Options OptionsOf(const weft_options* given) {
  if (given == nullptr) return {};
  return {.stream = given->stream,
          .workspace = {given->workspace, given->workspace_bytes},
          .precision = given->allow_tf32 ? Precision::kTf32 : Precision::kFull,
          .max_multiprocessors = given->max_multiprocessors,
          .batch_invariant = given->batch_invariant != 0,
          .kernel = given->kernel ? given->kernel : "",
          .dependent_launch = given->dependent_launch != 0};
}

absl::StatusOr<Call> CallOf(const weft_problem* problem,
                            const weft_extras* extras,
                            const weft_options* options, DLDevice place) {
  WEFT_REQUIRE_POINTER(problem);
  if (extras != nullptr && extras->size != sizeof *extras) {
    return Invalid(
        "extras.size is %d, but this library's weft_extras has %d bytes",
        extras->size, sizeof *extras);
  }
  const weft_extras given = extras ? *extras : weft_extras{};
  Call call = {.options = OptionsOf(options)};
  WEFT_ASSIGN_OR_RETURN(call.problem, ProblemOf(*problem, given, place));
  if (given.fast_f32) {
    if (call.options.precision == Precision::kTf32) {
      return Invalid("both allow_tf32 and fast_f32 are set");
    }
    call.options.precision = Precision::kFastF32;
  }
  call.options.check_pointers = given.check_pointers != 0;
  return call;
}

}  // namespace weft::c_api
