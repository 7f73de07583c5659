#include "weft/matmul/launch/footprint.h"

#include <array>
#include <cstdint>

#include "absl/status/status.h"
#include "weft/matmul/launch/checks.h"
#include "weft/runtime/status.h"

namespace weft::launch {
namespace {

enum Argument : uint8_t {
  kLhs,
  kRhs,
  kOut,
  kAcc,
  kBias,
  kAlpha,
  kBeta,
  kCount
};

std::array<const void*, kCount> InOrder(const Pointers& pointers) {
  return {pointers.lhs,  pointers.rhs,   pointers.out, pointers.acc,
          pointers.bias, pointers.alpha, pointers.beta};
}

int64_t Address(const void* pointer) {
  return reinterpret_cast<intptr_t>(pointer);
}

bool LaidOutAlike(const View& acc, const View& out) {
  for (int back = 1; back <= out.shape.rank(); ++back) {
    if (acc.StrideFromEnd(back) != out.StrideFromEnd(back)) return false;
  }
  return acc.dtype == out.dtype;
}

}  // namespace

Footprint::Region::Region(const char* argument, const View& elements)
    : name(argument), view(elements), span(SpanOf(view).value_or(ByteSpan{})) {}

Footprint::Footprint(const Problem& problem) {
  if (problem.out.empty()) return;
  regions_[kOut] = {"out", problem.out};
  if (problem.reads_inputs()) {
    regions_[kLhs] = {"lhs", problem.lhs};
    regions_[kRhs] = {"rhs", problem.rhs};
    if (problem.alpha.on_device) {
      regions_[kAlpha] = {"alpha", {.dtype = problem.alpha.dtype}};
    }
  }
  if (problem.reads_acc()) {
    regions_[kAcc] = {"acc", *problem.acc};
    acc_is_laid_out_as_out_ = LaidOutAlike(*problem.acc, problem.out);
    if (problem.beta.on_device) {
      regions_[kBeta] = {"beta", {.dtype = problem.beta.dtype}};
    }
  }
  if (problem.bias) regions_[kBias] = {"bias", *problem.bias};
}

absl::Status Footprint::CheckAlignment(const Pointers& pointers) const {
  const auto at = InOrder(pointers);
  for (int i = 0; i < kCount; ++i) {
    const Region& region = regions_[i];
    const int bytes = BytesOf(region.view.dtype);
    if (!region.span.empty() && (Address(at[i]) & (bytes - 1)) != 0) {
      return Invalid("%s is at %p, which is not aligned to the %d bytes of %s",
                     region.name, at[i], bytes, NameOf(region.view.dtype));
    }
  }
  return absl::OkStatus();
}

absl::Status Footprint::Check(const Pointers& pointers,
                              Workspace workspace) const {
  WEFT_RETURN_IF_ERROR(CheckAlignment(pointers));
  const auto at = InOrder(pointers);
  WEFT_RETURN_IF_ERROR(CheckAddress(regions_[kOut], pointers.out));
  const bool in_place = acc_is_laid_out_as_out_ && pointers.acc == pointers.out;
  for (int i = 0; i < kCount; ++i) {
    if (regions_[i].span.empty() || i == kOut || (i == kAcc && in_place)) {
      continue;
    }
    WEFT_RETURN_IF_ERROR(CheckAddress(regions_[i], at[i]));
    WEFT_RETURN_IF_ERROR(
        CheckApart(regions_[kOut], pointers.out, regions_[i], at[i]));
  }
  return workspace.bytes == 0 ? absl::OkStatus()
                              : CheckWorkspace(pointers, workspace);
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
  for (int i = 0; i < kCount; ++i) {
    if (regions_[i].span.empty()) continue;
    WEFT_RETURN_IF_ERROR(
        CheckApart(scratch, workspace.data, regions_[i], at[i]));
  }
  return absl::OkStatus();
}

absl::Status Footprint::CheckAddress(const Region& region,
                                     const void* pointer) {
  if (region.span.empty()) return absl::OkStatus();
  if (pointer == nullptr) return Invalid("%s is null", region.name);
  if (Address(pointer) >= kSizeLimit ||
      Address(pointer) <= -region.span.begin) {
    return Invalid("%s is at %p with strides %s, outside the address space",
                   region.name, pointer, Text(region.view.strides));
  }
  return absl::OkStatus();
}

absl::Status Footprint::CheckApart(const Region& written, const void* at,
                                   const Region& other, const void* other_at) {
  const int64_t distance = Address(other_at) - Address(at);
  if (distance + other.span.begin >= written.span.end ||
      distance + other.span.end <= written.span.begin ||
      !MayOverlap(written.view, other.view, distance)) {
    return absl::OkStatus();
  }
  return Invalid(
      "%s (at %p, shape %s, strides %s) may overlap %s (at %p, shape %s, "
      "strides %s)",
      written.name, at, Text(written.view.shape), Text(written.view.strides),
      other.name, other_at, Text(other.view.shape), Text(other.view.strides));
}

}  // namespace weft::launch
