#include "weft/matmul/launch/footprint.h"

#include <array>
#include <cstdint>

#include "absl/status/status.h"
#include "weft/matmul/launch/packed_view.h"
#include "weft/runtime/status.h"

namespace weft::launch {
namespace {

constexpr int kOutIndex = static_cast<int>(Argument::kOut);
constexpr int kAccIndex = static_cast<int>(Argument::kAcc);

std::array<const void*, kArguments> InOrder(const Pointers& pointers) {
  return {pointers.lhs,    pointers.rhs,       pointers.out,
          pointers.acc,    pointers.bias,      pointers.alpha,
          pointers.beta,   pointers.lhs_scale, pointers.rhs_scale,
          pointers.offsets};
}

bool LaidOutAlike(const View& acc, const View& out) {
  for (int back = 1; back <= Max(acc.shape.rank(), out.shape.rank()); ++back) {
    if (acc.StrideFromEnd(back) != out.StrideFromEnd(back)) return false;
  }
  return acc.dtype == out.dtype;
}

}  // namespace

Footprint::Footprint(const Problem& problem) {
  if (problem.is_empty()) return;
  using enum Argument;
  const auto add = [&](Argument argument, const char* name, const View& view) {
    regions_[static_cast<int>(argument)] = {name, view};
  };
  const auto add_scalar = [&](Argument argument, const char* name,
                              const Scalar& scalar) {
    if (scalar.on_device) add(argument, name, {scalar.dtype, scalar.data});
  };
  add(kOut, "out", problem.out);
  if (problem.reads_inputs()) {
    rhs_is_packed_ = problem.rhs.packing.format != WeightFormat::kNone;
    add(kLhs, "lhs", problem.lhs);
    add(kRhs, "rhs", rhs_is_packed_ ? StorageOf(problem.rhs) : problem.rhs);
    add_scalar(kAlpha, "alpha", problem.alpha);
    if (problem.lhs_scale) {
      add(kLhsScale, "lhs_scale", problem.lhs_scale->values);
    }
    if (problem.rhs_scale) {
      add(kRhsScale, "rhs_scale", problem.rhs_scale->values);
    }
  }
  if (problem.reads_acc()) {
    add(kAcc, "acc", *problem.acc);
    add_scalar(kBeta, "beta", problem.beta);
    acc_is_laid_out_as_out_ =
        problem.gate == Gate::kNone && LaidOutAlike(*problem.acc, problem.out);
  }
  if (problem.bias) add(kBias, "bias", *problem.bias);
  if (problem.groups) add(kOffsets, "groups.offsets", problem.groups->offsets);
}

absl::Status Footprint::CheckAlignment(const Pointers& pointers) const {
  const auto at = InOrder(pointers);
  for (int i = 0; i < kArguments; ++i) {
    if (regions_[i].span.empty()) continue;
    WEFT_RETURN_IF_ERROR(launch::CheckAlignment(regions_[i], at[i]));
  }
  if (rhs_is_packed_ &&
      reinterpret_cast<uintptr_t>(pointers.rhs) % SlabLayout::kUnitBytes != 0) {
    return Invalid(
        "rhs is at %p, and packed weights must be aligned to 16 bytes",
        pointers.rhs);
  }
  return absl::OkStatus();
}

absl::Status Footprint::Check(const Pointers& pointers,
                              Workspace workspace) const {
  WEFT_RETURN_IF_ERROR(CheckAlignment(pointers));
  const auto at = InOrder(pointers);
  const Region& out = regions_[kOutIndex];
  WEFT_RETURN_IF_ERROR(CheckAddress(out, pointers.out));
  const bool in_place = acc_is_laid_out_as_out_ && pointers.acc == pointers.out;
  for (int i = 0; i < kArguments; ++i) {
    if (regions_[i].span.empty() || i == kOutIndex ||
        (i == kAccIndex && in_place)) {
      continue;
    }
    WEFT_RETURN_IF_ERROR(CheckAddress(regions_[i], at[i]));
    WEFT_RETURN_IF_ERROR(CheckApart(out, pointers.out, regions_[i], at[i]));
  }
  return workspace.bytes == 0 ? absl::OkStatus()
                              : CheckWorkspace(pointers, workspace);
}

absl::Status Footprint::CheckReachable(Device& device, const Pointers& pointers,
                                       Workspace workspace) const {
  const auto at = InOrder(pointers);
  for (int i = 0; i < kArguments; ++i) {
    if (regions_[i].span.empty()) continue;
    WEFT_RETURN_IF_ERROR(device.CheckReachable(regions_[i].name, at[i]));
  }
  return workspace.bytes == 0
             ? absl::OkStatus()
             : device.CheckReachable("workspace", workspace.data);
}

absl::Status Footprint::CheckWorkspace(const Pointers& pointers,
                                       Workspace workspace) const {
  if (workspace.bytes < 0 || workspace.bytes >= kSizeLimit) {
    return Invalid("workspace has %d bytes", workspace.bytes);
  }
  const Region scratch("workspace",
                       Strided(DType::kI8, nullptr, {workspace.bytes}, {1}));
  WEFT_RETURN_IF_ERROR(CheckAddress(scratch, workspace.data));
  const auto at = InOrder(pointers);
  for (int i = 0; i < kArguments; ++i) {
    if (regions_[i].span.empty()) continue;
    WEFT_RETURN_IF_ERROR(
        CheckApart(scratch, workspace.data, regions_[i], at[i]));
  }
  return absl::OkStatus();
}

}  // namespace weft::launch
