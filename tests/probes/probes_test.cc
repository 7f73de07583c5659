// Makes two tests of each probe and architecture. `sim_sm90.ldmatrix` holds the
// simulator to the probe's expectation, and `gpu_sm90.ldmatrix` holds a GPU to
// the simulator. Probes of rounding go to suites that end in `_numerics`.

#include <memory>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "gtest/gtest.h"
#include "weft/platform/architecture.h"
#include "weft/platform/registry.h"
#include "weft/runtime/device.h"
#include "weft/runtime/simulator.h"
#include "weft/runtime/status.h"
#include "weft/tests/probes/probe.h"
#include "weft/tests/probes/trial.h"

namespace weft::probes {
namespace {

absl::Status CheckGpu(Device& gpu, Device& simulator, const Trial& trial) {
  WEFT_ASSIGN_OR_RETURN(const Bytes simulated, RunTrial(simulator, trial));
  WEFT_ASSIGN_OR_RETURN(const Bytes real, RunTrial(gpu, trial));
  return Compare(trial, real, simulated);
}

class ProbeTest : public testing::Test {
 public:
  ProbeTest(Probe probe, const char* architecture, bool on_gpu)
      : probe_(std::move(probe)),
        architecture_(architecture),
        on_gpu_(on_gpu) {}

 private:
  void SetUp() override {
    if (!on_gpu_) return;
    auto gpu = OpenGpu(0, {.architecture = architecture_});
    // There is none, or it is of another architecture.
    if (absl::IsUnavailable(gpu.status()) ||
        absl::IsInvalidArgument(gpu.status())) {
      GTEST_SKIP() << gpu.status().message();
    }
    ASSERT_TRUE(gpu.ok()) << gpu.status();
    gpu_ = *std::move(gpu);
  }

  void TestBody() override {
    const auto simulator = OpenSimulator(architecture_);
    ASSERT_TRUE(simulator.ok()) << simulator.status();
    const absl::StatusOr<Trials> trials = probe_.trials(**simulator);
    ASSERT_TRUE(trials.ok()) << trials.status();
    ASSERT_FALSE(trials->empty());
    for (const Trial& trial : *trials) {
      const absl::Status status = on_gpu_ ? CheckGpu(*gpu_, **simulator, trial)
                                          : Check(**simulator, trial);
      EXPECT_TRUE(status.ok())
          << trial.kernel << " " << trial.label << ": " << status;
    }
  }

  Probe probe_;
  const char* architecture_;
  bool on_gpu_;
  std::unique_ptr<Device> gpu_;
};

void RegisterProbes(const Architecture& architecture, bool on_gpu) {
  Registered<ProbeList>::ForEach([&](ProbeList list) {
    for (const Probe& probe : list(architecture)) {
      const std::string suite = std::string(on_gpu ? "gpu_" : "sim_") +
                                architecture.name +
                                (probe.numerics ? "_numerics" : "");
      testing::RegisterTest(suite.c_str(), probe.name.c_str(), nullptr, nullptr,
                            __FILE__, __LINE__,
                            [probe, name = architecture.name, on_gpu] {
                              return new ProbeTest(probe, name, on_gpu);
                            });
    }
  });
}

}  // namespace
}  // namespace weft::probes

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  for (const bool on_gpu : {true, false}) {
    for (const weft::Architecture* architecture : weft::kArchitectures) {
      if (weft::probes::IsLinked(architecture->name, on_gpu)) {
        weft::probes::RegisterProbes(*architecture, on_gpu);
      }
    }
  }
  return RUN_ALL_TESTS();
}
