#include "weft/tests/support/devices.h"

#include <cstdlib>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "weft/platform/registry.h"
#include "weft/runtime/simulator.h"

namespace weft::test {

TestDevice TestDevice::Of(const Kernel& kernel) {
  return {kernel.simulated_entry != nullptr, kernel.architecture};
}

std::string TestDevice::Name() const {
  return (simulated ? "sim_" : "gpu_") + architecture;
}

absl::StatusOr<std::unique_ptr<Device>> TestDevice::Open() const {
  if (simulated) {
    return OpenSimulator(architecture,
                         {.multiprocessors = 4, .run = {.seed = 1}});
  }
  auto gpu = OpenGpu(0, {.architecture = architecture});
  // The only argument that can be wrong is the architecture.
  if (!absl::IsInvalidArgument(gpu.status())) return gpu;
  return absl::UnavailableError(gpu.status().message());
}

std::vector<TestDevice> LinkedDevices() {
  std::set<TestDevice> devices;
  Registered<Kernel>::ForEach(
      [&](const Kernel& kernel) { devices.insert(TestDevice::Of(kernel)); });
  return {devices.begin(), devices.end()};
}

bool IsLongRun() { return std::getenv("WEFT_LONG_RUN") != nullptr; }

}  // namespace weft::test
