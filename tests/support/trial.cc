#include "weft/tests/support/trial.h"

#include <cstdint>
#include <optional>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "weft/matmul/matmul.h"
#include "weft/runtime/status.h"
#include "weft/tests/support/drawn_weights.h"

namespace weft::test {
namespace {

// No integer is 0, so that every lost product shows.
double Draw(std::mt19937_64& random, DType dtype, bool exact) {
  const uint64_t bits = random();
  if (exact) return static_cast<double>(bits / 2 % 3 + 1) * (bits % 2 ? 1 : -1);
  const double unit = static_cast<double>(bits >> 11) * 0x1p-52 - 1;
  return dtype == DType::kI8 || dtype == DType::kI32 ? 128 * unit : unit;
}

absl::Status RunInDirtyWorkspace(Device& device, const Plan& plan,
                                 const Problem& problem, Stream stream) {
  const int64_t bytes = plan.workspace_bytes();
  WEFT_ASSIGN_OR_RETURN(const Buffer buffer, device.Allocate(1 + bytes));
  WEFT_RETURN_IF_ERROR(device.Memset(buffer.data(), 0xFF, 1 + bytes, stream));
  WEFT_RETURN_IF_ERROR(
      plan.Run(problem.pointers(), stream,
               {static_cast<char*>(buffer.data()) + 1, bytes}));
  return device.Synchronize(stream);
}

}  // namespace

absl::StatusOr<Plan> RunPlanned(Device& device, const Problem& problem,
                                const Options& options) {
  const bool supplies =
      options.workspace.data == nullptr && options.workspace.bytes > 0;
  WEFT_ASSIGN_OR_RETURN(
      const Plan plan,
      (supplies ? MakePlanWithoutMemory : MakePlan)(device, problem, options));
  const absl::Status ran =
      supplies ? RunInDirtyWorkspace(device, plan, problem, options.stream)
               : plan.Run();
  if (ran.ok()) return plan;
  return absl::Status(
      absl::IsFailedPrecondition(ran) ? absl::StatusCode::kInternal
                                      : ran.code(),
      absl::StrCat(ran.message(), "\n  in ", plan.kernel_name()));
}

absl::StatusOr<Trial> Trial::Make(Device& device, const Case& test_case) {
  const Case& c = test_case;
  std::mt19937_64 random(c.seed);
  const auto filled = [&](Tensor tensor) {
    if (!tensor.values) {
      tensor.values = [&, dtype = tensor.dtype](Index /*index*/) {
        return Draw(random, dtype, c.exact);
      };
    }
    return tensor;
  };
  Trial trial;
  trial.case_ = c;
  Problem& problem = trial.problem_;
  Inputs& elements = trial.elements_;
  WEFT_ASSIGN_OR_RETURN(problem.lhs,
                        trial.AddInput(device, filled(c.lhs), elements.lhs));
  if (c.weights) {
    WEFT_RETURN_IF_ERROR(trial.AddPacked(device, *c.weights, random));
  } else {
    WEFT_ASSIGN_OR_RETURN(problem.rhs,
                          trial.AddInput(device, filled(c.rhs), elements.rhs));
  }
  WEFT_ASSIGN_OR_RETURN(
      trial.out_,
      GuardedTensor::Make(device, c.in_place ? filled(c.out) : c.out));
  problem.out = trial.out_.view();
  if (c.groups) elements.out = trial.out_.Initial();
  if (c.in_place) {
    trial.case_.acc.reset();
    problem.acc = problem.out;
    elements.acc = trial.out_.Initial();
  } else if (c.acc) {
    WEFT_ASSIGN_OR_RETURN(problem.acc,
                          trial.AddInput(device, filled(*c.acc), elements.acc));
  }
  if (c.bias) {
    WEFT_ASSIGN_OR_RETURN(
        problem.bias, trial.AddInput(device, filled(*c.bias), elements.bias));
  }
  WEFT_ASSIGN_OR_RETURN(problem.alpha, trial.AddScalar(device, c.alpha));
  WEFT_ASSIGN_OR_RETURN(problem.beta, trial.AddScalar(device, c.beta));
  // In the order that they were added: lhs, rhs and perhaps acc.
  const bool unread[] = {c.alpha == 0, c.alpha == 0,
                         c.beta == 0 && c.acc && !c.in_place};
  for (int i = 0; i < 3; ++i) {
    if (unread[i]) WEFT_RETURN_IF_ERROR(trial.inputs_[i].Forbid());
  }
  problem.activation = c.activation;
  WEFT_RETURN_IF_ERROR(trial.AddFeatures(device, random));
  return trial;
}

absl::Status Trial::AddPacked(Device& device, const Weights& weights,
                              std::mt19937_64& random) {
  WEFT_ASSIGN_OR_RETURN(const DrawnWeights drawn,
                        DrawWeights(case_, weights, random));
  WEFT_ASSIGN_OR_RETURN(const View bytes,
                        AddInput(device, drawn.bytes, elements_.rhs));
  elements_.rhs = drawn.elements;
  problem_.rhs = drawn.view;
  problem_.rhs.data = bytes.data;
  return absl::OkStatus();
}

absl::Status Trial::AddFeatures(Device& device, std::mt19937_64& random) {
  for (const bool is_lhs : {true, false}) {
    const std::optional<Scaling>& scaling =
        is_lhs ? case_.lhs_scale : case_.rhs_scale;
    if (!scaling) continue;
    Tensor scales = ScalesOf(is_lhs ? case_.lhs : case_.rhs, *scaling);
    if (!scales.values) {
      scales.values = [&](Index /*index*/) {
        return DrawScale(random, case_.exact);
      };
    }
    WEFT_ASSIGN_OR_RETURN(
        const View values,
        AddInput(device, scales,
                 is_lhs ? elements_.lhs_scale : elements_.rhs_scale));
    (is_lhs ? problem_.lhs_scale : problem_.rhs_scale) =
        Scale{values, scaling->block};
    if (case_.alpha == 0) WEFT_RETURN_IF_ERROR(inputs_.back().Forbid());
  }
  problem_.gate = case_.gate;
  if (const std::optional<Grouping>& groups = case_.groups) {
    const Tensor offsets = {.dtype = DType::kI32,
                            .shape = groups->are_ranges
                                         ? Extents(groups->count(), 2)
                                         : Extents(groups->count() + 1),
                            .values = [&](Index at) {
                              return groups->offsets[2 * at.row + at.col];
                            }};
    std::vector<double> unused;
    WEFT_ASSIGN_OR_RETURN(const View view, AddInput(device, offsets, unused));
    problem_.groups = Groups{view, groups->along};
  }
  return absl::OkStatus();
}

absl::StatusOr<View> Trial::AddInput(Device& device, const Tensor& tensor,
                                     std::vector<double>& elements) {
  WEFT_ASSIGN_OR_RETURN(GuardedTensor input,
                        GuardedTensor::Make(device, tensor));
  elements = input.Initial();
  return inputs_.emplace_back(std::move(input)).view();
}

absl::StatusOr<Scalar> Trial::AddScalar(Device& device, double value) {
  if (!case_.device_scalars) return Scalar(value);
  std::vector<double> unused;
  WEFT_ASSIGN_OR_RETURN(
      const View view,
      AddInput(device, {.dtype = *case_.device_scalars, .values = All(value)},
               unused));
  return view.dtype == DType::kF64
             ? Scalar(static_cast<const double*>(view.data))
             : Scalar(static_cast<const float*>(view.data));
}

absl::Status Trial::Verify(Precision precision) const {
  WEFT_ASSIGN_OR_RETURN(const std::vector<double> actual, out_.Read());
  for (const GuardedTensor& input : inputs_) {
    WEFT_RETURN_IF_ERROR(input.CheckUnchanged());
  }
  if (case_.result) {
    std::vector<Expected> stated(actual.size());
    for (int64_t i = 0; i < std::ssize(actual); ++i) {
      stated[i].value = case_.result(IndexOf(case_.out.shape, i));
    }
    WEFT_RETURN_IF_ERROR(Compare(case_.out, actual, stated));
  }
  return Compare(case_.out, actual, Reference(case_, elements_, precision));
}

absl::Status RunCase(Device& device, const Case& test_case,
                     const Options& options) {
  std::string kernel(options.kernel);
  absl::Status status = [&]() -> absl::Status {
    WEFT_ASSIGN_OR_RETURN(const Trial trial, Trial::Make(device, test_case));
    WEFT_ASSIGN_OR_RETURN(const Plan plan,
                          RunPlanned(device, trial.problem(), options));
    const Tactic tactic = plan.tactic();
    kernel = absl::StrCat(plan.kernel_name(),
                          tactic.swapped == true ? ", swapped" : "", ", ",
                          tactic.cluster_parts, " x ", tactic.workspace_parts,
                          " parts, ", plan.repacks(), " repacks");
    return trial.Verify(options.precision);
  }();
  if (status.ok()) return status;
  return {status.code(),
          absl::StrCat(status.message(), "\n  on ", device.info().name, " ",
                       kernel, "\n  for ", Describe(test_case))};
}

absl::StatusOr<std::vector<double>> Outputs(Device& device,
                                            const Case& test_case,
                                            const Options& options) {
  WEFT_ASSIGN_OR_RETURN(const Trial trial, Trial::Make(device, test_case));
  WEFT_RETURN_IF_ERROR(RunPlanned(device, trial.problem(), options).status());
  return trial.out().Read();
}

}  // namespace weft::test
