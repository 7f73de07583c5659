// The promises of a call, with the planner choosing, on every device.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <thread>
#include <vector>

#include "gtest/gtest.h"
#include "weft/matmul/matmul.h"
#include "weft/platform/convert.h"
#include "weft/tests/support/devices.h"
#include "weft/tests/support/known_faults.h"
#include "weft/tests/support/status_matchers.h"
#include "weft/tests/support/trial.h"

namespace weft::test {
namespace {

using Call = DeviceTest<>;
WEFT_ON_EVERY_DEVICE(Call);

TEST_P(Call, ShowsNoKnownFault) {
  auto most = IsLongRun() ? KnownFault::kVerySlow : KnownFault::kSlow;
  if (!GetParam().simulated) most = KnownFault::kOnlyForGpus;
  for (const DType dtype : {DType::kF16, DType::kBf16, DType::kF32, DType::kF64,
                            DType::kI8, DType::kE4m3}) {
    const auto limit = dtype == DType::kF32 ? most : KnownFault::kSlow;
    for (const KnownFault& fault :
         KnownFaults({dtype}, device().info().architecture, limit)) {
      const absl::Status status = RunCase(device(), fault.test_case);
      if (!LacksMemory(status)) {
        EXPECT_OK(status) << fault.name;
      }
    }
  }
}

TEST_P(Call, SumsIntegersExactlyAndSaturates) {
  Case c = Dense(DType::kI8, 2, 3, 1101);
  c.lhs.values = c.rhs.values = All(127);
  c.in_place = true;
  c.out.values = All(2);
  c.result = All(127 * 127 * 1101 + 2);  // Odd, and past what f32 holds.
  EXPECT_OK(RunCase(device(), c));
  c.alpha = -1024;
  c.result = All(INT32_MIN);
  EXPECT_OK(RunCase(device(), c));
  c.alpha = 1;
  c.out.dtype = DType::kI8;
  c.result = All(127);
  EXPECT_OK(RunCase(device(), c));
}

TEST_P(Call, KeepsIntegersExactWhereThereIsNoProduct) {
  constexpr int kPastF32 = (1 << 24) + 1;
  for (const int k : {0, 5}) {
    Case c = Dense(DType::kI8, 2, 3, k);
    c.alpha = k == 0 ? 1 : 0;
    c.in_place = true;
    c.out.values = c.result = All(kPastF32);
    EXPECT_OK(RunCase(device(), c));
    c.device_scalars = DType::kF32;
    EXPECT_OK(RunCase(device(), c));
  }
}

TEST_P(Call, ARefusalWritesNothing) {
  ASSERT_OK_AND_ASSIGN(const Trial trial,
                       Trial::Make(device(), Dense(DType::kF32, 9, 9, 9)));
  Problem problem = trial.problem();
  problem.lhs = problem.out;
  EXPECT_ERROR(Matmul(device(), problem), kInvalidArgument, "overlap lhs");
  EXPECT_OK(trial.out().CheckUnchanged());
}

// The device's first call is the one captured. Its workspace is dirty, and
// another graph comes and goes before the replay.
TEST_P(Call, IsCapturedAndReplayed) {
  Case c = Dense(DType::kBf16, 16, 16, 8192);
  c.device_scalars = DType::kF32;
  ASSERT_OK_AND_ASSIGN(const Trial trial, Trial::Make(device(), c));
  ASSERT_OK_AND_ASSIGN(const Trial other,
                       Trial::Make(device(), Dense(DType::kBf16, 40, 24, 64)));
  ASSERT_OK_AND_ASSIGN(const OwnedStream stream, device().CreateStream());
  ASSERT_OK_AND_ASSIGN(const Buffer scratch, device().Allocate(1 << 20));
  const auto capture = [&](const Trial& what) {
    return device().Capture(stream, [&] {
      return Matmul(device(), what.problem(),
                    {.stream = stream, .workspace = scratch});
    });
  };
  ASSERT_OK_AND_ASSIGN(const Graph graph, capture(trial));
  EXPECT_OK(trial.out().CheckUnchanged());
  EXPECT_OK(capture(other).status());
  for (int replay = 0; replay < 2; ++replay) {
    ASSERT_OK(trial.out().Reset());
    ASSERT_OK(device().Memset(scratch.data(), 0xFF, scratch.bytes(), stream));
    ASSERT_OK(device().Replay(graph, stream));
    EXPECT_OK(trial.Verify());
  }
  // A scalar in memory is read at the replay, and not frozen by the capture.
  ASSERT_OK(device().Memset(const_cast<void*>(trial.problem().alpha.data), 0,
                            sizeof(float), stream));
  ASSERT_OK(device().Replay(graph, stream));
  ASSERT_OK_AND_ASSIGN(const std::vector<double> out, trial.out().Read());
  EXPECT_EQ(std::ranges::count(out, 0), std::ssize(out));
}

TEST_P(Call, OnePlanServesManyThreadsStreamsAndPointers) {
  Case c = Dense(DType::kBf16, 40, 72, 136);
  c.bias = Tensor{DType::kF32, {72}};
  ASSERT_OK_AND_ASSIGN(const Trial first, Trial::Make(device(), c));
  ASSERT_OK_AND_ASSIGN(const Plan plan, MakePlan(device(), first.problem()));
  const auto use = [&](Case own, int seed) {
    own.seed = seed;
    own.out.offset = seed % 2;
    ASSERT_OK_AND_ASSIGN(const Trial trial, Trial::Make(device(), own));
    ASSERT_OK_AND_ASSIGN(const OwnedStream stream, device().CreateStream());
    for (int call = 0; call < (GetParam().simulated ? 3 : 5000); ++call) {
      ASSERT_OK(plan.Run(trial.problem().pointers(), stream));
    }
    EXPECT_OK(device().Synchronize(stream));
    EXPECT_OK(trial.Verify());
  };
  {
    const std::jthread threads[] = {std::jthread(use, c, 2),
                                    std::jthread(use, c, 3)};
  }
  EXPECT_OK(first.out().CheckUnchanged());
}

TEST_P(Call, ARowsBitsDoNotDependOnTheOtherRows) {
  const int64_t size = GetParam().simulated ? 136 : 2048;
  const auto spread = [](Index at) { return std::sin(at.row * 0.37 + at.col); };
  std::vector<double> first;
  for (const int64_t m : {1, 2, 17, 33, 128, 257, 1024}) {
    if (m > 257 && GetParam().simulated) continue;
    Case c = Dense(DType::kBf16, m, size, size);
    c.out.dtype = DType::kF32;
    c.lhs.values = [&](Index at) { return spread({0, m - at.row, at.col}); };
    c.rhs.values = spread;
    ASSERT_OK_AND_ASSIGN(const auto out,
                         Outputs(device(), c, {.batch_invariant = true}));
    const std::vector<double> last_row(out.end() - size, out.end());
    if (m == 1) first = last_row;
    EXPECT_EQ(last_row, first) << m;
  }
}

// The bound holds on real values, and a result that has lost one product, or
// whose inputs were rounded to TF32, is outside it.
TEST_P(Call, MeetsAnErrorBoundThatIsTight) {
  for (const DType dtype :
       {DType::kF16, DType::kBf16, DType::kF32, DType::kF64}) {
    Case c = Dense(dtype, 24, 40, 1024);
    c.exact = false;
    ASSERT_OK_AND_ASSIGN(const Trial trial, Trial::Make(device(), c));
    ASSERT_OK(Matmul(device(), trial.problem()));
    EXPECT_OK(trial.Verify());
    Problem shorter = trial.problem();
    shorter.lhs.shape[1] = shorter.rhs.shape[0] = 1023;
    ASSERT_OK(Matmul(device(), shorter));
    EXPECT_ERROR(trial.Verify(), kDataLoss, "outputs are wrong");
  }

  Case c = Dense(DType::kF32, 24, 40, 64);
  c.exact = false;
  const auto full = [](Index at) -> double {
    return std::sin(at.row * 0.37F + at.col * 1.7F);
  };
  c.lhs.values = c.rhs.values = full;
  ASSERT_OK_AND_ASSIGN(const Trial trial, Trial::Make(device(), c));
  ASSERT_OK(Matmul(device(), trial.problem()));
  EXPECT_OK(trial.Verify());
  // An f16 has the 10 fraction bits of TF32.
  c.lhs.values = [&](Index at) { return ToDouble(Convert<F16>(full(at))); };
  ASSERT_OK_AND_ASSIGN(const Trial rounded, Trial::Make(device(), c));
  Problem problem = rounded.problem();
  problem.out = trial.problem().out;
  ASSERT_OK(Matmul(device(), problem));
  EXPECT_ERROR(trial.Verify(), kDataLoss, "outputs are wrong");
  EXPECT_OK(trial.Verify(Precision::kTf32));
}

TEST_P(Call, TheHarnessSeesAStrayWrite) {
  Case c = Dense(DType::kF32, 4, 4, 4);
  c.out.strides = {5, 1};
  ASSERT_OK_AND_ASSIGN(const Trial trial, Trial::Make(device(), c));
  ASSERT_OK(Matmul(device(), trial.problem()));
  ASSERT_OK(device().Memset(
      static_cast<char*>(trial.problem().out.mutable_data()) + 17, 0, 1));
  EXPECT_ERROR(trial.Verify(), kDataLoss, "stray write, 17 bytes");
}

}  // namespace
}  // namespace weft::test
