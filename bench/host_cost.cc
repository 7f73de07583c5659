// Times what a call costs the calling thread. Without a GPU only planning is
// timed, since a simulator's launches say nothing about a real one's.

#include <benchmark/benchmark.h>

#include <iostream>
#include <string>
#include <utility>

#include "absl/flags/flag.h"
#include "weft/bench/baseline/baselines.h"
#include "weft/bench/check/workload.h"
#include "weft/bench/program.h"
#include "weft/bench/rig.h"
#include "weft/matmul/matmul.h"
#include "weft/runtime/status.h"

ABSL_FLAG(std::string, device, "", "As for //bench:matmul");

namespace weft::bench {
namespace {

// Few enough that the driver's queue never fills, which would time the GPU.
constexpr int kCallsBetweenWaits = 128;

class HostCosts {
 public:
  explicit HostCosts(const Rig& rig) : rig_(rig) {}

  void Add(const char* name, Work call) {
    benchmark::RegisterBenchmark(
        name,
        [this, call = std::move(call)](benchmark::State& state) {
          const absl::Status status = Time(call, state);
          if (!status.ok()) state.SkipWithError(status.ToString().c_str());
          status_.Update(status);
        })
        ->UseRealTime()
        ->Unit(benchmark::kMicrosecond);
  }

  absl::Status Run() {
    benchmark::RunSpecifiedBenchmarks();
    benchmark::ClearRegisteredBenchmarks();
    return status_;
  }

 private:
  absl::Status Time(const Work& call, benchmark::State& state) const {
    while (state.KeepRunningBatch(kCallsBetweenWaits)) {
      for (int index = 0; index < kCallsBetweenWaits; ++index) {
        WEFT_RETURN_IF_ERROR(call());
      }
      state.PauseTiming();
      const absl::Status drained = rig_.device->Synchronize(rig_.stream);
      state.ResumeTiming();
      WEFT_RETURN_IF_ERROR(drained);
    }
    return absl::OkStatus();
  }

  const Rig& rig_;
  absl::Status status_;
};

absl::StatusOr<int> Main() {
  WEFT_ASSIGN_OR_RETURN(Rig rig,
                        Rig::Open(absl::GetFlag(FLAGS_device), std::cerr));
  WEFT_RETURN_IF_ERROR(rig.PrepareToRun());
  rig.PrepareToTime(std::cerr);
  Device& device = *rig.device;
  const Product product = {.m = 512, .n = 512, .k = 512};
  WEFT_ASSIGN_OR_RETURN(Workload workload,
                        Workload::Create(device, product, 2));
  const Problem problem = ProblemOf(product, workload.At(0));
  const Options options = {.stream = rig.stream, .workspace = rig.workspace};
  WEFT_ASSIGN_OR_RETURN(const Plan plan, MakePlan(device, problem, options));

  HostCosts costs(rig);
  costs.Add("MakePlan",
            [&] { return MakePlan(device, problem, options).status(); });
  // The search is longest where many ways come close.
  for (const auto& [name, other] :
       {std::pair{"ChooseLarge", Product{.m = 4096, .n = 4096, .k = 4096}},
        {"ChooseMid", {.m = 700, .n = 896, .k = 4864}},
        {"ChooseSkinny", {.m = 16, .n = 4096, .k = 4096}},
        {"ChooseDeep", {.m = 8, .n = 512, .k = 500000}},
        {"ChooseUnaligned", {.m = 4095, .n = 4095, .k = 4095}}}) {
    costs.Add(name, [&, unplaced = ProblemOf(other)] {
      return MakePlanWithoutMemory(device, unplaced, options).status();
    });
  }
  if (rig.clock) {
    WEFT_ASSIGN_OR_RETURN(const LoadedKernel empty, device.FindKernel("empty"));
    costs.Add("BareLaunch", [&, empty] {
      return device.Launch(empty, 0, {.stream = rig.stream});
    });
    costs.Add("RunPlan", [&] { return plan.Run(); });
    costs.Add("RunPlanOnNewPointers", [&] { return plan.Run(workload.At(1)); });
    costs.Add("Matmul", [&] { return Matmul(device, problem, options); });
  }
  Baselines baselines(rig, workload);
  if (rig.peer) {
    WEFT_ASSIGN_OR_RETURN(const Baseline call, baselines.OfCalls());
    costs.Add("PeerWithCachedChoice",
              [choice = call.choices.front()] { return choice(0); });
  }
  WEFT_RETURN_IF_ERROR(costs.Run());
  return 0;
}

}  // namespace
}  // namespace weft::bench

int main(int argc, char** argv) {
  return weft::bench::RunProgram(
      argc, argv, "Times the host's part of a 512x512x512 bf16 product.",
      weft::bench::Main);
}
