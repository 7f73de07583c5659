#include "weft/matmul/launch/catalogue.h"

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "weft/matmul/global/arguments.h"
#include "weft/matmul/kernels/entry.h"
#include "weft/platform/registry.h"
#include "weft/runtime/rules.h"
#include "weft/runtime/status.h"

namespace weft::launch {
namespace {

InputNeeds NeedsOf(const Spec& spec, Side side) {
  const Operand& operand = spec.OperandOf(side);
  if (operand.copy != Copy::kTensorMap) {
    return {.major = operand.major,
            .alignment = spec.AlignmentOf(side),
            .stride_limit_bytes = spec.ReadsByRange(side)
                                      ? spec.RangeStrideLimitBytes(side)
                                      : kMaxDenseStrideBytes};
  }
  return {.major = operand.major,
          .alignment = kTensorMapAlignment,
          .mapped = true,
          .box = spec.BoxOf(side),
          .swizzle_bytes = operand.stage.swizzle_bytes};
}

}  // namespace

Candidate::Candidate(const Spec& its_spec, const LoadedKernel& its_kernel)
    : spec(&its_spec),
      kernel(its_kernel),
      takes_maps(kernel.kernel->params_bytes == sizeof(MappedArguments)),
      inputs{NeedsOf(its_spec, Side::kLhs), NeedsOf(its_spec, Side::kRhs)},
      model(its_spec, its_kernel) {}

Catalogue::Catalogue(const Device& device) : device_(&device) {
  for (const LoadedKernel& kernel : device.kernels()) {
    Registered<CatalogueEntry>::ForEach([&](const CatalogueEntry& entry) {
      if (entry.kernel != kernel.kernel) return;
      by_input_[static_cast<int>(entry.spec.input.dtype)].emplace_back(
          entry.spec, kernel);
    });
  }
}

std::vector<std::string> Catalogue::Names() const {
  std::vector<std::string> names;
  for (const std::vector<Candidate>& candidates : by_input_) {
    for (const Candidate& candidate : candidates) {
      names.emplace_back(candidate.kernel.name());
    }
  }
  std::ranges::sort(names);
  return names;
}

absl::StatusOr<const Candidate*> Catalogue::Find(std::string_view name) const {
  WEFT_ASSIGN_OR_RETURN(const LoadedKernel kernel, device_->FindKernel(name));
  for (const std::vector<Candidate>& candidates : by_input_) {
    for (const Candidate& candidate : candidates) {
      if (candidate.kernel.kernel == kernel.kernel) return &candidate;
    }
  }
  return Invalid("kernel is \"%s\", which is not a matmul kernel",
                 kernel.name());
}

}  // namespace weft::launch
