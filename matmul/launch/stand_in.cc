#include "weft/matmul/launch/stand_in.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <random>
#include <vector>

#include "weft/matmul/launch/overlap.h"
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

std::optional<View> If(bool used, const std::optional<View>& view) {
  return used ? view : std::nullopt;
}

std::optional<View> ViewOf(const Scalar& scalar) {
  return If(scalar.on_device, Strided(scalar.dtype, scalar.data, {1}, {1}));
}

}  // namespace

absl::StatusOr<StandIn> StandIn::Make(Device& device, const Problem& problem) {
  const std::array<std::optional<View>, 7> views = {
      If(problem.reads_inputs(), problem.lhs),
      If(problem.reads_inputs(), problem.rhs),
      problem.out,
      If(problem.reads_acc(), problem.acc),
      problem.bias,
      ViewOf(problem.alpha),
      ViewOf(problem.beta)};
  StandIn stand_in;
  int64_t bytes = 0;
  for (size_t i = 0; i < views.size(); ++i) {
    const std::optional<View>& view = views[i];
    if (!view) continue;
    const ByteSpan span = SpanOf(*view).value_or(ByteSpan{});
    Operand& operand = stand_in.operands_[i];
    operand.origin =
        RoundUp(-span.begin, kAllocationAlignment) +
        static_cast<int64_t>(reinterpret_cast<uintptr_t>(view->data) %
                             kAllocationAlignment);
    operand.pitch_bytes =
        RoundUp(operand.origin + span.end, kAllocationAlignment);
    bytes += operand.pitch_bytes;
  }
  stand_in.copies_ = static_cast<int>(std::clamp<int64_t>(
      CeilDiv(2 * device.info().l2_bytes, Max<int64_t>(1, bytes)), 1,
      kMaxCopies));
  for (size_t i = 0; i < views.size(); ++i) {
    const std::optional<View>& view = views[i];
    if (!view) continue;
    Operand& operand = stand_in.operands_[i];
    WEFT_ASSIGN_OR_RETURN(operand.buffer, device.Allocate(stand_in.copies_ *
                                                          operand.pitch_bytes));
    WEFT_RETURN_IF_ERROR(Fill(device, operand.buffer, view->dtype));
  }
  return stand_in;
}

Pointers StandIn::ForRun(int run) const {
  const auto at = [&](int index) {
    const Operand& operand = operands_[index];
    return static_cast<char*>(operand.buffer.data()) + operand.origin +
           run % copies_ * operand.pitch_bytes;
  };
  return {at(0), at(1), at(2), at(3), at(4), at(5), at(6)};
}

}  // namespace weft::launch
