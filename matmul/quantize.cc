#include "weft/matmul/quantize.h"

#include <cstdint>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "weft/matmul/quantize/job.h"
#include "weft/matmul/quantize/tiling.h"
#include "weft/platform/registry.h"
#include "weft/runtime/rules.h"
#include "weft/runtime/status.h"

namespace weft {
namespace {

// Looked up when a device opens, so that no call searches or allocates.
struct Kernels {
  explicit Kernels(const Device& device)
      : narrow(device.FindKernel(quantize::kNarrow.name)),
        wide(device.FindKernel(quantize::kWide.name)) {}

  absl::StatusOr<LoadedKernel> narrow;
  absl::StatusOr<LoadedKernel> wide;
};

const Registered<OpenHook> kFindOnOpening({[](Device& device) {
  device.Derived<Kernels>();
  return absl::OkStatus();
}});

absl::Status CheckPointers(Device& device, const quantize::Job& job) {
  WEFT_RETURN_IF_ERROR(device.CheckReachable("in", job.in.data));
  WEFT_RETURN_IF_ERROR(device.CheckReachable("out", job.out.data));
  return device.CheckReachable(job.scales_name(), job.scales.data);
}

absl::Status Run(Device& device, const quantize::Job& job,
                 const QuantizeOptions& options) {
  WEFT_RETURN_IF_ERROR(quantize::Check(job));
  WEFT_RETURN_IF_ERROR(CheckMultiprocessors(options.max_multiprocessors));
  if (job.out.empty()) return absl::OkStatus();
  if (options.check_pointers) WEFT_RETURN_IF_ERROR(CheckPointers(device, job));

  const quantize::Tiling tiling = quantize::Tile(job);
  const Kernels& kernels = device.Derived<Kernels>();
  WEFT_ASSIGN_OR_RETURN(
      const LoadedKernel kernel,
      tiling.kernel == &quantize::kWide ? kernels.wide : kernels.narrow);
  const DeviceInfo& info = device.info();
  const int limit =
      MultiprocessorLimit(info.multiprocessors, options.max_multiprocessors);
  const int64_t most_blocks =
      limit > 0 ? limit : MaxBlocks(info, kernel.kernel->info);
  return device.Launch(kernel, tiling.arguments,
                       {.blocks = Min(tiling.blocks(), most_blocks),
                        .stream = options.stream,
                        .dependent = options.dependent_launch &&
                                     info.architecture.has_dependent_launch});
}

}  // namespace

absl::Status Quantize(Device& device, const Quantization& quantization,
                      const QuantizeOptions& options) {
  const auto& [in, out, scales, block] = quantization;
  return Run(device, {in, out, scales, block}, options);
}

absl::Status QuantizeByScale(Device& device,
                             const StaticQuantization& quantization,
                             const QuantizeOptions& options) {
  const auto& [in, out, scale] = quantization;
  return Run(device,
             {in, out, scale.values, scale.block, /*scales_are_given=*/true},
             options);
}

}  // namespace weft
