// The suite that every matmul kernel must pass. A test binary that links it has
// one test for each catalogue entry that it links, on that entry's device:
//
//   KernelSuite.Passes/sim_sm90_<kernel> KernelSuite.Passes/gpu_sm80_<kernel>

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <ostream>
#include <string>
#include <utility>
#include <vector>

#include "gtest/gtest.h"
#include "weft/matmul/kernels/entry.h"
#include "weft/matmul/matmul.h"
#include "weft/platform/registry.h"
#include "weft/runtime/simulator.h"
#include "weft/tests/support/devices.h"
#include "weft/tests/support/feature_cases.h"
#include "weft/tests/support/known_faults.h"
#include "weft/tests/support/status_matchers.h"
#include "weft/tests/support/style.h"
#include "weft/tests/support/trial.h"

namespace weft::test {
namespace {

constexpr int kGpuRepeats = 1000;

struct KernelOnDevice : TestDevice {
  std::string Label() const {
    std::string name = Name() + "_" + entry->kernel->info.name.c_str();
    std::ranges::replace_if(name, [](char c) { return !std::isalnum(c); }, '_');
    return name;
  }
  friend std::ostream& operator<<(std::ostream& out, const KernelOnDevice& on) {
    return out << on.Label();
  }

  const CatalogueEntry* entry = nullptr;
};

std::vector<KernelOnDevice> LinkedKernels() {
  std::vector<KernelOnDevice> kernels;
  Registered<CatalogueEntry>::ForEach([&](const CatalogueEntry& entry) {
    kernels.push_back({TestDevice::Of(*entry.kernel), &entry});
  });
  std::ranges::sort(kernels, {}, &KernelOnDevice::Label);
  return kernels;
}

class KernelSuite : public DeviceTest<KernelOnDevice> {
 public:
  // Every count of steps at which a ring can go wrong, the last one ragged on
  // every other.
  void Depths() {
    for (int steps = 1; steps <= 2 * spec_.blueprint.stages + 1; ++steps) {
      const int k = steps * block_.k - (steps % 2 == 0 ? 3 : 0);
      Check(style_.Product(block_.m, block_.n, k));
    }
  }

  void Edges() {
    const int k = block_.k + 5;
    Check(style_.Product(1, 1, 1));
    Check(style_.Product(place_.m + 1, 3, 2));
    Check(style_.Product(3, place_.n + 1, k));
    Check(style_.Product(block_.m + 9, block_.n + 8, k));
    Check(style_.Product(Max(1, block_.m - 1), block_.n - 1, block_.k - 1));
  }

  void Batches() {
    Check(style_.Product(5, 8, 7, {3}));
    Case c = style_.Product(5, 8, 7, {2, 2});
    const int64_t k = c.lhs.shape[3];
    c.lhs = style_.Lhs({2, 1, 5, k});
    c.rhs = style_.Rhs({2, k, 8});
    c.acc = style_.Out({2, 1, 5, 8});
    Check(c);
  }

  // One cluster takes every block in turn, with a ring that wraps mid-block.
  // Three columns of blocks leave a band that is not full.
  void Persistence() {
    Options options = options_;
    options.max_multiprocessors = spec_.blueprint.cluster.Count();
    const int steps = spec_.blueprint.stages + 1;
    EXPECT_OK(RunCase(device(),
                      style_.Product(9, 2 * place_.n + 8, steps * block_.k),
                      options));
    Case c = style_.Product(2 * place_.m + 1, 9, block_.k);
    c.in_place = true;
    EXPECT_OK(RunCase(device(), c, options));
  }

