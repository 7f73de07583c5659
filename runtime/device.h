// A GPU or a simulator: memory, streams and kernel launches. The public members
// check the rules that hold everywhere, and a back end supplies the rest.

#ifndef WEFT_RUNTIME_DEVICE_H_
#define WEFT_RUNTIME_DEVICE_H_

#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "weft/platform/kernel.h"
#include "weft/platform/tensor_map.h"
#include "weft/runtime/device_info.h"
#include "weft/runtime/handles.h"

namespace weft {

class Device;

// A kernel that one device is ready to launch.
struct LoadedKernel {
  const char* name() const { return kernel->info.name.c_str(); }

  const Kernel* kernel = nullptr;
  const Device* device = nullptr;
  // How many of its blocks the whole chip runs at once, in whole clusters.
  int resident_blocks = 0;
};

struct LaunchOptions {
  int64_t blocks = 1;
  Stream stream;
  // May start before the stream's previous kernel ends. The kernel must call
  // Arch::WaitForEarlierLaunch before it touches global memory.
  bool dependent = false;
};

// Each Registered<OpenHook> runs when a device has loaded its kernels, and so
// may load more: no later call has to.
struct OpenHook {
  absl::Status (*run)(Device& device);
};

// Many threads may use one device at once. No member changes the calling
// thread's current CUDA or HIP device.
class Device {
 public:
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  virtual ~Device() = default;

  const DeviceInfo& info() const { return info_; }

  absl::StatusOr<Buffer> Allocate(int64_t bytes);
  // These two block. They wait for earlier work on every stream, and return
  // its fault, if any.
  absl::Status CopyToDevice(void* to, const void* from, int64_t bytes);
  absl::Status CopyToHost(void* to, const void* from, int64_t bytes);
  // These two queue work on device memory.
  absl::Status CopyOnDevice(void* to, const void* from, int64_t bytes,
                            Stream stream = {});
  absl::Status Memset(void* to, uint8_t value, int64_t bytes,
                      Stream stream = {});
  // Whether kernels can use `pointer`: device, managed or mapped pinned memory,
  // or a simulator's own allocation. An InvalidArgument error calls it `name`.
  // It neither waits nor queues, so it may be called during a capture.
  absl::Status CheckReachable(const char* name, const void* pointer);

  // A stream that is not ordered with the default one.
  virtual absl::StatusOr<OwnedStream> CreateStream() = 0;
  // Waits for the stream's work, and returns its fault, if any.
  virtual absl::Status Synchronize(Stream stream) = 0;

  virtual absl::StatusOr<Event> CreateEvent() = 0;
  virtual absl::Status Record(const Event& event, Stream stream) = 0;
  // Waits for `stop`. A simulator has no time, and returns Unimplemented.
  virtual absl::StatusOr<double> MicrosecondsBetween(const Event& start,
                                                     const Event& stop) = 0;

  // Records what `enqueue` puts on `stream` instead of running it. That cannot
  // be the default stream, and `enqueue` must neither allocate nor wait.
  virtual absl::StatusOr<Graph> Capture(
      Stream stream, absl::FunctionRef<absl::Status()> enqueue) = 0;
  virtual absl::Status Replay(const Graph& graph, Stream stream) = 0;

  // The linked kernels that this device can run, in order of name.
  absl::Span<const LoadedKernel> kernels() const { return kernels_; }
  // For a kernel that is linked but does not fit the device, says why.
  absl::StatusOr<LoadedKernel> FindKernel(std::string_view name) const;
  // Readies a kernel that is not registered. `kernel` must outlive its use.
  absl::StatusOr<LoadedKernel> Load(const Kernel& kernel);

  template <class Params>
  absl::Status Launch(const LoadedKernel& kernel, const Params& params,
                      const LaunchOptions& options) {
    return LaunchBytes(kernel, &params, sizeof(Params), options);
  }
  absl::Status LaunchBytes(const LoadedKernel& kernel, const void* params,
                           int params_bytes, const LaunchOptions& options);

  absl::StatusOr<TensorMap> EncodeTensorMap(const TensorMapSpec& spec);

  // This device's one T, made by `T(device)` on first use. A higher layer keeps
  // here what it works out from the device.
  template <class T>
  const T& Derived() {
    static constexpr char kKey = 0;
    const std::scoped_lock lock(derived_mutex_);
    for (const auto& [key, value] : derived_) {
      if (key == &kKey) return *static_cast<const T*>(value.get());
    }
    const auto made = std::make_shared<const T>(*this);
    derived_.emplace_back(&kKey, made);
    return *made;
  }

 protected:
  explicit Device(DeviceInfo info) : info_(std::move(info)) {}

  // A back end calls this once, before it hands the device out.
  absl::Status LoadRegisteredKernels();

 private:
  // Arguments have been checked, and no size is zero.
  virtual absl::StatusOr<Handle> DoAllocate(int64_t bytes) = 0;
  virtual absl::Status DoCopyToDevice(void* to, const void* from,
                                      int64_t bytes) = 0;
  virtual absl::Status DoCopyToHost(void* to, const void* from,
                                    int64_t bytes) = 0;
  virtual absl::Status DoCopyOnDevice(void* to, const void* from, int64_t bytes,
                                      Stream stream) = 0;
  virtual absl::Status DoMemset(void* to, uint8_t value, int64_t bytes,
                                Stream stream) = 0;
  virtual absl::StatusOr<bool> Reaches(const void* pointer) = 0;
  // Returns LoadedKernel::resident_blocks, which is 0 if no block fits.
  virtual absl::StatusOr<int> DoLoad(const Kernel& kernel) = 0;
  // Copies `params` before it returns.
  virtual absl::Status DoLaunch(const Kernel& kernel, const void* params,
                                const LaunchOptions& options) = 0;
  virtual absl::StatusOr<TensorMap> DoEncodeTensorMap(
      const TensorMapSpec& spec) = 0;

  DeviceInfo info_;
  std::vector<LoadedKernel> kernels_;
  std::vector<std::pair<const Kernel*, absl::Status>> left_out_;
  std::mutex derived_mutex_;
  std::vector<std::pair<const void*, std::shared_ptr<const void>>> derived_;
};

struct GpuOptions {
  // Runs this architecture's kernels, such as "sm80" on an H100. By default the
  // chip's own if they are linked, and otherwise on NVIDIA those of sm80.
  std::string architecture;
};

// Opens a GPU and loads every kernel that it can run, or says why there is
// none: Unavailable with no toolkit, driver or such GPU.
absl::StatusOr<std::unique_ptr<Device>> OpenGpu(int ordinal = 0,
                                                const GpuOptions& options = {});

}  // namespace weft

#endif  // WEFT_RUNTIME_DEVICE_H_
