// Checks and times products through the public API. See docs/benchmark.md.

#include "weft/matmul/matmul.h"

#include <algorithm>
#include <iostream>
#include <string>
#include <utility>
#include <vector>

#include "weft/bench/flags.h"
#include "weft/bench/input/default_shapes.h"
#include "weft/bench/input/shapes_file.h"
#include "weft/bench/program.h"
#include "weft/bench/rig.h"
#include "weft/bench/session.h"
#include "weft/bench/tuner.h"
#include "weft/runtime/status.h"

namespace weft::bench {
namespace {

absl::Status CheckKernelNames(const Device& device, Selection selection) {
  const std::vector<std::string> known = KernelNames(device);
  std::vector<std::string> named = std::move(selection.skipped);
  if (!selection.kernel.empty()) named.push_back(selection.kernel);
  for (const std::string& name : named) {
    if (std::ranges::contains(known, name)) continue;
    return Invalid("%s has no kernel \"%s\"; --list_kernels names those it has",
                   device.info().name, name);
  }
  return absl::OkStatus();
}

absl::StatusOr<std::vector<Product>> DefaultProducts(bool simulated,
                                                     const Variant& variant) {
  WEFT_ASSIGN_OR_RETURN(Shapes shapes,
                        ParseShapes(simulated ? kSimulatorShapes : kGpuShapes));
  std::vector<Product> products = std::move(shapes.products);
  for (Product& product : products) {
    WEFT_RETURN_IF_ERROR(Apply(variant, product));
  }
  if (variant != Variant()) return products;
  WEFT_ASSIGN_OR_RETURN(
      shapes,
      ParseShapes(simulated ? kSimulatorInferenceShapes : kGpuInferenceShapes));
  products.insert(products.end(), shapes.products.begin(),
                  shapes.products.end());
  return products;
}

absl::StatusOr<int> Main() {
  WEFT_ASSIGN_OR_RETURN(Request request, RequestFromFlags(std::cerr));
  WEFT_ASSIGN_OR_RETURN(Rig rig, Rig::Open(request.device, std::cerr));
  if (request.list_kernels) {
    for (const std::string& name : KernelNames(*rig.device)) {
      std::cout << name << '\n';
    }
    return 0;
  }
  WEFT_RETURN_IF_ERROR(
      CheckKernelNames(*rig.device, request.settings.selection));
  if (request.products.empty()) {
    WEFT_ASSIGN_OR_RETURN(
        request.products,
        DefaultProducts(rig.device->info().simulated, request.variant));
  }
  WEFT_ASSIGN_OR_RETURN(const Tuning tuning,
                        PrepareTuning(*rig.device, request, std::cerr));
  if (!request.sweep.empty()) return 0;
  request.settings.selection.tuning = &tuning;
  WEFT_ASSIGN_OR_RETURN(const bool right, RunSession(rig, request, std::cout));
  return right ? 0 : 1;
}

}  // namespace
}  // namespace weft::bench

int main(int argc, char** argv) {
  return weft::bench::RunProgram(
      argc, argv,
      "Checks matrix products, and times them beside the vendor's library.",
      weft::bench::Main);
}
