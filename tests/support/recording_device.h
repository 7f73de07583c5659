// A device that runs nothing and has no memory, but keeps what it is asked to
// launch. It takes the simulator's kernels, within whatever limits a test sets.

#ifndef WEFT_TESTS_SUPPORT_RECORDING_DEVICE_H_
#define WEFT_TESTS_SUPPORT_RECORDING_DEVICE_H_

#include <cstdint>
#include <cstring>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "weft/runtime/device.h"

namespace weft::test {

class RecordingDevice final : public Device {
 public:
  struct Launched {
    template <class Params>
    Params As() const {
      Params params;
      std::memcpy(static_cast<void*>(&params), bytes.data(),
                  Min(sizeof(Params), bytes.size()));
      return params;
    }

    const Kernel* kernel;
    LaunchOptions options;
    std::vector<char> bytes;
  };

  static DeviceInfo Like(const Architecture& architecture) {
    return {
        .name = "recorder", .simulated = true, .architecture = architecture};
  }

  // A kernel with more than `max_threads` is taken to lack registers.
  explicit RecordingDevice(DeviceInfo limits, int max_threads = 1024)
      : Device(std::move(limits)), max_threads_(max_threads) {
    loaded = LoadRegisteredKernels();
  }

  absl::StatusOr<OwnedStream> CreateStream() override { return Refuse(); }
  absl::Status Synchronize(Stream) override { return Refuse(); }
  absl::StatusOr<Event> CreateEvent() override { return Refuse(); }
  absl::Status Record(const Event&, Stream) override { return Refuse(); }
  absl::StatusOr<double> MicrosecondsBetween(const Event&,
                                             const Event&) override {
    return Refuse();
  }
  absl::StatusOr<Graph> Capture(Stream,
                                absl::FunctionRef<absl::Status()>) override {
    return Refuse();
  }
  absl::Status Replay(const Graph&, Stream) override { return Refuse(); }

  absl::Status loaded;
  int loads = 0;
  bool recording = true;
  std::vector<Launched> launches;
  std::vector<TensorMapSpec> maps;

 private:
  static absl::Status Refuse() {
    return absl::InternalError("a recording device only launches");
  }

  absl::StatusOr<Handle> DoAllocate(int64_t) override { return Refuse(); }
  absl::Status DoCopyToDevice(void*, const void*, int64_t) override {
    return Refuse();
  }
  absl::Status DoCopyToHost(void*, const void*, int64_t) override {
    return Refuse();
  }
  absl::Status DoCopyOnDevice(void*, const void*, int64_t, Stream) override {
    return Refuse();
  }
  absl::Status DoMemset(void*, uint8_t, int64_t, Stream) override {
    return Refuse();
  }
  absl::StatusOr<bool> Reaches(const void*) override { return Refuse(); }

  absl::StatusOr<int> DoLoad(const Kernel& kernel) override {
    ++loads;
    if (kernel.info.threads > max_threads_) return 0;
    const int blocks = info().multiprocessors * kernel.info.resident_blocks;
    return blocks - blocks % kernel.info.cluster_blocks;
  }
  absl::Status DoLaunch(const Kernel& kernel, const void* params,
                        const LaunchOptions& options) override {
    const auto* bytes = static_cast<const char*>(params);
    if (recording) {
      launches.push_back(
          {&kernel, options, {bytes, bytes + kernel.params_bytes}});
    }
    return absl::OkStatus();
  }
  absl::StatusOr<TensorMap> DoEncodeTensorMap(
      const TensorMapSpec& spec) override {
    if (recording) maps.push_back(spec);
    return TensorMap{{reinterpret_cast<uintptr_t>(spec.base)}};
  }

  int max_threads_;
};

}  // namespace weft::test

#endif  // WEFT_TESTS_SUPPORT_RECORDING_DEVICE_H_
