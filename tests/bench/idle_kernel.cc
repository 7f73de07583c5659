// A simulated catalogue kernel that writes nothing, for the benchmark to catch.

#include "weft/matmul/global/arguments.h"
#include "weft/matmul/kernels/entry.h"
#include "weft/platform/registry.h"

namespace weft {
namespace {

const Registered<Kernel> kIdle({.info = {.name = "idle", .threads = 32},
                                .architecture = kSm90.name,
                                .params_bytes = sizeof(Arguments),
                                .simulated_entry = [](const void*) {}});

const Registered<CatalogueEntry> kEntry(
    {.spec = {kSm90, {DType::kBf16}, {.block = {16, 32, 8}}},
     .kernel = &kIdle.value()});

}  // namespace
}  // namespace weft
