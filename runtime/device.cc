#include "weft/runtime/device.h"

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_format.h"
#include "weft/platform/registry.h"
#include "weft/runtime/rules.h"
#include "weft/runtime/status.h"

namespace weft {
namespace {

absl::Status CheckRange(const char* call, const char* argument,
                        const void* pointer, int64_t bytes) {
  if (bytes < 0) return Invalid("%s: bytes is %d", call, bytes);
  if (bytes > 0 && pointer == nullptr) {
    return Invalid("%s: `%s` is null", call, argument);
  }
  return absl::OkStatus();
}

absl::Status CheckCopy(const char* call, const void* to, const void* from,
                       int64_t bytes) {
  WEFT_RETURN_IF_ERROR(CheckRange(call, "to", to, bytes));
  return CheckRange(call, "from", from, bytes);
}

std::string_view KernelNameOf(const Kernel* kernel) {
  return kernel->info.name.c_str();
}

}  // namespace

absl::StatusOr<Buffer> Device::Allocate(int64_t bytes) {
  if (bytes < 0) return Invalid("Allocate: bytes is %d", bytes);
  if (bytes == 0) return Buffer();
  WEFT_ASSIGN_OR_RETURN(Handle memory, DoAllocate(bytes));
  return Buffer(std::move(memory), bytes);
}

absl::Status Device::CopyToDevice(void* to, const void* from, int64_t bytes) {
  WEFT_RETURN_IF_ERROR(CheckCopy("CopyToDevice", to, from, bytes));
  return bytes == 0 ? absl::OkStatus() : DoCopyToDevice(to, from, bytes);
}

absl::Status Device::CopyToHost(void* to, const void* from, int64_t bytes) {
  WEFT_RETURN_IF_ERROR(CheckCopy("CopyToHost", to, from, bytes));
  return bytes == 0 ? absl::OkStatus() : DoCopyToHost(to, from, bytes);
}

absl::Status Device::CopyOnDevice(void* to, const void* from, int64_t bytes,
                                  Stream stream) {
  WEFT_RETURN_IF_ERROR(CheckCopy("CopyOnDevice", to, from, bytes));
  return bytes == 0 ? absl::OkStatus()
                    : DoCopyOnDevice(to, from, bytes, stream);
}

absl::Status Device::Memset(void* to, uint8_t value, int64_t bytes,
                            Stream stream) {
  WEFT_RETURN_IF_ERROR(CheckRange("Memset", "to", to, bytes));
  return bytes == 0 ? absl::OkStatus() : DoMemset(to, value, bytes, stream);
}

absl::Status Device::CheckReachable(const char* name, const void* pointer) {
  if (pointer == nullptr) return Invalid("%s is null", name);
  WEFT_ASSIGN_OR_RETURN(const bool reached, Reaches(pointer));
  if (reached) return absl::OkStatus();
  return Invalid("%s is at %p, which is not device memory that %s can reach",
                 name, pointer, info_.name);
}

absl::StatusOr<LoadedKernel> Device::Load(const Kernel& kernel) {
  WEFT_RETURN_IF_ERROR(CheckKernel(info_, kernel));
  WEFT_ASSIGN_OR_RETURN(const int resident_blocks, DoLoad(kernel));
  if (resident_blocks < kernel.info.cluster_blocks) {
    return absl::ResourceExhaustedError(absl::StrFormat(
        "%s lacks the registers or multiprocessors to run %s, with %d threads "
        "a block and %d blocks a cluster",
        info_.name, kernel.info.name.c_str(), kernel.info.threads,
        kernel.info.cluster_blocks));
  }
  return LoadedKernel{&kernel, this, resident_blocks};
}

absl::Status Device::LoadRegisteredKernels() {
  std::vector<const Kernel*> own;
  Registered<Kernel>::ForEach([&](const Kernel& kernel) {
    if ((kernel.simulated_entry != nullptr) == info_.simulated &&
        std::string_view(kernel.architecture) == info_.architecture.name) {
      own.push_back(&kernel);
    }
  });
  // Registration follows link order, on which no plan may depend.
  std::ranges::sort(own, {}, KernelNameOf);
  if (const auto twin = std::ranges::adjacent_find(own, {}, KernelNameOf);
      twin != own.end()) {
    return Invalid("two %s kernels are named %s", info_.architecture.name,
                   (*twin)->info.name.c_str());
  }
  for (const Kernel* kernel : own) {
    const absl::StatusOr<LoadedKernel> loaded = Load(*kernel);
    if (loaded.ok()) {
      kernels_.push_back(*loaded);
    } else if (absl::IsResourceExhausted(loaded.status())) {
      left_out_.emplace_back(kernel, loaded.status());
    } else {
      return loaded.status();
    }
  }
  absl::Status status;
  Registered<OpenHook>::ForEach(
      [&](const OpenHook& hook) { status.Update(hook.run(*this)); });
  return status;
}

absl::StatusOr<LoadedKernel> Device::FindKernel(std::string_view name) const {
  for (const LoadedKernel& kernel : kernels_) {
    if (kernel.name() == name) return kernel;
  }
  for (const auto& [kernel, reason] : left_out_) {
    if (KernelNameOf(kernel) == name) return reason;
  }
  return absl::NotFoundError(
      absl::StrFormat("no kernel named \"%s\" is linked for %s",
                      std::string(name), info_.name));
}

absl::Status Device::LaunchBytes(const LoadedKernel& kernel, const void* params,
                                 int params_bytes,
                                 const LaunchOptions& options) {
  if (kernel.device != this) {
    return Invalid("launch: the kernel was not loaded by this %s", info_.name);
  }
  if (params_bytes != kernel.kernel->params_bytes) {
    return Invalid("launch of %s: its Params have %d bytes, and these have %d",
                   kernel.name(), kernel.kernel->params_bytes, params_bytes);
  }
  if (options.dependent && !info_.architecture.has_dependent_launch) {
    return Invalid("launch of %s: %s has no dependent launch", kernel.name(),
                   info_.architecture.name);
  }
  WEFT_RETURN_IF_ERROR(CheckGrid(info_, kernel.kernel->info, options.blocks));
  return DoLaunch(*kernel.kernel, params, options);
}

absl::StatusOr<TensorMap> Device::EncodeTensorMap(const TensorMapSpec& spec) {
  if (!info_.architecture.has_bulk_copy) {
    return absl::UnimplementedError(
        absl::StrFormat("%s has no tensor maps", info_.architecture.name));
  }
  WEFT_RETURN_IF_ERROR(CheckTensorMap(spec));
  return DoEncodeTensorMap(spec);
}

}  // namespace weft