  void Epilogues() {
    const int m = block_.m;
    const int n = block_.n - 8 * (block_.n > 8 ? 1 : 0);
    const Case plain = style_.Product(m, n, 9);
    Case c = plain;
    c.alpha = -2;
    c.bias = style_.Out({1, n});
    Check(c);
    c.bias = Tensor{DType::kF32, {m, 1}};
    c.device_scalars = DType::kF32;
    Check(c);

    // Rows that start at every misalignment, and a last strip that is cut.
    c = style_.Product(Min(m, 24), Max(1, n - 3), 9);
    c.out = {c.out.dtype, c.out.shape, {n + 1, 1}, /*offset=*/3};
    Check(c);

    c = plain;
    c.out = {DType::kF32, {m, n}};
    c.in_place = true;
    Check(c);

    c = plain;
    c.out = {DType::kI8, {m, n}, {2 * n + 1, 2}};
    c.acc = Pitched(DType::kBf16, {m, n}, /*column_major=*/true, 0);
    c.bias = Tensor{DType::kF64, {n}};
    c.alpha = 4.5;
    c.beta = -0.5;
    c.activation = Activation::kRelu;
    Check(c);
  }

  // An acc and an activation in out's own type, which some kernels pack.
  void Residuals() {
    if (!spec_.FusesPacked()) return;
    Case c = style_.Product(block_.m + 9, block_.n + 10, 9);
    c.in_place = true;
    c.beta = -2;
    Check(c);
    c.bias = style_.Out({1, block_.n + 10});
    c.activation = Activation::kRelu;
    Check(c);

    // Every other matrix of acc starts within a pair.
    c = style_.Product(9, 24, 9, {3});
    c.acc = Tensor{c.out.dtype, c.out.shape, {9 * 24 + 1, 24, 1}};
    Check(c);

    c = style_.Product(24, block_.n, 9);
    c.exact = false;
    c.alpha = style_.dtype == DType::kI8 ? 1e-4 : 0.7;
    for (const Activation activation :
         {Activation::kGelu, Activation::kGeluTanh, Activation::kSilu}) {
      c.activation = activation;
      Check(c);
    }
  }

  void RealValues() {
    Case c = style_.Product(24, 40, 2 * block_.k + 1);
    c.exact = false;
    Check(c);
    c.out = {DType::kF64, c.out.shape};
    c.acc = c.out;
    c.alpha = style_.dtype == DType::kI8 ? 1e-5 : 0.7;
    c.beta = 1.3;
    for (const Activation activation :
         {Activation::kGelu, Activation::kGeluTanh, Activation::kSilu}) {
      c.activation = activation;
      Check(c);
    }
  }

  void Faults() {
    const auto limit = IsLongRun() || !GetParam().simulated
                           ? KnownFault::kSlow
                           : KnownFault::kQuick;
    int accepted = 0;
    for (const KnownFault& fault :
         KnownFaults(style_, spec_.architecture, limit)) {
      // A kernel for one row would spend seconds on simulating hundreds.
      const Extents& out = fault.test_case.out.shape;
      if (limit == KnownFault::kQuick && out[out.rank() - 2] > 64 * block_.m) {
        continue;
      }
      Options options = options_;
      if (fault.needs_full_precision) options.precision = Precision::kFull;
      const absl::Status status = RunCase(device(), fault.test_case, options);
      if (!absl::IsFailedPrecondition(status) && !LacksMemory(status)) {
        EXPECT_OK(status) << fault.name;
        ++accepted;
      }
    }
    EXPECT_GE(accepted, 10) << "the kernel declines nearly every case";
  }

  // The last part is short or empty, and each way to split k takes its turn.
  // Alpha may turn out to be 0 only when the kernels run.
  void Splits() {
    Options options = options_;
    options.workspace = UpTo();
    Case c = style_.Product(9, Min(block_.n + 8, 40), 4 * block_.k + 3, {2});
    c.acc = c.out;
    c.alpha = -2;
    c.device_scalars = DType::kF32;
    for (const auto& [cluster, workspace] :
         {std::pair{1, 4}, {2, 1}, {4, 1}, {8, 1}, {2, 2}}) {
      if (cluster > 1 && !spec_.blueprint.splits_in_cluster) break;
      // The simulated chip may be smaller than the cluster.
      if (cluster > device().FindKernel(options.kernel)->resident_blocks) {
        continue;
      }
      options.tactic = {options_.tactic.swapped, cluster, workspace};
      EXPECT_OK(RunCase(device(), c, options));
      if (cluster == 1) continue;
      // One cluster takes every block in turn, after a late wait.
      const Case rounds = style_.Product(9, 8, 4 * block_.k + 3, {3});
      Options alone = options;
      alone.max_multiprocessors = cluster;
      alone.dependent_launch = true;
      EXPECT_OK(RunCase(device(), rounds, alone));
    }
    c.alpha = 0;
    EXPECT_OK(RunCase(device(), c, options));
  }

