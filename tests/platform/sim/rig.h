// Runs a plain function as a kernel on the simulated sm90.

#ifndef WEFT_TESTS_PLATFORM_SIM_RIG_H_
#define WEFT_TESTS_PLATFORM_SIM_RIG_H_

#include <memory>

#include "absl/status/status.h"
#include "weft/platform/sim/report.h"
#include "weft/runtime/simulator.h"
#include "weft/tests/platform/sim/tiny_kernel.h"

namespace weft::sim {

// Of the one linked kernel, "tiny".
struct TinyParams {
  Scene scene;
  Body body;
};

class Rig {
 public:
  // Memory starts as zeros.
  explicit Rig(const Options& options = {});

  Simulator& device() { return *Simulator::From(*device_); }
  Scene& scene() { return scene_; }

  // What Scene::map starts as.
  TensorMapSpec MapSpec() const;

  absl::Status Run(const Grid& grid, Body body);
  // Of the last Run.
  const LaunchReport& report() const { return report_; }

 private:
  std::unique_ptr<Device> device_;
  Buffer words_;
  Scene scene_ = {};
  LaunchReport report_;
};

}  // namespace weft::sim

#endif  // WEFT_TESTS_PLATFORM_SIM_RIG_H_
