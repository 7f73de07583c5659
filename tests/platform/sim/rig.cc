#include "weft/tests/platform/sim/rig.h"

#include <cstdint>
#include <cstring>

#include "absl/status/status.h"
#include "weft/platform/registry.h"
#include "weft/runtime/status.h"

namespace weft::sim {
namespace {

struct Tiny {
  using Params = TinyParams;

  static constexpr KernelInfo kInfo = {.name = "tiny", .threads = 32};
  static void Run(const Params& params) { params.body(params.scene); }
};

const Registered<Kernel> kTiny{CompileFor<Arch, Tiny>()};

}  // namespace

Rig::Rig(const Options& options)
    : device_(OpenSimulator("sm90", {.run = options}).value()),
      words_(device_->Allocate(Scene::kWords * sizeof(int32_t)).value()) {
  std::memset(words_.data(), 0, words_.bytes());
  scene_.words = static_cast<int32_t*>(words_.data());
  scene_.map = device_->EncodeTensorMap(MapSpec()).value();
}

TensorMapSpec Rig::MapSpec() const {
  return {.base = words_.data(),
          .element_bytes = 2,
          .rank = 5,
          .extents = {64, words_.bytes() / 128, 1, 1, 1},
          .stride_bytes = {0, 128, 16, 16, 16},
          .box = {64, 8, 1, 1, 1},
          .swizzle_bytes = 128};
}

absl::Status Rig::Run(const Grid& grid, Body body) {
  Kernel kernel = kTiny.value();
  kernel.info.threads = grid.threads;
  kernel.info.shared_bytes = grid.shared_bytes;
  kernel.info.cluster_blocks = grid.cluster_blocks;
  WEFT_ASSIGN_OR_RETURN(const LoadedKernel loaded, device_->Load(kernel));
  absl::Status status =
      device_->Launch(loaded, TinyParams{scene_, body},
                      {.blocks = grid.blocks, .dependent = grid.dependent});
  for (const LaunchReport& report : device().TakeReports()) report_ = report;
  return status;
}

}  // namespace weft::sim
