#include "weft/runtime/simulator.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <deque>
#include <functional>
#include <iterator>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <thread>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_format.h"
#include "weft/platform/sim/allocations.h"
#include "weft/platform/sim/machine.h"
#include "weft/platform/sim/nvidia_tensor_map.h"
#include "weft/runtime/status.h"

namespace weft {
namespace {

// Work runs as soon as it is queued, with the device locked.
using Work = std::function<absl::Status()>;
using Recording = std::vector<Work>;

template <class T>
Handle MakeHandle(T value) {
  return {new T(std::move(value)),
          [](void* at) { delete static_cast<T*>(at); }};
}

class SimulatedDevice final : public Simulator {
 public:
  SimulatedDevice(DeviceInfo info, sim::Options options)
      : Simulator(std::move(info)), options_(std::move(options)) {}

  using Device::LoadRegisteredKernels;

  void SetRunOptions(const sim::Options& options) override {
    const std::scoped_lock lock(mutex_);
    options_ = options;
  }

  absl::Status Permit(const void* data, int64_t bytes,
                      sim::Permission permission) override {
    if (bytes == 0) return absl::OkStatus();
    const std::scoped_lock lock(mutex_);
    WEFT_RETURN_IF_ERROR(CheckAllocated("Permit", data, bytes));
    allocations_.Permit(data, bytes, permission);
    return absl::OkStatus();
  }

  std::vector<sim::LaunchReport> TakeReports() override {
    const std::scoped_lock lock(mutex_);
    auto reports = std::exchange(reports_, {});
    return {std::move_iterator(reports.begin()),
            std::move_iterator(reports.end())};
  }

  absl::StatusOr<OwnedStream> CreateStream() override {
    return OwnedStream{MakeHandle(0)};
  }
  absl::Status Synchronize(Stream /*stream*/) override {
    return Now("Synchronize", absl::OkStatus);
  }

  absl::StatusOr<Event> CreateEvent() override { return Event{MakeHandle(0)}; }
  absl::Status Record(const Event& /*event*/, Stream stream) override {
    return Enqueue("Record", stream, absl::OkStatus);
  }
  absl::StatusOr<double> MicrosecondsBetween(const Event& /*start*/,
                                             const Event& /*stop*/) override {
    return absl::UnimplementedError("a simulator has no time");
  }

  absl::StatusOr<Graph> Capture(
      Stream stream, absl::FunctionRef<absl::Status()> enqueue) override {
    if (stream == Stream()) {
      return Invalid("Capture: the default stream cannot be captured");
    }
    const std::thread::id caller = std::this_thread::get_id();
    WEFT_RETURN_IF_ERROR(Now("Capture", [&] {
      captures_[caller].stream = stream;
      return absl::OkStatus();
    }));
    const absl::Status enqueued = enqueue();
    const std::scoped_lock lock(mutex_);
    OpenCapture capture = std::move(captures_.extract(caller).mapped());
    WEFT_RETURN_IF_ERROR(enqueued);
    WEFT_RETURN_IF_ERROR(capture.status);
    return Graph{MakeHandle(std::move(capture.recording))};
  }

  absl::Status Replay(const Graph& graph, Stream stream) override {
    if (!graph.handle) return Invalid("Replay: the graph is empty");
    return Enqueue("Replay", stream,
                   [recording = *static_cast<Recording*>(graph.handle.get())] {
                     for (const Work& work : recording) {
                       WEFT_RETURN_IF_ERROR(work());
                     }
                     return absl::OkStatus();
                   });
  }

 private:
  struct OpenCapture {
    Stream stream;
    Recording recording;
    absl::Status status;
  };

  // Runs what no graph can hold.
  absl::Status Now(const char* call, absl::FunctionRef<absl::Status()> work) {
    const std::scoped_lock lock(mutex_);
    const auto capture = captures_.find(std::this_thread::get_id());
    if (capture == captures_.end()) return work();
    return capture->second.status = absl::FailedPreconditionError(
               absl::StrFormat("%s is not work for the stream that is being "
                               "captured",
                               call));
  }

  absl::Status Enqueue(const char* call, Stream stream, Work work) {
    {
      const std::scoped_lock lock(mutex_);
      for (auto& [thread, capture] : captures_) {
        if (capture.stream != stream) continue;
        capture.recording.push_back(std::move(work));
        return absl::OkStatus();
      }
    }
    return Now(call, work);
  }

  absl::Status CheckAllocated(const char* call, const void* data,
                              int64_t bytes) const {
    if (allocations_.Holds(data, bytes)) return absl::OkStatus();
    return Invalid("%s: no allocation holds %d bytes from %s", call, bytes,
                   allocations_.Describe(reinterpret_cast<uintptr_t>(data)));
  }

  absl::StatusOr<Handle> DoAllocate(int64_t bytes) override {
    void* memory = nullptr;
    WEFT_RETURN_IF_ERROR(Now("Allocate", [&] {
      memory = allocations_.Allocate(bytes);
      if (memory != nullptr) return absl::OkStatus();
      return absl::ResourceExhaustedError(absl::StrFormat(
          "Allocate: the host has no room for %d bytes", bytes));
    }));
    return Handle(memory, [this](void* data) {
      const std::scoped_lock lock(mutex_);
      allocations_.Free(data);
    });
  }

