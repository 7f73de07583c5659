// Holds the main loop of every kernel with vector loads to no bank conflicts
// and to sectors that are used whole.

#include <cstdint>
#include <string_view>

#include "gtest/gtest.h"
#include "weft/matmul/kernels/entry.h"
#include "weft/matmul/matmul.h"
#include "weft/platform/registry.h"
#include "weft/runtime/simulator.h"
#include "weft/tests/support/devices.h"
#include "weft/tests/support/status_matchers.h"
#include "weft/tests/support/style.h"
#include "weft/tests/support/trial.h"

namespace weft::test {
namespace {

// Of a product that fills one cluster.
sim::Counts CountsOf(Device& device, const CatalogueEntry& entry, int steps) {
  const Blueprint& blueprint = entry.spec.blueprint;
  Style style = Style::Of(entry.spec);
  style.lhs_alignment = style.rhs_alignment = style.out_alignment = 128;
  // Block scales are read four bytes at a time.
  if (IsFp8(style.dtype)) {
    style.lhs_scale.reset();
    style.rhs_scale.reset();
  }
  const Shape block = CallersBlockOf(entry.spec);
  Case product = style.Product(int64_t{block.m} * blueprint.cluster.m,
                               int64_t{block.n} * blueprint.cluster.n,
                               style.least_depth + int64_t{block.k} * steps);
  product.lhs.offset = product.rhs.offset = 0;
  const Trial trial = Trial::Make(device, product).value();
  EXPECT_OK(RunPlanned(device, trial.problem(), Forcing(entry)).status());
  sim::Counts total;
  for (const auto& report : Simulator::From(device)->TakeReports()) {
    if (report.kernel == entry.kernel->info.name.c_str()) {
      total += report.counts;
    }
  }
  return total;
}

// Such a kernel takes what it can get: by element, or by shifting.
bool IsForUnalignedOperands(const Spec& spec) {
  return spec.AlignmentOf(Side::kRhs) == 0 || spec.blueprint.lhs.shifts;
}

// None of our 128-byte swizzles suits the order in which RDNA3 reads its rhs.
// Its quantized kernels have such a stage, and the one that splits k among
// warps.
bool HasKnownConflicts(const Spec& spec) {
  return std::string_view(spec.architecture.name) == "gfx1100" &&
         spec.blueprint.rhs.stage.swizzle_bytes == 128;
}

class TrafficTest : public DeviceTest<> {};

// What a deeper product adds is the main loop's alone.
TEST_P(TrafficTest, MainLoopsWasteNothing) {
  int kernels = 0;
  Registered<CatalogueEntry>::ForEach([&](const CatalogueEntry& entry) {
    if (TestDevice::Of(*entry.kernel) != GetParam() ||
        IsForUnalignedOperands(entry.spec)) {
      return;
    }
    ++kernels;
    SCOPED_TRACE(entry.kernel->info.name.c_str());
    const sim::Counts shallow = CountsOf(device(), entry, 2);
    const sim::Counts deep = CountsOf(device(), entry, 4);
    const int64_t sectors = deep.global_sectors - shallow.global_sectors;
    if (!HasKnownConflicts(entry.spec)) {
      EXPECT_EQ(deep.bank_conflicts, shallow.bank_conflicts);
    }
    EXPECT_GT(sectors, 0);
    if (entry.spec.ScalesSteps() && !IsFp8(entry.spec.input.dtype)) return;
    EXPECT_EQ(deep.global_bytes - shallow.global_bytes,
              sectors * sim::kSectorBytes);
  });
  EXPECT_GT(kernels, 10);
}

WEFT_ON_EVERY_DEVICE(TrafficTest);

}  // namespace
}  // namespace weft::test
