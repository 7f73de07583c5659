// One linear layer, y = relu(x * w + b), on a simulator or a GPU:
//
//   bazel run //examples:quickstart
//   bazel run //examples:quickstart -- gpu

#include <array>
#include <iostream>
#include <string>

#include "weft/matmul/matmul.h"
#include "weft/runtime/device.h"
#include "weft/runtime/simulator.h"
#include "weft/runtime/status.h"

namespace {

// The pointers are to device memory, and the call only queues the work.
absl::Status Linear(weft::Device& device, const float* x, const float* w,
                    const float* b, float* y, int tokens, int hidden,
                    int features) {
  // y = relu(x * w + b)
  absl::Status status =
      weft::Matmul(device, {.lhs = weft::RowMajor(x, {tokens, hidden}),
                            .rhs = weft::ColMajor(w, {hidden, features}),
                            .out = weft::RowMajor(y, {tokens, features}),
                            .bias = weft::RowMajor(b, {features}),
                            .activation = weft::Activation::kRelu});
  return status;
}

struct Tensors {
  std::array<float, 6> x = {1, 2, 3, 4, 5, 6};
  std::array<float, 6> w = {1, 0, 1, 0, -2, 1};  // One feature after another.
  std::array<float, 2> b = {10, 2};
  std::array<float, 4> y = {};
};

absl::Status Run(const std::string& name) {
  WEFT_ASSIGN_OR_RETURN(const auto device, name == "gpu"
                                               ? weft::OpenGpu()
                                               : weft::OpenSimulator(name));
  Tensors host;
  WEFT_ASSIGN_OR_RETURN(const auto buffer, device->Allocate(sizeof host));
  auto* there = static_cast<Tensors*>(buffer.data());

  WEFT_RETURN_IF_ERROR(device->CopyToDevice(there, &host, sizeof host));
  WEFT_RETURN_IF_ERROR(Linear(*device, there->x.data(), there->w.data(),
                              there->b.data(), there->y.data(), /*tokens=*/2,
                              /*hidden=*/3, /*features=*/2));
  WEFT_RETURN_IF_ERROR(device->CopyToHost(&host, there, sizeof host));

  std::cout << "On " << device->info().name << ", y is";
  for (const float value : host.y) std::cout << " " << value;
  std::cout << "\n";
  return host.y == std::array<float, 4>{14, 1, 20, 0}
             ? absl::OkStatus()
             : absl::InternalError("y should be 14 1 20 0");
}

}  // namespace

int main(int argc, char** argv) {
  const absl::Status status = Run(argc > 1 ? argv[1] : "sm90");
  if (!status.ok()) std::cerr << status << "\n";
  return status.ok() ? 0 : 1;
}
