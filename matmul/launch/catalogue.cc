#include "weft/matmul/launch/catalogue.h"

#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "weft/matmul/global/arguments.h"
#include "weft/matmul/kernels/entry.h"
#include "weft/matmul/launch/product.h"
#include "weft/platform/registry.h"
#include "weft/runtime/rules.h"
#include "weft/runtime/status.h"

namespace weft::launch {
namespace {

const Registered<OpenHook> kMakeOnOpening({[](Device& device) {
  return device.Derived<Catalogue>().status();
}});

template <class Visitor>
void ForEachMatmulKernel(const Device& device, Visitor visit) {
  for (const LoadedKernel& kernel : device.kernels()) {
    Registered<CatalogueEntry>::ForEach([&](const CatalogueEntry& entry) {
      if (entry.kernel == kernel.kernel) visit(entry.spec, kernel);
    });
  }
}

InputNeeds NeedsOf(const Spec& spec, Side side) {
  const Operand& operand = spec.OperandOf(side);
  if (operand.copy == Copy::kTensorMap) {
    return {operand.major, /*mapped=*/true, kTensorMapAlignment};
  }
  return {.major = operand.major,
          .alignment = spec.AlignmentOf(side),
          .stride_limit_bytes = spec.ReadsByRange(side)
                                    ? spec.RangeStrideLimitBytes(side)
                                    : kMaxDenseStrideBytes};
}

int IndexIn(std::vector<InputNeeds>& known, const InputNeeds& needs) {
  const auto index = std::ranges::find(known, needs) - known.begin();
  if (index == std::ssize(known)) known.push_back(needs);
  return static_cast<int>(index);
}

}  // namespace

Catalogue::Catalogue(Device& device) : device_(&device), chip_(device.info()) {
  ForEachMatmulKernel(device,
                      [&](const Spec& spec, const LoadedKernel& kernel) {
                        Add(device, spec, kernel);
                      });
  for (int type = 0; type < std::ssize(shelves_); ++type) {
    Shelf& shelf = shelves_[type];
    std::ranges::stable_sort(shelf.candidates, {}, [](const Candidate& each) {
      return each.model.cycles_per_multiply_add();
    });
    const char* sum = NameOf(SumTypeOf(static_cast<DType>(type)));
    shelf.repack = device.FindKernel("repack").value_or(LoadedKernel());
    shelf.reduce = device.FindKernel(std::string("reduce_") + sum)
                       .value_or(LoadedKernel());
  }
}

void Catalogue::Add(Device& device, const Spec& spec,
                    const LoadedKernel& kernel) {
  std::array<LoadedKernel, kClusterShifts> kernels = {kernel};
  std::array<int, kClusterShifts> resident_blocks = {kernel.resident_blocks};
  const int shifts = spec.blueprint.splits_in_cluster ? kClusterShifts : 1;
  for (int shift = 1; shift < shifts; ++shift) {
    Kernel& clustered = clustered_.emplace_back(*kernel.kernel);
    clustered.info.cluster_blocks <<= shift;
    const absl::StatusOr<LoadedKernel> loaded = device.Load(clustered);
    if (loaded.ok()) {
      kernels[shift] = *loaded;
      resident_blocks[shift] = loaded->resident_blocks;
    } else if (!absl::IsResourceExhausted(loaded.status())) {
      status_.Update(loaded.status());
    }
  }
  Shelf& shelf = shelves_[static_cast<int>(spec.input.dtype)];
  const InputNeeds lhs = NeedsOf(spec, Side::kLhs);
  const InputNeeds rhs = NeedsOf(spec, Side::kRhs);
  shelf.candidates.push_back(
      {.spec = &spec,
       .needs_index = {IndexIn(shelf.needs, lhs), IndexIn(shelf.needs, rhs)},
       .takes_maps = kernel.kernel->params_bytes == sizeof(MappedArguments),
       .model = KernelModel(chip_, spec, resident_blocks),
       .inputs = {lhs, rhs},
       .kernels = kernels});
}

absl::StatusOr<const Candidate*> Catalogue::Find(std::string_view name) const {
  WEFT_ASSIGN_OR_RETURN(const LoadedKernel kernel, device_->FindKernel(name));
  for (const Shelf& shelf : shelves_) {
    for (const Candidate& candidate : shelf.candidates) {
      if (candidate.kernels[0].kernel == kernel.kernel) return &candidate;
    }
  }
  return Invalid("kernel is \"%s\", which is not a matmul kernel",
                 kernel.name());
}

std::vector<std::string> MatmulKernelNames(const Device& device) {
  std::vector<std::string> names;
  ForEachMatmulKernel(device, [&](const Spec&, const LoadedKernel& kernel) {
    names.emplace_back(kernel.name());
  });
  return names;
}

}  // namespace weft::launch
