// Checks the kernel on every simulator that it was built for, or on a GPU if
// the argument is `gpu`. Small integers make the comparison exact.

#include "gather_max.h"

#include <algorithm>
#include <cmath>
#include <iostream>
#include <memory>
#include <random>
#include <string_view>

#include "weft/platform/convert.h"
#include "weft/runtime/device.h"
#include "weft/runtime/simulator.h"
#include "weft/runtime/status.h"

namespace {

// Every extent ends within a block, and there are more steps than stages.
constexpr int kTableRows = 50, kIds = 75, kKeys = 130, kDepth = 101;
constexpr int kPitch = 104;

struct Tensors {
  alignas(16) weft::Bf16 table[kTableRows][kPitch];
  alignas(16) weft::Bf16 keys[kKeys][kPitch];
  float best[kIds];
  int ids[kIds];
};

// Keys are positive, so with a row of negative numbers the zeros that pad the
// last block of keys would win if they were counted.
void Fill(Tensors& tensors, unsigned seed) {
  std::mt19937 random(seed);
  const auto fill = [&](auto& row, int least) {
    for (weft::Bf16& element : row) {
      element =
          weft::Convert<weft::Bf16>(least + static_cast<int>(random() % 7));
    }
  };
  for (auto& row : tensors.table) fill(row, random() % 2 == 0 ? -3 : -7);
  for (auto& row : tensors.keys) fill(row, 1);
  for (int& id : tensors.ids) id = static_cast<int>(random() % kTableRows);
}

double Expected(const Tensors& tensors, int id) {
  double best = -HUGE_VAL;
  for (const auto& key : tensors.keys) {
    double sum = 0;
    for (int k = 0; k < kDepth; ++k) {
      sum += weft::ToDouble(tensors.table[id][k]) * weft::ToDouble(key[k]);
    }
    best = std::max(best, sum);
  }
  return best;
}

weft::PointerView Rows(void* data, int rows) {
  return {data, weft::DType::kBf16, rows, kDepth, kPitch, /*col_stride=*/1};
}

absl::Status Launch(weft::Device& device, Tensors* there) {
  const GatherMaxParams params = {.table = Rows(there->table, kIds),
                                  .keys = Rows(there->keys, kKeys),
                                  .ids = there->ids,
                                  .best = there->best};
  const int blocks = weft::CeilDiv(kIds, GatherMaxParams::kRowsPerBlock);
  WEFT_ASSIGN_OR_RETURN(const auto kernel, device.FindKernel("gather_max"));
  return device.Launch(kernel, params, {.blocks = blocks});
}

absl::Status Check(absl::StatusOr<std::unique_ptr<weft::Device>> opened) {
  WEFT_ASSIGN_OR_RETURN(const auto device, std::move(opened));
  Tensors host = {};
  Fill(host, /*seed=*/1);
  WEFT_ASSIGN_OR_RETURN(const auto buffer, device->Allocate(sizeof host));
  auto* there = static_cast<Tensors*>(buffer.data());
  WEFT_RETURN_IF_ERROR(device->CopyToDevice(there, &host, sizeof host));
  WEFT_RETURN_IF_ERROR(Launch(*device, there));
  WEFT_RETURN_IF_ERROR(device->CopyToHost(&host, there, sizeof host));
  for (int i = 0; i < kIds; ++i) {
    const double expected = Expected(host, host.ids[i]);
    if (host.best[i] != expected) {
      return absl::InternalError(
          absl::StrFormat("best[%d] is %g, not %g", i, host.best[i], expected));
    }
  }
  return absl::OkStatus();
}

}  // namespace

int main(int argc, char** argv) {
  int passed = 0, failed = 0;
  const auto report = [&](const char* device, const absl::Status& status) {
    std::cout << device << ": " << status << "\n";
    ++(status.ok() ? passed : failed);
  };
  if (argc > 1 && std::string_view(argv[1]) == "gpu") {
    report("gpu", Check(weft::OpenGpu()));
  } else {
    weft::Registered<weft::Kernel>::ForEach([&](const weft::Kernel& kernel) {
      if (kernel.simulated_entry == nullptr) return;
      report(kernel.architecture,
             Check(weft::OpenSimulator(kernel.architecture)));
    });
  }
  return passed > 0 && failed == 0 ? 0 : 1;
}
