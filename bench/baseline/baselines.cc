#include "weft/bench/baseline/baselines.h"

#include <algorithm>
#include <cstddef>
#include <utility>

#include "absl/strings/str_cat.h"
#include "weft/bench/input/variant.h"
#include "weft/runtime/status.h"

namespace weft::bench {

absl::Status Baselines::Prepare() {
  Device& device = *rig_.device;
  Product product = workload_->product();
  // The 8-bit types all move as many bytes, and multiply at one rate.
  const DType asked = product.dtype;
  if (IsFp8(asked) || product.scaled()) {
    product.dtype = rig_.peer->scaled_type();
  }
  WEFT_ASSIGN_OR_RETURN(cut_, CutIntoCalls(device, product));
  const int spare_rows = cut_.is_padded ? kBlockScaledRows - 1 : 0;
  if (product.dtype != asked || product.packed() || cut_.is_padded) {
    WEFT_ASSIGN_OR_RETURN(
        own_workload_,
        Workload::Create(device, product, workload_->copies(),
                         {.dequantized = true, .spare_rows = spare_rows}));
    workload_ = &own_workload_.value();
  }
  if (product.gated()) {
    WEFT_ASSIGN_OR_RETURN(gate_, GatePass::Create(device, product, spare_rows));
  }
  type_ = NameOf(product.dtype);
  remarks_ = absl::StrCat(
      product.dtype != asked ? absl::StrCat(" for ", NameOf(asked)) : "",
      product.dtype == DType::kF32 ? " without TF32" : "",
      product.packed() ? " on dequantized weights" : "",
      product.scaled() ? " with " + VariantOf(product).scaling + " scales" : "",
      cut_.is_padded ? " and padded rows" : "", gate_ ? " + gate pass" : "");
  return absl::OkStatus();
}

Pointers Baselines::At(int copy) const {
  Pointers at = workload_->At(copy);
  if (gate_) at.out = gate_->sums();
  return at;
}

// The trial also makes the library load each kernel before any is captured.
absl::StatusOr<Baseline> Baselines::Finish(const Baseline& bare) const {
  Baseline baseline = {
      .name = absl::StrCat(bare.name, " in ", type_, remarks_),
      .calls = bare.calls + (gate_ ? 1 : 0),
      .is_plain = !workload_->product().grouped() && remarks_.empty()};
  absl::Status refusal;
  for (size_t index = 0; index < bare.choices.size(); ++index) {
    Candidate choice = bare.choices[index];
    if (gate_) {
      choice = [this, multiply = choice](int copy) {
        WEFT_RETURN_IF_ERROR(multiply(copy));
        return gate_->Launch(workload_->At(copy).out, rig_.stream);
      };
    }
    refusal = choice(0);
    if (!refusal.ok()) continue;
    baseline.choices.push_back(std::move(choice));
    baseline.choice_names.push_back(bare.choice_names[index]);
  }
  WEFT_RETURN_IF_ERROR(rig_.device->Synchronize(rig_.stream));
  if (baseline.choices.empty()) return refusal;
  return baseline;
}

// In a loop's third choice each call takes its third suggestion, or its last.
absl::StatusOr<Baseline> Baselines::OfCalls() {
  WEFT_RETURN_IF_ERROR(Prepare());
  std::vector<std::vector<PeerChoice>> suggestions;
  for (const PeerCall& call : cut_.calls) {
    WEFT_ASSIGN_OR_RETURN(
        suggestions.emplace_back(),
        rig_.peer->Suggest(call, rig_.stream, rig_.workspace));
    if (suggestions.back().empty()) {
      return absl::NotFoundError(rig_.peer->name() + " suggests no kernel");
    }
  }
  const std::vector<PeerChoice>& longest = *std::ranges::max_element(
      suggestions, {}, [](const auto& list) { return list.size(); });
  Baseline bare = {.name = workload_->product().grouped() ? "loop" : "call",
                   .calls = static_cast<int>(cut_.calls.size())};
  for (size_t rank = 0; rank < longest.size(); ++rank) {
    std::vector<PeerChoice> steps;
    steps.reserve(suggestions.size());
    for (const std::vector<PeerChoice>& list : suggestions) {
      steps.push_back(list[std::min(rank, list.size() - 1)]);
    }
    bare.choice_names.push_back(longest[rank].name);
    bare.choices.emplace_back([this, steps = std::move(steps)](int copy) {
      const Pointers whole = At(copy);
      for (size_t call = 0; call < steps.size(); ++call) {
        WEFT_RETURN_IF_ERROR(steps[call].launch(cut_.At(call, whole)));
      }
      return absl::OkStatus();
    });
  }
  return Finish(bare);
}

absl::StatusOr<Baseline> Baselines::OfGroupedCall() {
  WEFT_ASSIGN_OR_RETURN(
      const PeerChoice grouped,
      rig_.peer->Group(cut_.calls, rig_.stream, rig_.workspace));
  // For each copy an array for lhs, one for rhs and one for out.
  const size_t count = cut_.calls.size();
  std::vector<const void*> arrays(3 * count * workload_->copies());
  for (int copy = 0; copy < workload_->copies(); ++copy) {
    for (size_t call = 0; call < count; ++call) {
      const Pointers at = cut_.At(call, At(copy));
      const void** const slot = &arrays[3 * count * copy + call];
      slot[0] = at.lhs;
      slot[count] = at.rhs;
      slot[2 * count] = at.out;
    }
  }
  WEFT_ASSIGN_OR_RETURN(pointer_arrays_, Upload(*rig_.device, arrays));
  const Candidate launch = [this, grouped, count](int copy) {
    void** const first =
        static_cast<void**>(pointer_arrays_.data()) + 3 * count * copy;
    return grouped.launch(
        {.lhs = first, .rhs = first + count, .out = first + 2 * count});
  };
  return Finish({"grouped call", {launch}, {grouped.name}});
}

}  // namespace weft::bench
