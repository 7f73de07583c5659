// Multiplies two small matrices on the simulator, and fails if the product is
// wrong or if a kernel that was not asked for is linked.

#include <array>
#include <iostream>
#include <string>

#include "runtime/device.h"
#include "weft/matmul/matmul.h"
#include "weft/runtime/device.h"
#include "weft/runtime/simulator.h"

namespace {

struct Matrices {
  std::array<float, 6> lhs = {1, 2, 3, 4, 5, 6};
  std::array<float, 6> rhs = {7, 8, 9, 10, 11, 12};
  std::array<float, 4> out = {};
};

absl::Status Run() {
  auto opened = weft::OpenSimulator(consumer::kArchitecture);
  if (!opened.ok()) return opened.status();
  weft::Device& device = **opened;
  for (const std::string& name : weft::KernelNames(device)) {
    if (name.contains("mma")) {
      return absl::InternalError(name + " is not a portable kernel");
    }
  }

  Matrices host;
  auto buffer = device.Allocate(sizeof host);
  if (!buffer.ok()) return buffer.status();
  auto* there = static_cast<Matrices*>(buffer->data());
  absl::Status status = device.CopyToDevice(there, &host, sizeof host);
  status.Update(
      weft::Matmul(device, {.lhs = weft::RowMajor(there->lhs.data(), {2, 3}),
                            .rhs = weft::RowMajor(there->rhs.data(), {3, 2}),
                            .out = weft::RowMajor(there->out.data(), {2, 2})}));
  status.Update(device.CopyToHost(&host, there, sizeof host));
  if (host.out != std::array<float, 4>{58, 64, 139, 154}) {
    status.Update(absl::InternalError("the product is wrong"));
  }
  return status;
}

}  // namespace

int main() {
  const absl::Status status = Run();
  std::cout << status << "\n";
  return status.ok() ? 0 : 1;
}
