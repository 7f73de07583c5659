#include "weft/matmul/launch/sequence.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <utility>

#include "weft/matmul/launch/binding.h"
#include "weft/matmul/launch/workspace.h"
#include "weft/runtime/rules.h"
#include "weft/runtime/status.h"

namespace weft::launch {

// Hands out a workspace's regions in order.
class Regions {
 public:
  explicit Regions(Workspace workspace)
      : next_(static_cast<char*>(workspace.data)) {}

  void* Take(int64_t bytes) {
    char* const start =
        next_ + -reinterpret_cast<uintptr_t>(next_) % kWorkspaceAlignment;
    next_ = start + bytes;
    return start;
  }

 private:
  char* next_;
};

Sequence::Sequence(const Catalogue& catalogue, const Problem& problem,
                   const Request& request, const Choice& choice, bool dependent)
    : product_(request.product),
      passes_(&catalogue.passes()),
      choice_(choice),
      alpha_on_device_(product_.used[kLhs] && problem.alpha.on_device),
      beta_on_device_(product_.used[kAcc] && problem.beta.on_device) {
  const Candidate& candidate = *choice.candidate;
  const DeviceInfo& device = catalogue.device().info();
  const Parts parts = choice.parts;
  const Work work = request.WorkOn(catalogue.chip(), choice.swapped);
  schedule_ = candidate.model.ScheduleOf(
      work, candidate.model.CoverOf(work, choice.repacks), parts,
      MaxBlocks(device, candidate.kernels[parts.cluster_shift].kernel->info));
  max_blocks_ =
      MultiprocessorLimit(device.multiprocessors, request.max_multiprocessors);
  // A kernel that starts early would wait on multiprocessors beyond the limit.
  rest_are_dependent_ =
      device.architecture.has_dependent_launch && max_blocks_ == 0;
  first_is_dependent_ = device.architecture.has_dependent_launch && dependent;

  if (choice.swapped) Transpose(product_);
  TakeInputs();
  TakeOutputs(problem);
  const Shape block = candidate.spec->blueprint.block;
  const auto is_read_once = [&](Role input, int64_t others, int block_others) {
    return others <= block_others &&
           product_.MatricesOf(input) == product_.batches();
  };
  arguments_.lhs.is_read_once = is_read_once(kLhs, work.rows[kRhs], block.n);
  arguments_.rhs.is_read_once = is_read_once(kRhs, work.rows[kLhs], block.m);
  if (first_is_dependent_ && !product_.groups) {
    arguments_.early_steps = candidate.spec->blueprint.stages;
  }
  arguments_.order = schedule_.order;
  if (problem.groups && product_.groups) {
    arguments_.groups =
        BindGroups(*problem.groups, product_, candidate.spec->blueprint);
    arguments_.order = BlockOrder::ByRow({.rows = INT32_MAX});
  }
  if (parts.count() > 1) {
    arguments_.depth = {static_cast<int>(schedule_.part_steps),
                        parts.cluster_shift, Divisor(product_.batches())};
  }
}

// From here on `product_` describes the inputs as the kernel finds them.
void Sequence::TakeInputs() {
  const Candidate& candidate = *choice_.candidate;
  const Spec& spec = *candidate.spec;
  std::array<std::optional<Repacked>, 2> copies;
  for (const Role input : {kLhs, kRhs}) {
    if (!choice_.repacks[input]) continue;
    const Repacked& copy =
        copies[input].emplace(product_, input, candidate.inputs[input].major,
                              spec.TakesTerms() ? Form::kTerms : Form::kPlain);
    repacks_[input] = RepackOf(product_, input, copy);
    repack_bytes_[input] = static_cast<int64_t>(copy.bytes);
  }
  for (const Role input : {kLhs, kRhs}) {
    if (const auto& copy = copies[input]) UseRepacked(product_, input, *copy);
  }
  arguments_.packing = product_.packing;
  if (product_.packing.is_reordered && !copies[kRhs]) {
    arguments_.unordered_depth =
        std::exchange(product_.k.extent, product_.packing.depth);
  }
  BindInputView(product_, kLhs, spec, arguments_.lhs);
  BindInputView(product_, kRhs, spec, arguments_.rhs);
}

void Sequence::TakeOutputs(const Problem& problem) {
  if (const int parts = choice_.parts.in_workspace; parts > 1) {
    BindSums(product_, parts, arguments_.epilogue.out, reduce_.emplace());
  }
  BindEpilogue(problem, product_, choice_.candidate->spec->OutMajor(),
               last_epilogue());
  arguments_.callers_alpha = last_epilogue().alpha;
  for (const Role input : {kLhs, kRhs}) {
    if (product_.used[ScaleOf(input)]) {
      BindScale(product_, input, ScaleViewOf(input));
    }
  }
}

absl::Status Sequence::CheckFit(const Addresses& at,
                                Workspace workspace) const {
  for (const Role input : {kLhs, kRhs}) {
    const int alignment = choice_.candidate->inputs[input].alignment;
    if (repacks_[input] || AlignmentOf(at[input]) >= alignment) continue;
    return Invalid(
        "%s is at %p, and this plan's kernel needs it aligned to %d bytes; a "
        "plan made with this pointer will take it",
        product_.NameOf(input), at[input], alignment);
  }
  if (workspace.bytes < choice_.workspace_bytes) {
    return Invalid(
        "workspace has %d bytes, and this plan uses %d; a plan made with this "
        "workspace will do with it",
        workspace.bytes, choice_.workspace_bytes);
  }
  return absl::OkStatus();
}

absl::Status Sequence::BindInputs(Device& device, const Addresses& at,
                                  Regions& regions) {
  const Spec& spec = *choice_.candidate->spec;
  auto* const unfit = static_cast<int32_t*>(
      spec.TakesTerms() ? regions.Take(sizeof(int32_t)) : nullptr);
  arguments_.condition = {unfit, /*needs_zero=*/true};
  for (const Role input : {kLhs, kRhs}) {
    const void* address = at[input];
    if (auto& repack = repacks_[input]) {
      repack->callers_alpha = arguments_.callers_alpha;
      repack->unfit = unfit;
      repack->from.data = const_cast<void*>(address);
      address = repack->to = regions.Take(repack_bytes_[input]);
      if (product_.packing.is_reordered) {
        repack->order.entries =
            product_.packing.OrderOf(at[kLhs], product_.m.extent);
      }
    }
    WEFT_RETURN_IF_ERROR(
        BindInput(device, spec, SideOf(input), address, arguments_));
    ScaleViewOf(input).data = const_cast<void*>(at[ScaleOf(input)]);
  }
  return absl::OkStatus();
}

absl::Status Sequence::Bind(Device& device, const Pointers& pointers,
                            Workspace workspace) {
  const Addresses at = AddressesOf(product_, pointers);
  WEFT_RETURN_IF_ERROR(CheckFit(at, workspace));
  EpilogueArguments& last = last_epilogue();
  last.acc.data = const_cast<void*>(at[kAcc]);
  last.bias.data = const_cast<void*>(at[kBias]);
  if (alpha_on_device_) {
    arguments_.callers_alpha.pointer = last.alpha.pointer = pointers.alpha;
  }
  if (beta_on_device_) last.beta.pointer = pointers.beta;
  arguments_.groups.offsets = static_cast<const int32_t*>(pointers.offsets);

  Regions regions(workspace);
  WEFT_RETURN_IF_ERROR(BindInputs(device, at, regions));
  if (!reduce_) {
    return BindOut(device, product_, *choice_.candidate->spec, pointers.out,
                   arguments_);
  }
  last.out.data = pointers.out;
  reduce_->sums = arguments_.epilogue.out.data = regions.Take(0);
  reduce_->condition = arguments_.condition;
  return absl::OkStatus();
}

// Its blocks will almost always end at once, so there had better be few.
void Sequence::FallBackOn(Sequence& other) const {
  other.arguments_.condition = {arguments_.condition.counter,
                                /*needs_zero=*/false};
  const LoadedKernel& kernel =
      other.choice_.candidate->kernels[other.choice_.parts.cluster_shift];
  other.schedule_.blocks =
      Min<int64_t>(other.schedule_.blocks, kernel.resident_blocks);
  other.first_is_dependent_ = rest_are_dependent_;
}

int64_t Sequence::PassBlocks(const LoadedKernel& pass, int64_t items) const {
  // No more threads than a counter can count.
  constexpr int64_t kMostBlocks = INT32_MAX / kPassThreads / 2;
  return std::min({CeilDiv(items, kPassThreads), kMostBlocks,
                   max_blocks_ > 0
                       ? max_blocks_
                       : MaxBlocks(pass.device->info(), pass.kernel->info)});
}

absl::Status Sequence::Enqueue(Device& device, Stream stream) const {
  bool dependent = first_is_dependent_;
  const auto next = [&](int64_t blocks) {
    return LaunchOptions{blocks, stream,
                         std::exchange(dependent, rest_are_dependent_)};
  };
  const Candidate& candidate = *choice_.candidate;
  if (const auto& first = repacks_[kLhs]; first && first->unfit != nullptr) {
    WEFT_RETURN_IF_ERROR(
        device.Memset(first->unfit, 0, sizeof(int32_t), stream));
    dependent = false;
  }
  for (const std::optional<RepackArguments>& repack : repacks_) {
    if (!repack) continue;
    const LoadedKernel& pass =
        passes_->Copying(product_, candidate.inputs[kRhs].form);
    WEFT_RETURN_IF_ERROR(
        device.Launch(pass, *repack, next(PassBlocks(pass, repack->items))));
  }
  const LoadedKernel& kernel = candidate.kernels[choice_.parts.cluster_shift];
  WEFT_RETURN_IF_ERROR(device.LaunchBytes(kernel, &arguments_,
                                          kernel.kernel->params_bytes,
                                          next(schedule_.blocks)));
  if (!reduce_) return absl::OkStatus();
  const LoadedKernel& pass = passes_->Reducing(product_);
  return device.Launch(pass, *reduce_, next(PassBlocks(pass, reduce_->items)));
}

}  // namespace weft::launch
