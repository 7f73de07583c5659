#include "weft/matmul/matmul.h"

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "weft/matmul/launch/binding.h"
#include "weft/matmul/launch/catalogue.h"
#include "weft/matmul/launch/checks.h"
#include "weft/runtime/status.h"

namespace weft {

Plan::Plan(Device& device, const Problem& problem, const Options& options,
           bool has_memory)
    : device_(&device),
      stream_(options.stream),
      workspace_(options.workspace),
      has_memory_(has_memory),
      dependent_(options.dependent_launch &&
                 device.info().architecture.has_bulk_copy),
      footprint_(problem),
      request_(problem.out.empty() ? launch::Request()
                                   : launch::Request(problem, options)) {}

absl::StatusOr<Plan> Plan::Make(Device& device, const Problem& problem,
                                const Options& options, bool has_memory) {
  WEFT_RETURN_IF_ERROR(launch::CheckProblem(problem, options));
  Plan plan(device, problem, options, has_memory);
  if (problem.out.empty()) return plan;
  const Pointers pointers = problem.pointers();
  WEFT_RETURN_IF_ERROR(has_memory
                           ? plan.footprint_.Check(pointers, options.workspace)
                           : plan.footprint_.CheckAlignment(pointers));
  WEFT_ASSIGN_OR_RETURN(plan.choice_,
                        launch::Choose(device, plan.request_, options.kernel));
  launch::BindLayout(problem, plan.request_.product, plan.choice_,
                     plan.arguments_);
  if (has_memory) {
    WEFT_RETURN_IF_ERROR(launch::BindPointers(device, plan.request_,
                                              *plan.choice_.candidate, pointers,
                                              plan.arguments_));
  }
  return plan;
}

absl::Status Plan::Run() const {
  if (choice_.candidate == nullptr) return absl::OkStatus();
  if (!has_memory_) {
    return Invalid(
        "this plan was made without memory, and Run has no pointers");
  }
  return Launch(arguments_, stream_);
}

absl::Status Plan::Run(const Pointers& pointers) const {
  return Run(pointers, stream_, has_memory_ ? workspace_ : Workspace());
}

absl::Status Plan::Run(const Pointers& pointers, Stream stream,
                       Workspace workspace) const {
  if (choice_.candidate == nullptr) return absl::OkStatus();
  WEFT_RETURN_IF_ERROR(footprint_.Check(pointers, workspace));
  MappedArguments arguments = arguments_;
  WEFT_RETURN_IF_ERROR(launch::BindPointers(
      *device_, request_, *choice_.candidate, pointers, arguments));
  return Launch(arguments, stream);
}

absl::Status Plan::Launch(const MappedArguments& arguments,
                          Stream stream) const {
  const LoadedKernel& kernel = choice_.candidate->kernel;
  const LaunchOptions options = {choice_.estimate.blocks, stream, dependent_};
  return choice_.candidate->takes_maps
             ? device_->Launch(kernel, arguments, options)
             : device_->Launch<Arguments>(kernel, arguments, options);
}

const char* Plan::kernel_name() const {
  return choice_.candidate ? choice_.candidate->kernel.name() : "none";
}

const char* Plan::instruction() const {
  return choice_.candidate ? choice_.candidate->spec->Instruction() : "none";
}

double Plan::modelled_busy() const { return choice_.estimate.busy; }

std::string Plan::Explain() const {
  return choice_.candidate ? launch::Explain(*device_, request_, choice_)
                           : "out is empty, so nothing is launched\n";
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

absl::Status Matmul(Device& device, const Problem& problem,
                    const Options& options) {
  const absl::StatusOr<Plan> plan = MakePlan(device, problem, options);
  return plan.ok() ? plan->Run() : plan.status();
}

std::vector<std::string> KernelNames(const Device& device) {
  return device.Derived<launch::Catalogue>().Names();
}

}  // namespace weft
