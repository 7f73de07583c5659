#include "weft/matmul/launch/sequence.h"

#include <cstdint>
#include <utility>

#include "weft/matmul/launch/binding.h"
#include "weft/matmul/launch/workspace.h"
#include "weft/runtime/rules.h"
#include "weft/runtime/status.h"

namespace weft::launch {
namespace {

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

}  // namespace

Sequence::Sequence(const Catalogue& catalogue, const Problem& problem,
                   const Request& request, const Choice& choice, bool dependent)
    : product_(request.product),
      shelf_(&catalogue.For(product_.dtypes[kLhs])),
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
  if (work.multiprocessors < device.multiprocessors) {
    max_blocks_ = work.multiprocessors;
  }
  // A kernel that starts early would wait on multiprocessors beyond the limit.
  rest_are_dependent_ = device.architecture.has_bulk_copy && max_blocks_ == 0;
  first_is_dependent_ = device.architecture.has_bulk_copy && dependent;

  if (choice.swapped) Transpose(product_);
  for (const Role input : {kLhs, kRhs}) {
    const Major major = candidate.inputs[input].major;
    if (choice.repacks[input]) {
      repacks_[input] = RepackOf(product_, input, major);
      UseRepacked(product_, input, major);
    }
    BindView(product_, input, major,
             input == kLhs ? arguments_.lhs : arguments_.rhs);
  }
  const Shape block = candidate.spec->blueprint.block;
  const auto is_read_once = [&](Role input, int64_t others, int block_others) {
    return others <= block_others && product_.MatricesOf(input) == work.batches;
  };
  arguments_.lhs.is_read_once = is_read_once(kLhs, product_.n.extent, block.n);
  arguments_.rhs.is_read_once = is_read_once(kRhs, product_.m.extent, block.m);
  if (parts.in_workspace > 1) {
    BindSums(product_, parts.in_workspace, arguments_.epilogue.out,
             reduce_.emplace());
  }
  EpilogueArguments& last = reduce_ ? reduce_->epilogue : arguments_.epilogue;
  BindEpilogue(problem, product_, last);
  arguments_.gate = last.alpha;
  arguments_.order = schedule_.order;
  if (parts.count() > 1) {
    arguments_.depth = {static_cast<int>(schedule_.part_steps),
                        parts.cluster_shift, Divisor(work.batches)};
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

absl::Status Sequence::Bind(Device& device, const Pointers& pointers,
                            Workspace workspace) {
  Addresses at = AddressesOf(product_, pointers);
  WEFT_RETURN_IF_ERROR(CheckFit(at, workspace));
  EpilogueArguments& last = reduce_ ? reduce_->epilogue : arguments_.epilogue;
  last.acc.data = const_cast<void*>(at[kAcc]);
  last.bias.data = const_cast<void*>(at[kBias]);
  if (alpha_on_device_) {
    arguments_.gate.pointer = last.alpha.pointer = pointers.alpha;
  }
  if (beta_on_device_) last.beta.pointer = pointers.beta;

  const Spec& spec = *choice_.candidate->spec;
  Regions regions(workspace);
  for (const Role input : {kLhs, kRhs}) {
    if (auto& repack = repacks_[input]) {
      repack->gate = arguments_.gate;
      repack->from.data = const_cast<void*>(at[input]);
      at[input] = repack->to = regions.Take(repack->items * kWidestAccessBytes);
    }
    WEFT_RETURN_IF_ERROR(BindInput(device, spec,
                                   input == kLhs ? Side::kLhs : Side::kRhs,
                                   at[input], arguments_));
  }
  if (!reduce_) {
    return BindOut(device, product_, spec, pointers.out, arguments_);
  }
  last.out.data = pointers.out;
  reduce_->sums = arguments_.epilogue.out.data = regions.Take(0);
  return absl::OkStatus();
}

int64_t Sequence::PassBlocks(const LoadedKernel& pass, int64_t items) const {
  return Min(CeilDiv(items, kPassThreads),
             max_blocks_ > 0
                 ? max_blocks_
                 : MaxBlocks(pass.device->info(), pass.kernel->info));
}

absl::Status Sequence::Enqueue(Device& device, Stream stream) const {
  bool dependent = first_is_dependent_;
  const auto next = [&](int64_t blocks) {
    return LaunchOptions{blocks, stream,
                         std::exchange(dependent, rest_are_dependent_)};
  };
  for (const std::optional<RepackArguments>& repack : repacks_) {
    if (!repack) continue;
    const LoadedKernel& pass = shelf_->repack;
    WEFT_RETURN_IF_ERROR(
        device.Launch(pass, *repack, next(PassBlocks(pass, repack->items))));
  }
  const Candidate& candidate = *choice_.candidate;
  const LoadedKernel& kernel = candidate.kernels[choice_.parts.cluster_shift];
  const LaunchOptions options = next(schedule_.blocks);
  WEFT_RETURN_IF_ERROR(
      candidate.takes_maps
          ? device.Launch(kernel, arguments_, options)
          : device.Launch<Arguments>(kernel, arguments_, options));
  if (!reduce_) return absl::OkStatus();
  const LoadedKernel& pass = shelf_->reduce;
  return device.Launch(pass, *reduce_, next(PassBlocks(pass, reduce_->items)));
}

}  // namespace weft::launch
