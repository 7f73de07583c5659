#include "weft/runtime/rules.h"

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <limits>
#include <string_view>

#include "absl/status/status.h"
#include "absl/strings/str_format.h"
#include "weft/runtime/status.h"

namespace weft {
namespace {

constexpr int kMaxParamsBytes = 4096;
constexpr int64_t kMaxMapExtent = int64_t{1} << 32;

bool IsOneOf(int value, std::initializer_list<int> allowed) {
  return std::find(allowed.begin(), allowed.end(), value) != allowed.end();
}

absl::Status CheckMapAxis(const TensorMapSpec& spec, int axis) {
  if (spec.extents[axis] < 1 || spec.extents[axis] > kMaxMapExtent) {
    return Invalid("tensor map: extents[%d] is %d, not from 1 to 2^32", axis,
                   spec.extents[axis]);
  }
  if (spec.box[axis] < 1 || spec.box[axis] > kMaxBoxSide) {
    return Invalid("tensor map: box[%d] is %d, not from 1 to %d", axis,
                   spec.box[axis], kMaxBoxSide);
  }
  const int64_t stride = spec.stride_bytes[axis];
  if (axis > 0 && (stride <= 0 || stride >= kTensorMapStrideLimit ||
                   stride % kTensorMapAlignment != 0)) {
    return Invalid(
        "tensor map: stride_bytes[%d] is %d, not a positive multiple of %d "
        "below 2^40",
        axis, stride, kTensorMapAlignment);
  }
  return absl::OkStatus();
}

absl::Status CheckMapBoxRow(const TensorMapSpec& spec) {
  const int row_bytes = spec.box[0] * spec.element_bytes;
  if (row_bytes % kTensorMapAlignment != 0) {
    return Invalid("tensor map: box[0] covers %d bytes, not a multiple of %d",
                   row_bytes, kTensorMapAlignment);
  }
  if (!IsOneOf(spec.swizzle_bytes, {0, 32, 64, 128})) {
    return Invalid("tensor map: swizzle_bytes is %d, not 0, 32, 64 or 128",
                   spec.swizzle_bytes);
  }
  // A narrower row can be encoded, but where it lands is not documented.
  if (spec.swizzle_bytes != 0 && row_bytes != spec.swizzle_bytes) {
    return Invalid("tensor map: box[0] covers %d bytes, not the swizzle's %d",
                   row_bytes, spec.swizzle_bytes);
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status CheckKernel(const DeviceInfo& device, const Kernel& kernel) {
  const KernelInfo& info = kernel.info;
  const char* name = info.name.c_str();
  const bool simulated = kernel.simulated_entry != nullptr;
  if (simulated != device.simulated ||
      std::string_view(kernel.architecture) != device.architecture.name) {
    return Invalid("%s is built for %s %s, and %s runs kernels for %s", name,
                   simulated ? "simulated" : "real", kernel.architecture,
                   device.name, device.architecture.name);
  }
  if (info.threads < 1 || info.threads > kMaxBlockThreads) {
    return Invalid("%s has %d threads, not from 1 to %d", name, info.threads,
                   kMaxBlockThreads);
  }
  const int max_cluster =
      device.architecture.has_bulk_copy ? kMaxClusterBlocks : 1;
  if (info.cluster_blocks < 1 || info.cluster_blocks > max_cluster) {
    return Invalid("%s has clusters of %d blocks, and %s allows from 1 to %d",
                   name, info.cluster_blocks, device.name, max_cluster);
  }
  if (kernel.params_bytes > kMaxParamsBytes) {
    return Invalid("%s has %d bytes of parameters, more than %d", name,
                   kernel.params_bytes, kMaxParamsBytes);
  }
  if (info.shared_bytes > device.shared_bytes) {
    return absl::ResourceExhaustedError(absl::StrFormat(
        "%s needs %d bytes of shared memory, and %s gives a block %d", name,
        info.shared_bytes, device.name, device.shared_bytes));
  }
  return absl::OkStatus();
}

int64_t MaxBlocks(const DeviceInfo& device, const KernelInfo& kernel) {
  const int64_t blocks =
      std::min<int64_t>(std::numeric_limits<int32_t>::max(),
                        device.max_threads_per_launch / kernel.threads);
  return blocks - blocks % kernel.cluster_blocks;
}

absl::Status CheckGrid(const DeviceInfo& device, const KernelInfo& kernel,
                       int64_t blocks) {
  if (blocks % kernel.cluster_blocks != 0) {
    return Invalid("launch of %s: %d blocks are not whole clusters of %d",
                   kernel.name.c_str(), blocks, kernel.cluster_blocks);
  }
  if (blocks < 1 || blocks > MaxBlocks(device, kernel)) {
    return Invalid("launch of %s: blocks is %d, not from 1 to %d",
                   kernel.name.c_str(), blocks, MaxBlocks(device, kernel));
  }
  return absl::OkStatus();
}

absl::Status CheckTensorMap(const TensorMapSpec& spec) {
  if (spec.rank < 1 || spec.rank > kMaxTensorMapRank) {
    return Invalid("tensor map: rank is %d, not from 1 to %d", spec.rank,
                   kMaxTensorMapRank);
  }
  if (!IsOneOf(spec.element_bytes, {1, 2, 4, 8})) {
    return Invalid("tensor map: element_bytes is %d, not 1, 2, 4 or 8",
                   spec.element_bytes);
  }
  if (spec.base == nullptr ||
      reinterpret_cast<uintptr_t>(spec.base) % kTensorMapAlignment != 0) {
    return Invalid("tensor map: base is %p, not an address aligned to %d bytes",
                   spec.base, kTensorMapAlignment);
  }
  if (!IsOneOf(spec.l2_promotion_bytes, {0, 64, 128, 256})) {
    return Invalid(
        "tensor map: l2_promotion_bytes is %d, not 0, 64, 128 or 256",
        spec.l2_promotion_bytes);
  }
  if (spec.fill_with_nan && spec.element_bytes == 1) {
    return Invalid(
        "tensor map: fill_with_nan needs elements wider than 1 byte");
  }
  for (int axis = 0; axis < spec.rank; ++axis) {
    WEFT_RETURN_IF_ERROR(CheckMapAxis(spec, axis));
  }
  return CheckMapBoxRow(spec);
}

absl::Status CheckMultiprocessors(int most) {
  if (most >= 0) return absl::OkStatus();
  return Invalid("max_multiprocessors is %d; 0 means no limit", most);
}

}  // namespace weft