  absl::Status Copy(const char* call, const void* on_device, void* to,
                    const void* from, int64_t bytes) {
    WEFT_RETURN_IF_ERROR(CheckAllocated(call, on_device, bytes));
    std::memmove(to, from, bytes);
    return absl::OkStatus();
  }
  absl::Status DoCopyToDevice(void* to, const void* from,
                              int64_t bytes) override {
    constexpr const char* kCall = "CopyToDevice";
    return Now(kCall, [&] { return Copy(kCall, to, to, from, bytes); });
  }
  absl::Status DoCopyToHost(void* to, const void* from,
                            int64_t bytes) override {
    constexpr const char* kCall = "CopyToHost";
    return Now(kCall, [&] { return Copy(kCall, from, to, from, bytes); });
  }
  absl::Status DoCopyOnDevice(void* to, const void* from, int64_t bytes,
                              Stream stream) override {
    static constexpr const char* kCall = "CopyOnDevice";
    return Enqueue(kCall, stream, [=, this] {
      WEFT_RETURN_IF_ERROR(CheckAllocated(kCall, from, bytes));
      return Copy(kCall, to, to, from, bytes);
    });
  }
  absl::Status DoMemset(void* to, uint8_t value, int64_t bytes,
                        Stream stream) override {
    return Enqueue("Memset", stream, [=, this] {
      WEFT_RETURN_IF_ERROR(CheckAllocated("Memset", to, bytes));
      std::memset(to, value, bytes);
      return absl::OkStatus();
    });
  }

  absl::StatusOr<bool> Reaches(const void* pointer) override {
    const std::scoped_lock lock(mutex_);
    return allocations_.Holds(pointer, 1);
  }

  // Registers are unknown here, so a multiprocessor holds the blocks that the
  // kernel was compiled for, as far as its shared memory allows.
  absl::StatusOr<int> DoLoad(const Kernel& kernel) override {
    const int fitting = info().shared_bytes_per_multiprocessor /
                        std::max(1, kernel.info.shared_bytes);
    const int blocks =
        info().multiprocessors * std::min(fitting, kernel.info.resident_blocks);
    return blocks - blocks % kernel.info.cluster_blocks;
  }

  absl::Status DoLaunch(const Kernel& kernel, const void* params,
                        const LaunchOptions& options) override {
    // Nothing among parameters is more aligned than a tensor map.
    std::vector<TensorMap> copy(kernel.params_bytes / sizeof(TensorMap) + 1);
    std::memcpy(copy.data(), params, kernel.params_bytes);
    return Enqueue("Launch", options.stream,
                   [this, &kernel, copy = std::move(copy), options] {
                     return Run(kernel, copy.data(), options);
                   });
  }

  absl::Status Run(const Kernel& kernel, const void* params,
                   const LaunchOptions& options) {
    if (reports_.size() == kMaxReports) reports_.pop_front();
    const auto fault = sim::Run({.architecture = info().architecture,
                                 .kernel = kernel,
                                 .params = params,
                                 .blocks = static_cast<int>(options.blocks),
                                 .dependent = options.dependent,
                                 .options = options_,
                                 .allocations = allocations_},
                                reports_.emplace_back());
    return fault ? absl::InternalError(*fault) : absl::OkStatus();
  }

  absl::StatusOr<TensorMap> DoEncodeTensorMap(
      const TensorMapSpec& spec) override {
    return sim::Encode(spec);
  }

  std::mutex mutex_;
  sim::Options options_;
  sim::Allocations allocations_;
  std::deque<sim::LaunchReport> reports_;
  std::map<std::thread::id, OpenCapture> captures_;
};

absl::StatusOr<Architecture> FindArchitecture(std::string_view name) {
  std::string known;
  for (const Architecture* architecture : kArchitectures) {
    if (name == architecture->name) return *architecture;
    known += (known.empty() ? "" : ", ") + std::string(architecture->name);
  }
  return Invalid("OpenSimulator: \"%s\" is none of %s", std::string(name),
                 known);
}

}  // namespace

absl::StatusOr<std::unique_ptr<Device>> OpenSimulator(
    std::string_view architecture, const SimulatorOptions& options) {
  constexpr int kMaxMultiprocessors = 65536;
  WEFT_ASSIGN_OR_RETURN(Architecture facts, FindArchitecture(architecture));
  if (options.multiprocessors < 0 ||
      options.multiprocessors > kMaxMultiprocessors) {
    return Invalid("OpenSimulator: multiprocessors is %d, not from 0 to %d",
                   options.multiprocessors, kMaxMultiprocessors);
  }
  bool linked = false;
  Registered<Kernel>::ForEach([&](const Kernel& kernel) {
    linked |= kernel.simulated_entry != nullptr &&
              kernel.architecture == architecture;
  });
  if (!linked) {
    return absl::FailedPreconditionError(absl::StrFormat(
        "this program has no kernels for the %s simulator: link some, such as "
        "@weft//matmul:simulator, and build with --config=full or "
        "--@weft//platform:%s",
        facts.name, facts.name));
  }
  DeviceInfo info = {.name = absl::StrFormat("sim:%s", facts.name),
                     .simulated = true,
                     .architecture = facts};
  if (options.multiprocessors != 0) {
    info.multiprocessors = options.multiprocessors;
  }
  auto device = std::make_unique<SimulatedDevice>(std::move(info), options.run);
  WEFT_RETURN_IF_ERROR(device->LoadRegisteredKernels());
  return std::unique_ptr<Device>(std::move(device));
}

}  // namespace weft