  // A race shows on a GPU by luck, and on a simulator by the order it draws.
  void Repeats() {
    Simulator* const simulator = Simulator::From(device());
    const bool simulated = simulator != nullptr;
    Case c = style_.Product(simulated ? 24 : 2 * place_.m,
                            simulated ? 40 : 2 * place_.n,
                            (spec_.blueprint.stages + 2) * block_.k);
    c.exact = false;
    ASSERT_OK_AND_ASSIGN(const Trial trial, Trial::Make(device(), c));
    GuardedTensor::Pages first;
    for (int run = 0; run < (simulated ? 3 : kGpuRepeats); ++run) {
      if (simulated) {
        simulator->SetRunOptions(
            {.seed = static_cast<uint64_t>(2 + run),
             .completion = static_cast<sim::Completion>(run)});
      }
      ASSERT_OK(trial.out().Reset());
      ASSERT_OK(RunPlanned(device(), trial.problem(), options_).status());
      ASSERT_OK_AND_ASSIGN(const auto bytes, trial.out().Download());
      if (run == 0) first = bytes;
      ASSERT_TRUE(bytes == first) << "run " << run << " of " << Describe(c);
    }
    EXPECT_OK(trial.Verify(options_.precision));
  }

  void Features() {
    for (const FeatureCase& feature : FeatureCases(spec_)) {
      Options options = options_;
      if (feature.swapped) options.tactic.swapped = true;
      if (feature.reorders) options.workspace = UpTo();
      // One cluster then takes every group.
      if (feature.test_case.groups && feature.test_case.exact) {
        options.max_multiprocessors = spec_.blueprint.cluster.Count();
      }
      const absl::Status status = RunCase(device(), feature.test_case, options);
      if (feature.is_accepted) {
        EXPECT_OK(status);
      } else {
        EXPECT_TRUE(absl::IsFailedPrecondition(status))
            << Describe(feature.test_case) << "\n"
            << status;
      }
    }
  }

 protected:
  void Check(const Case& c) { EXPECT_OK(RunCase(device(), c, options_)); }

  const Spec& spec_ = GetParam().entry->spec;
  const Style style_ = Style::Of(spec_);
  const Shape block_ = CallersBlockOf(spec_);
  const Grid place_ = {block_.m * spec_.blueprint.cluster.m,
                       block_.n * spec_.blueprint.cluster.n};
  const Options options_ = Forcing(*GetParam().entry);
};

TEST_P(KernelSuite, Passes) {
  const absl::Status found = device().FindKernel(options_.kernel).status();
  if (!GetParam().simulated && absl::IsResourceExhausted(found)) {
    GTEST_SKIP() << found;
  }
  ASSERT_OK(found);
  for (const auto part :
       {&KernelSuite::Depths, &KernelSuite::Edges, &KernelSuite::Batches,
        &KernelSuite::Persistence, &KernelSuite::Epilogues,
        &KernelSuite::Residuals, &KernelSuite::RealValues, &KernelSuite::Splits,
        &KernelSuite::Faults, &KernelSuite::Repeats, &KernelSuite::Features}) {
    (this->*part)();
    // After a fault a GPU fails everything, and the first failure says most.
    if (HasFailure()) return;
  }
}

INSTANTIATE_TEST_SUITE_P(, KernelSuite, testing::ValuesIn(LinkedKernels()),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace weft::test
