// The manual's samples that belong to no example. They are compiled, not run.

#include <memory>

#include "gtest/gtest.h"
#include "weft/matmul/matmul.h"      // @weft//matmul
#include "weft/runtime/device.h"     // @weft//runtime
#include "weft/runtime/simulator.h"  // @weft//matmul:simulator

namespace snippets {

absl::Status OnGpu(const weft::Bf16* x, const weft::Bf16* w, const float* b,
                   weft::Bf16* y, int tokens, int hidden, int features,
                   void* stream) {
  absl::StatusOr<std::unique_ptr<weft::Device>> gpu = weft::OpenGpu(0);
  if (!gpu.ok()) return gpu.status();

  // out = activation(alpha * lhs * rhs + beta * acc + bias)
  absl::Status status = weft::Matmul(
      **gpu,
      {.lhs = weft::RowMajor(x, {tokens, hidden}),  // x is a const weft::Bf16*
       .rhs = weft::ColMajor(w, {hidden, features}),
       .out = weft::RowMajor(y, {tokens, features}),
       .bias = weft::RowMajor(b, {features}),
       .activation = weft::Activation::kRelu},
      {.stream = stream});
  return status;
}

absl::Status OnSimulator(const weft::Problem& problem) {
  absl::StatusOr<std::unique_ptr<weft::Device>> device =
      weft::OpenSimulator("sm90");
  if (!device.ok()) return device.status();
  absl::Status status = weft::Matmul(**device, problem);
  return status;
}

void ExpectNoBankConflicts(weft::Device& device) {
  for (const weft::sim::LaunchReport& launch :
       weft::Simulator::From(device)->TakeReports()) {
    for (const weft::sim::LineReport& line : launch.lines) {
      if (line.source.instruction != "LoadMatrices") continue;
      EXPECT_EQ(line.counts.bank_conflicts, 0);
    }
  }
}

}  // namespace snippets
