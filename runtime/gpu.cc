// The Device of a real GPU, written once against platform/hip.

#include <cstdint>
#include <memory>
#include <string>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "weft/platform/hip/hip.h"
#include "weft/platform/hip/vendor.h"
#include "weft/platform/registry.h"
#include "weft/runtime/architecture_choice.h"
#include "weft/runtime/device.h"
#include "weft/runtime/status.h"

namespace weft {
namespace {

absl::Status Check(hipError_t error, const char* action,
                   const char* object = "") {
  if (error == hipSuccess) return absl::OkStatus();
  // Otherwise the program's next check of its own work would find our error.
  static_cast<void>(hipGetLastError());
  return {error == hipErrorOutOfMemory ? absl::StatusCode::kResourceExhausted
                                       : absl::StatusCode::kInternal,
          absl::StrCat(action, object, ": ", hipGetErrorString(error))};
}

// Runs `steps` on one GPU until one fails, and leaves the thread as it was.
template <class... Steps>
hipError_t Within(vendor::Context context, Steps... steps) {
  vendor::Context before = 0;
  hipError_t error = vendor::GetCurrentContext(&before);
  const bool switches = error == hipSuccess && before != context;
  if (switches) error = vendor::SetCurrentContext(context);
  ((error = error == hipSuccess ? steps() : error), ...);
  if (switches) static_cast<void>(vendor::SetCurrentContext(before));
  return error;
}

hipStream_t Native(Stream stream) {
  return static_cast<hipStream_t>(stream.native());
}

hipEvent_t Native(const Event& event) {
  return static_cast<hipEvent_t>(event.handle.get());
}

class Gpu final : public Device {
 public:
  Gpu(DeviceInfo info, vendor::Context context)
      : Device(std::move(info)), context_(context) {}

  using Device::LoadRegisteredKernels;

  absl::StatusOr<OwnedStream> CreateStream() override {
    hipStream_t stream = nullptr;
    WEFT_RETURN_IF_ERROR(Do("creating a stream", [&] {
      return hipStreamCreateWithFlags(&stream, hipStreamNonBlocking);
    }));
    return OwnedStream{Own(stream, hipStreamDestroy)};
  }

  absl::Status Synchronize(Stream stream) override {
    return Do("waiting for a stream",
              [&] { return hipStreamSynchronize(Native(stream)); });
  }

  absl::StatusOr<Event> CreateEvent() override {
    hipEvent_t event = nullptr;
    WEFT_RETURN_IF_ERROR(
        Do("creating an event", [&] { return hipEventCreate(&event); }));
    return Event{Own(event, hipEventDestroy)};
  }

  absl::Status Record(const Event& event, Stream stream) override {
    return Do("recording an event",
              [&] { return hipEventRecord(Native(event), Native(stream)); });
  }

  absl::StatusOr<double> MicrosecondsBetween(const Event& start,
                                             const Event& stop) override {
    float milliseconds = 0;
    WEFT_RETURN_IF_ERROR(Do(
        "timing events", [&] { return hipEventSynchronize(Native(stop)); },
        [&] {
          return hipEventElapsedTime(&milliseconds, Native(start),
                                     Native(stop));
        }));
    return 1e3 * milliseconds;
  }

  absl::StatusOr<Graph> Capture(
      Stream stream, absl::FunctionRef<absl::Status()> enqueue) override {
    absl::Status enqueued;
    hipGraph_t graph = nullptr;
    const absl::Status captured = Do(
        "capturing a graph",
        [&] {
          return hipStreamBeginCapture(Native(stream),
                                       hipStreamCaptureModeThreadLocal);
        },
        [&] {
          enqueued = enqueue();
          return hipStreamEndCapture(Native(stream), &graph);
        });
    const Handle owned_graph = Own(graph, hipGraphDestroy);
    WEFT_RETURN_IF_ERROR(enqueued);
    WEFT_RETURN_IF_ERROR(captured);
    hipGraphExec_t ready = nullptr;
    WEFT_RETURN_IF_ERROR(Do("instantiating a graph", [&] {
      return hipGraphInstantiateWithFlags(&ready, graph, 0);
    }));
    return Graph{Own(ready, hipGraphExecDestroy)};
  }

  absl::Status Replay(const Graph& graph, Stream stream) override {
    return Do("replaying a graph", [&] {
      return hipGraphLaunch(static_cast<hipGraphExec_t>(graph.handle.get()),
                            Native(stream));
    });
  }

 private:
  template <class... Steps>
  absl::Status Do(const char* action, Steps... steps) const {
    return Check(Within(context_, steps...), action);
  }

  template <class T>
  Handle Own(T* object, hipError_t (*release)(T*)) const {
    return {object, [context = context_, release](void* owned) {
              static_cast<void>(Within(
                  context, [&] { return release(static_cast<T*>(owned)); }));
            }};
  }

  absl::StatusOr<Handle> DoAllocate(int64_t bytes) override {
    void* memory = nullptr;
    WEFT_RETURN_IF_ERROR(
        Do(absl::StrCat("allocating ", bytes, " bytes").c_str(),
           [&] { return hipMalloc(&memory, bytes); }));
    return Own(memory, hipFree);
  }

  // A copy is ordered with the default stream only, and one from pageable
  // memory may return before it has landed.
  absl::Status DoCopyToDevice(void* to, const void* from,
                              int64_t bytes) override {
    return Do(
        "copying to the GPU", hipDeviceSynchronize,
        [&] { return hipMemcpy(to, from, bytes, hipMemcpyHostToDevice); },
        hipDeviceSynchronize);
  }

