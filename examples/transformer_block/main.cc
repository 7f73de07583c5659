// Runs one transformer block on random weights, and checks its output:
//
//   bazel run //examples/transformer_block -- sm90|gfx942|gpu

#include <cmath>
#include <iostream>
#include <memory>
#include <random>
#include <string>
#include <vector>

#include "weft/examples/transformer_block/block.h"
#include "weft/examples/transformer_block/reference.h"
#include "weft/platform/convert.h"
#include "weft/runtime/simulator.h"
#include "weft/runtime/status.h"

namespace transformer {
namespace {

// Five roundings to bf16 lie on the way, each by at most 2^-8 of a value.
// Being independent, they should add up to well under two such steps.
constexpr double kTolerance = 0x1p-7;

// Scaled so that every term of the output matters about as much as the others.
void Fill(Tensors& t, unsigned seed) {
  std::mt19937 random(seed);
  std::normal_distribution<float> normal;
  const auto fill = [&]<int kIn, int kOut>(Layer<kIn, kOut>& layer) {
    for (float& bias : layer.bias) bias = normal(random) / 2;
    for (auto& row : layer.weight) {
      for (weft::Bf16& weight : row) {
        weight = weft::Convert<weft::Bf16>(normal(random) / std::sqrt(kIn));
      }
    }
  };
  fill(t.to_qkv);
  fill(t.from_heads);
  fill(t.to_gate_and_up);
  fill(t.down);
  for (int token = 0; token < kTokens; ++token) {
    for (float& value : t.residual[token]) value = normal(random);
    for (int other = 0; other < kTokens; ++other) {
      t.mask[token][other] = other > token ? -HUGE_VALF : 0;
    }
  }
}

// Each token's error is measured against the length of its output.
absl::Status Compare(const Tensors& actual, const std::vector<Row>& expected) {
  double worst = 0;
  for (int token = 0; token < kTokens; ++token) {
    const Row& row = expected[token];
    Row miss = row;
    for (int i = 0; i < kHidden; ++i) miss[i] -= actual.residual[token][i];
    const double error = std::sqrt((miss * miss).sum() / (row * row).sum());
    if (!(error <= kTolerance)) {
      return absl::InternalError(
          absl::StrFormat("token %d has a relative error of %g", token, error));
    }
    worst = std::fmax(worst, error);
  }
  std::cout << "The largest relative error of a token is " << worst << "\n";
  return absl::OkStatus();
}

absl::Status Run(const std::string& name) {
  const auto host = std::make_unique<Tensors>();
  Fill(*host, /*seed=*/1);
  const std::vector<Row> expected = ReferenceBlock(*host);

  WEFT_ASSIGN_OR_RETURN(const auto device, name == "gpu"
                                               ? weft::OpenGpu()
                                               : weft::OpenSimulator(name));
  WEFT_ASSIGN_OR_RETURN(const auto buffer, device->Allocate(sizeof(Tensors)));
  auto& there = *static_cast<Tensors*>(buffer.data());
  WEFT_RETURN_IF_ERROR(device->CopyToDevice(&there, host.get(), sizeof there));
  WEFT_RETURN_IF_ERROR(RunBlock(*device, there));
  WEFT_RETURN_IF_ERROR(device->CopyToHost(host.get(), &there, sizeof there));
  return Compare(*host, expected);
}

}  // namespace
}  // namespace transformer

int main(int argc, char** argv) {
  const absl::Status status = transformer::Run(argc > 1 ? argv[1] : "sm90");
  if (!status.ok()) std::cerr << status << "\n";
  return status.ok() ? 0 : 1;
}
