#include "weft/matmul/launch/stand_in.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <random>
#include <vector>

#include "weft/platform/convert.h"
#include "weft/runtime/status.h"

namespace weft::launch {
namespace {

constexpr int kAllocationAlignment = 256;
constexpr int kMaxCopies = 64;
constexpr int64_t kPatternBytes = 64 << 10;

// Zeros would draw less power and so run faster than real data, and a scalar of
// 0 would skip the product.
absl::Status Fill(Device& device, const Buffer& buffer, DType dtype) {
  std::vector<char> pattern(Min(buffer.bytes(), kPatternBytes));
  std::minstd_rand random(pattern.size());
  const double scale = dtype == DType::kI8 || dtype == DType::kI32 ? 100 : 1;
  for (size_t at = 0; at < pattern.size(); at += BytesOf(dtype)) {
    const double value = (static_cast<double>(random() % 1024) - 511.5) / 512;
    WriteElement(dtype, &pattern[at], scale * value);
  }
  char* const data = static_cast<char*>(buffer.data());
  WEFT_RETURN_IF_ERROR(
      device.CopyToDevice(data, pattern.data(), std::ssize(pattern)));
  for (int64_t done = std::ssize(pattern); done < buffer.bytes(); done *= 2) {
    WEFT_RETURN_IF_ERROR(device.CopyOnDevice(data + done, data,
                                             Min(done, buffer.bytes() - done)));
  }
  return device.Synchronize({});
}

// Shares the axis out evenly among the groups, in every copy.
absl::Status FillOffsets(Device& device, const Buffer& buffer, int64_t origin,
                         int64_t pitch_bytes, const Problem& problem,
                         const Groups& groups) {
  const View& offsets = groups.offsets;
  const int64_t extent =
      problem.lhs.shape[groups.along == Groups::Along::kRows ? 0 : 1];
  std::vector<int32_t> entries(buffer.bytes() / sizeof(int32_t));
  for (int64_t first = origin; first < buffer.bytes(); first += pitch_bytes) {
    for (int64_t group = 0; group < groups.count(); ++group) {
      int32_t* begin =
          &entries[first / sizeof(int32_t) +
                   group * offsets.StrideFromEnd(offsets.shape.rank())];
      begin[0] = static_cast<int32_t>(extent * group / groups.count());
      begin[offsets.StrideFromEnd(1)] =
          static_cast<int32_t>(extent * (group + 1) / groups.count());
    }
  }
  return device.CopyToDevice(buffer.data(), entries.data(), buffer.bytes());
}

}  // namespace

absl::StatusOr<StandIn> StandIn::Make(Device& device, const Problem& problem) {
  const Footprint footprint(problem);
  StandIn stand_in;
  int64_t bytes = 0;
  for (int i = 0; i < kArguments; ++i) {
    const Region& region = footprint.regions()[i];
    if (region.span.empty()) continue;
    Operand& operand = stand_in.operands_[i];
    operand.origin =
        RoundUp(-region.span.begin, kAllocationAlignment) +
        static_cast<int64_t>(reinterpret_cast<uintptr_t>(region.view.data) %
                             kAllocationAlignment);
    operand.pitch_bytes =
        RoundUp(operand.origin + region.span.end, kAllocationAlignment);
    bytes += operand.pitch_bytes;
  }
  stand_in.copies_ = static_cast<int>(std::clamp<int64_t>(
      CeilDiv(2 * device.info().l2_bytes, Max<int64_t>(1, bytes)), 1,
      kMaxCopies));
  for (int i = 0; i < kArguments; ++i) {
    Operand& operand = stand_in.operands_[i];
    if (operand.pitch_bytes == 0) continue;
    WEFT_ASSIGN_OR_RETURN(operand.buffer, device.Allocate(stand_in.copies_ *
                                                          operand.pitch_bytes));
    WEFT_RETURN_IF_ERROR(
        problem.groups && i == static_cast<int>(Argument::kOffsets)
            ? FillOffsets(device, operand.buffer, operand.origin,
                          operand.pitch_bytes, problem, *problem.groups)
            : Fill(device, operand.buffer, footprint.regions()[i].view.dtype));
  }
  return stand_in;
}

Pointers StandIn::ForRun(int run) const {
  const auto at = [&](int index) {
    const Operand& operand = operands_[index];
    return static_cast<char*>(operand.buffer.data()) + operand.origin +
           run % copies_ * operand.pitch_bytes;
  };
  return {at(0), at(1), at(2), at(3), at(4), at(5), at(6), at(7), at(8), at(9)};
}

}  // namespace weft::launch
