#include "weft/matmul/launch/catalogue.h"

#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <vector>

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
  if (side == Side::kLhs && spec.Decodes()) return {.form = Form::kSlabs};
  const bool mapped = operand.copy == Copy::kTensorMap;
  Form form = spec.TakesTerms() ? Form::kTerms : Form::kPlain;
  if (spec.Decodes() && operand.copy == Copy::kLoop) form = Form::kUnordered;
  return {.form = form,
          .major = operand.major,
          .mapped = mapped,
          .pairs = spec.CanPairRows(side),
          .alignment = mapped ? kTensorMapAlignment : spec.AlignmentOf(side),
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
  for (Shelf& shelf : shelves_) {
    std::ranges::stable_sort(shelf.candidates, {}, [](const Candidate& each) {
      return each.model.cycles_per_multiply_add();
    });
  }
  const auto find = [&](const std::string& name) {
    return device.FindKernel(name).value_or(LoadedKernel());
  };
  passes_ = {find("repack"), find("reorder"), find("split_f32")};
  for (const DType sum : {DType::kF32, DType::kF64, DType::kI32}) {
    passes_.reduce[static_cast<int>(sum)] =
        find(std::string("reduce_") + NameOf(sum));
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
  Shelf& shelf = shelves_[ShelfOf(spec.CallerType(), spec.blueprint.weights)];
  const InputNeeds lhs = NeedsOf(spec, Side::kLhs);
  const InputNeeds rhs = NeedsOf(spec, Side::kRhs);
  shelf.candidates.push_back(
      {.spec = &spec,
       .needs_index = {IndexIn(shelf.needs, lhs), IndexIn(shelf.needs, rhs)},
       .takes_maps = spec.Uses(Copy::kTensorMap) ||
                     spec.blueprint.writer == Writer::kTensorMap,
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
