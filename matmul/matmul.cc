#include "weft/matmul/matmul.h"

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "weft/matmul/launch/catalogue.h"
#include "weft/matmul/launch/checks.h"
#include "weft/matmul/launch/overlap.h"
#include "weft/runtime/status.h"

namespace weft {

Plan::Plan(Key /*key*/, Device& device, const Problem& problem,
           const Options& options, bool has_memory)
    : device_(&device),
      stream_(options.stream),
      workspace_(options.workspace),
      has_memory_(has_memory),
      footprint_(problem),
      request_(problem.out.empty() ? launch::Request()
                                   : launch::Request(problem, options)) {}

// A plan is several kilobytes, so it is built where it will stay.
absl::StatusOr<Plan> Plan::Make(Device& device, const Problem& problem,
                                const Options& options, bool has_memory) {
  absl::Status status = launch::CheckProblem(problem, options);
  absl::StatusOr<Plan> plan =
      status.ok() ? absl::StatusOr<Plan>(absl::in_place, Key(), device, problem,
                                         options, has_memory)
                  : absl::StatusOr<Plan>(status);
  if (plan.ok() && !problem.out.empty()) {
    status = plan->Prepare(problem, options);
    if (!status.ok()) plan = status;
  }
  return plan;
}

absl::Status Plan::Prepare(const Problem& problem, const Options& options) {
  const Pointers pointers = problem.pointers();
  WEFT_RETURN_IF_ERROR(has_memory_ ? footprint_.Check(pointers, workspace_)
                                   : footprint_.CheckAlignment(pointers));
  const auto& catalogue = device_->Derived<launch::Catalogue>();
  WEFT_ASSIGN_OR_RETURN(
      const launch::Decision decision,
      launch::Choose(catalogue, request_, options.kernel, options.tuning));
  origin_ = decision.origin;
  launch::Sequence& sequence = sequence_.emplace(
      catalogue, problem, request_, decision.choice, options.dependent_launch);
  return has_memory_ ? sequence.Bind(*device_, pointers, workspace_)
                     : absl::OkStatus();
}

absl::Status Plan::Run() const {
  if (!sequence_) return absl::OkStatus();
  if (!has_memory_) {
    return Invalid(
        "this plan was made without memory, and Run has no pointers");
  }
  return sequence_->Enqueue(*device_, stream_);
}

absl::Status Plan::Run(const Pointers& pointers) const {
  return Run(pointers, stream_, has_memory_ ? workspace_ : Workspace());
}

absl::Status Plan::Run(const Pointers& pointers, Stream stream,
                       Workspace workspace) const {
  if (!sequence_) return absl::OkStatus();
  WEFT_RETURN_IF_ERROR(footprint_.Check(pointers, workspace));
  launch::Sequence moved = *sequence_;
  WEFT_RETURN_IF_ERROR(moved.Bind(*device_, pointers, workspace));
  return moved.Enqueue(*device_, stream);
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
