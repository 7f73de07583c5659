// A device that runs kernels on the CPU and checks every instruction. It gives
// results, faults and counts, and never a speed.

#ifndef WEFT_RUNTIME_SIMULATOR_H_
#define WEFT_RUNTIME_SIMULATOR_H_

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "weft/platform/sim/report.h"
#include "weft/runtime/device.h"

namespace weft {

struct SimulatorOptions {
  // By default a typical chip's. With few, persistent kernels loop over many
  // blocks even on a small problem.
  int multiprocessors = 0;
  // The seed, the instruction budget and so on.
  sim::Options run;
};

// A launch runs on the calling thread before the call returns, and returns its
// own fault as an Internal error. The device stays usable.
class Simulator : public Device {
 public:
  // Null if `device` is a GPU.
  static Simulator* From(Device& device) {
    return device.info().simulated ? static_cast<Simulator*>(&device) : nullptr;
  }

  // Applies to later launches.
  virtual void SetRunOptions(const sim::Options& options) = 0;

  // Limits what kernels may do with part of an allocation. Copies and fills by
  // the host are not limited.
  virtual absl::Status Permit(const void* data, int64_t bytes,
                              sim::Permission permission) = 0;

  // The reports of the launches since the last call, oldest first. Only the
  // newest kMaxReports are kept.
  static constexpr int kMaxReports = 64;
  virtual std::vector<sim::LaunchReport> TakeReports() = 0;

 protected:
  using Device::Device;
};

// `architecture` is a name such as "sm90" or "gfx942".
absl::StatusOr<std::unique_ptr<Device>> OpenSimulator(
    std::string_view architecture, const SimulatorOptions& options = {});

}  // namespace weft

#endif  // WEFT_RUNTIME_SIMULATOR_H_
