#include "weft/matmul/matmul.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "weft/matmul/launch/catalogue.h"
#include "weft/matmul/launch/checks.h"
#include "weft/matmul/launch/explain.h"
#include "weft/matmul/launch/overlap.h"
#include "weft/runtime/status.h"

namespace weft {
namespace {

absl::Status Bind(Device& device, launch::Sequence& sequence,
                  std::optional<launch::Sequence>& fallback,
                  const Pointers& pointers, Workspace workspace) {
  WEFT_RETURN_IF_ERROR(sequence.Bind(device, pointers, workspace));
  if (!fallback) return absl::OkStatus();
  WEFT_RETURN_IF_ERROR(fallback->Bind(device, pointers, {}));
  sequence.FallBackOn(*fallback);
  return absl::OkStatus();
}

absl::Status Enqueue(Device& device, const launch::Sequence& sequence,
                     const std::optional<launch::Sequence>& fallback,
                     Stream stream) {
  WEFT_RETURN_IF_ERROR(sequence.Enqueue(device, stream));
  return fallback ? fallback->Enqueue(device, stream) : absl::OkStatus();
}

}  // namespace

Plan::Plan(Key /*key*/, Device& device, const Problem& problem,
           const Options& options, bool has_memory)
    : device_(&device),
      stream_(options.stream),
      workspace_(options.workspace),
      has_memory_(has_memory),
      checks_pointers_(options.check_pointers),
      footprint_(problem),
      request_(problem.is_empty() ? launch::Request()
                                  : launch::Request(problem, options)) {}

// A plan is several kilobytes, so it is built where it will stay.
absl::StatusOr<Plan> Plan::Make(Device& device, const Problem& problem,
                                const Options& options, bool has_memory) {
  absl::Status status = launch::CheckProblem(problem, options);
  absl::StatusOr<Plan> plan =
      status.ok() ? absl::StatusOr<Plan>(absl::in_place, Key(), device, problem,
                                         options, has_memory)
                  : absl::StatusOr<Plan>(status);
  if (plan.ok() && !problem.is_empty()) {
    status = plan->Prepare(problem, options);
    if (!status.ok()) plan = status;
  }
  return plan;
}

absl::Status Plan::Prepare(const Problem& problem, const Options& options) {
  const Pointers pointers = problem.pointers();
  WEFT_RETURN_IF_ERROR(has_memory_ ? CheckMemory(pointers, workspace_)
                                   : footprint_.CheckAlignment(pointers));
  const auto& catalogue = device_->Derived<launch::Catalogue>();
  WEFT_ASSIGN_OR_RETURN(
      const launch::Decision decision,
      launch::Choose(catalogue, request_, options.kernel, options.tuning));
  origin_ = decision.origin;
  launch::Sequence& sequence = sequence_.emplace(
      catalogue, problem, request_, decision.choice, options.dependent_launch);
  if (decision.choice.candidate->spec->TakesTerms()) {
    const launch::Request plain(
        problem, {.max_multiprocessors = options.max_multiprocessors});
    WEFT_ASSIGN_OR_RETURN(const launch::Decision other,
                          launch::Choose(catalogue, plain, "", nullptr));
    fallback_.emplace(catalogue, problem, plain, other.choice,
                      /*dependent=*/false);
  }
  return has_memory_ ? Bind(*device_, sequence, fallback_, pointers, workspace_)
                     : absl::OkStatus();
}

absl::Status Plan::CheckMemory(const Pointers& pointers,
                               Workspace workspace) const {
  WEFT_RETURN_IF_ERROR(footprint_.Check(pointers, workspace));
  return checks_pointers_
             ? footprint_.CheckReachable(*device_, pointers, workspace)
             : absl::OkStatus();
}

absl::Status Plan::Run() const {
  if (!sequence_) return absl::OkStatus();
  if (!has_memory_) {
    return Invalid(
        "this plan was made without memory, and Run has no pointers");
  }
  return Enqueue(*device_, *sequence_, fallback_, stream_);
}

absl::Status Plan::Run(const Pointers& pointers) const {
  return Run(pointers, stream_, has_memory_ ? workspace_ : Workspace());
}

absl::Status Plan::Run(const Pointers& pointers, Stream stream,
                       Workspace workspace) const {
  if (!sequence_) return absl::OkStatus();
  WEFT_RETURN_IF_ERROR(CheckMemory(pointers, workspace));
  launch::Sequence moved = *sequence_;
  std::optional<launch::Sequence>
      fallback;  // Copying an empty one is not free.
  if (fallback_) fallback.emplace(*fallback_);
  WEFT_RETURN_IF_ERROR(Bind(*device_, moved, fallback, pointers, workspace));
  return Enqueue(*device_, moved, fallback, stream);
}

const char* Plan::kernel_name() const {
  return sequence_ ? choice().candidate->name() : "none";
}

const char* Plan::instruction() const {
  return sequence_ ? choice().candidate->spec->Instruction() : "none";
}

double Plan::modelled_busy() const {
  return sequence_ ? sequence_->schedule().busy : 0;
}

double Plan::modelled_us() const {
  return choice().cycles /
         device_->Derived<launch::Catalogue>().chip().cycles_per_us;
}

std::string Plan::Explain() const {
  if (!sequence_) return "out is empty, so nothing is launched\n";
  return launch::Explain(device_->Derived<launch::Catalogue>(), request_,
                         {choice(), origin_}, sequence_->schedule());
}

absl::StatusOr<Plan> MakePlan(Device& device, const Problem& problem,
                              const Options& options) {
  return Plan::Make(device, problem, options, /*has_memory=*/true);
}

absl::StatusOr<Plan> MakePlanWithoutMemory(Device& device,
                                           const Problem& problem,
                                           const Options& options) {
  return Plan::Make(device, problem, options, /*has_memory=*/false);
}

absl::StatusOr<int64_t> WorkspaceBytesWanted(Device& device,
                                             const Problem& problem,
                                             const Options& options) {
  Options unlimited = options;
  unlimited.workspace = {nullptr, launch::kSizeLimit - 1};
  const absl::StatusOr<Plan> plan =
      MakePlanWithoutMemory(device, problem, unlimited);
  if (!plan.ok()) return plan.status();
  return plan->workspace_bytes();
}

absl::Status Matmul(Device& device, const Problem& problem,
                    const Options& options) {
  const absl::StatusOr<Plan> plan = MakePlan(device, problem, options);
  return plan.ok() ? plan->Run() : plan.status();
}

std::vector<std::string> KernelNames(const Device& device) {
  return launch::MatmulKernelNames(device);
}

}  // namespace weft