  absl::Status DoCopyToHost(void* to, const void* from,
                            int64_t bytes) override {
    return Do("copying from the GPU", hipDeviceSynchronize, [&] {
      return hipMemcpy(to, from, bytes, hipMemcpyDeviceToHost);
    });
  }

  absl::Status DoCopyOnDevice(void* to, const void* from, int64_t bytes,
                              Stream stream) override {
    return Do("copying within the GPU", [&] {
      return hipMemcpyAsync(to, from, bytes, hipMemcpyDeviceToDevice,
                            Native(stream));
    });
  }

  absl::Status DoMemset(void* to, uint8_t value, int64_t bytes,
                        Stream stream) override {
    return Do("filling memory",
              [&] { return hipMemsetAsync(to, value, bytes, Native(stream)); });
  }

  absl::StatusOr<bool> Reaches(const void* pointer) override {
    hipPointerAttribute_t attributes = {};
    const hipError_t error = Within(context_, [&] {
      return hipPointerGetAttributes(&attributes, pointer);
    });
    const absl::Status asked = Check(error, "looking up a pointer");
    // Before ROCm 6, this is the answer for pageable memory.
    if (error == hipErrorInvalidValue) return false;
    WEFT_RETURN_IF_ERROR(asked);
    return attributes.devicePointer != nullptr;
  }

  absl::StatusOr<int> DoLoad(const Kernel& kernel) override {
    int resident_blocks = 0;
    const hipError_t error = Within(context_, [&] {
      return vendor::LoadKernel(kernel, info().multiprocessors,
                                &resident_blocks);
    });
    WEFT_RETURN_IF_ERROR(Check(error, "loading ", kernel.info.name.c_str()));
    return resident_blocks;
  }

  absl::Status DoLaunch(const Kernel& kernel, const void* params,
                        const LaunchOptions& options) override {
    const hipError_t error = Within(context_, [&] {
      return vendor::LaunchKernel(kernel, params,
                                  static_cast<uint32_t>(options.blocks),
                                  Native(options.stream), options.dependent);
    });
    return Check(error, "launching ", kernel.info.name.c_str());
  }

  absl::StatusOr<TensorMap> DoEncodeTensorMap(
      const TensorMapSpec& spec) override {
    TensorMap map;
    WEFT_RETURN_IF_ERROR(Do("encoding a tensor map", [&] {
      return vendor::EncodeTensorMap(spec, &map);
    }));
    return map;
  }

  vendor::Context context_;
};

absl::Status CheckOrdinal(int ordinal) {
  if (ordinal < 0) return Invalid("OpenGpu: ordinal is %d", ordinal);
  int count = 0;
  const absl::Status counted = Check(hipGetDeviceCount(&count), "no GPU");
  if (!counted.ok()) return absl::UnavailableError(counted.message());
  if (ordinal >= count) {
    return absl::UnavailableError(
        absl::StrCat("no GPU ", ordinal, ": this process sees ", count));
  }
  return absl::OkStatus();
}

absl::StatusOr<int> Attribute(hipDeviceAttribute_t attribute, int ordinal) {
  int value = 0;
  WEFT_RETURN_IF_ERROR(Check(hipDeviceGetAttribute(&value, attribute, ordinal),
                             "reading the GPU's attributes"));
  return value;
}

absl::StatusOr<DeviceInfo> Describe(int ordinal, const GpuOptions& options) {
  vendor::Chip chip;
  WEFT_RETURN_IF_ERROR(Check(vendor::DescribeChip(ordinal, &chip),
                             "reading the GPU's properties"));
  ArchitectureChoice choice = {.own = chip.architecture,
                               .older = chip.older_architecture,
                               .forced = options.architecture};
  Registered<Kernel>::ForEach([&](const Kernel& kernel) {
    if (kernel.gpu_entry != nullptr) choice.linked.insert(kernel.architecture);
  });
  WEFT_ASSIGN_OR_RETURN(const Architecture facts, ChooseArchitecture(choice));
  DeviceInfo info = {.name = chip.name,
                     .architecture = facts,
                     .shared_bytes = chip.shared_bytes,
                     .max_threads_per_launch = chip.max_threads_per_launch,
                     .memory_bytes_per_second = chip.memory_bytes_per_second};
  if (chip.shared_bytes_per_multiprocessor != 0) {
    info.shared_bytes_per_multiprocessor = chip.shared_bytes_per_multiprocessor;
  }
  WEFT_ASSIGN_OR_RETURN(
      info.multiprocessors,
      Attribute(hipDeviceAttributeMultiprocessorCount, ordinal));
  WEFT_ASSIGN_OR_RETURN(info.l2_bytes,
                        Attribute(hipDeviceAttributeL2CacheSize, ordinal));
  WEFT_ASSIGN_OR_RETURN(const int clock_khz,
                        Attribute(hipDeviceAttributeClockRate, ordinal));
  info.clock_hz = 1e3 * clock_khz;
  return info;
}

}  // namespace

absl::StatusOr<std::unique_ptr<Device>> OpenGpu(int ordinal,
                                                const GpuOptions& options) {
  WEFT_RETURN_IF_ERROR(CheckOrdinal(ordinal));
  WEFT_ASSIGN_OR_RETURN(DeviceInfo info, Describe(ordinal, options));
  vendor::Context context = 0;
  WEFT_RETURN_IF_ERROR(
      Check(vendor::OpenContext(ordinal, &context), "opening the GPU"));
  auto gpu = std::make_unique<Gpu>(std::move(info), context);
  WEFT_RETURN_IF_ERROR(gpu->LoadRegisteredKernels());
  return gpu;
}

}  // namespace weft
