// What the planner chooses and binds, on a device that only records.

#include <cstdint>
#include <cstdlib>
#include <new>
#include <string>

#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "weft/matmul/global/shared_plan.h"
#include "weft/matmul/kernels/entry.h"
#include "weft/matmul/launch/product.h"
#include "weft/matmul/matmul.h"
#include "weft/matmul/tuning.h"
#include "weft/tests/matmul/launch/made_up.h"
#include "weft/tests/support/recording_device.h"
#include "weft/tests/support/status_matchers.h"

namespace {
int heap_allocations = 0;
}  // namespace

[[gnu::noinline]] void* operator new(size_t bytes) {
  ++heap_allocations;
  return std::malloc(bytes);
}
[[gnu::noinline]] void operator delete(void* memory) noexcept {
  std::free(memory);
}
[[gnu::noinline]] void operator delete(void* memory, size_t) noexcept {
  std::free(memory);
}

namespace weft::test {
namespace {

using testing::HasSubstr;

std::string Normalized(const Problem& problem) {
  const launch::Product p = launch::Normalize(problem);
  return absl::StrFormat("%dx%dx%d, %d in %d%s", p.m.extent, p.n.extent,
                         p.k.extent, p.batches(), p.batch_rank,
                         p.transposed ? ", transposed" : "");
}

TEST(Normalize, JoinsFoldsAndTransposes) {
  EXPECT_EQ(
      Normalized(Batched({2, 1, 3, 4, 5}, {2, 1, 3, 5, 6}, {2, 1, 3, 4, 6})),
      "4x6x5, 6 in 1");
  EXPECT_EQ(Normalized(Batched({2, 3, 4, 5}, {5, 6}, {2, 3, 4, 6})),
            "24x6x5, 1 in 0");
  EXPECT_EQ(Normalized(Batched({2, 3, 4, 5}, {2, 1, 5, 6}, {2, 3, 4, 6})),
            "12x6x5, 2 in 1");
  EXPECT_EQ(Normalized(Batched({2, 1, 4, 5}, {2, 3, 5, 6}, {2, 3, 4, 6})),
            "4x6x5, 6 in 2");

  Problem problem = Batched({3, 4, 5}, {5, 6}, {3, 4, 6});
  problem.bias = RowMajor(At(4), {4, 1});
  EXPECT_EQ(Normalized(problem), "4x6x5, 3 in 1");

  problem = Batched({7, 1, 5}, {5, 6}, {7, 1, 6});
  problem.lhs.strides = {40, -3, 1};
  EXPECT_EQ(Normalized(problem), "7x6x5, 1 in 0");

  problem = Linear(4, 6, 5);
  problem.out = ColMajor(At(3), {4, 6});
  EXPECT_EQ(Normalized(problem), "6x4x5, 1 in 0, transposed");
  problem.alpha = 0;
  EXPECT_EQ(Normalized(problem), "6x4x0, 1 in 0, transposed");
}

class Planner : public testing::Test {
 protected:
  std::string Instruction(const Problem& problem, const Options& options = {}) {
    const auto plan = MakePlan(device_, problem, options);
    return plan.ok() ? plan->instruction() : plan.status().ToString();
  }

  RecordingDevice device_{RecordingDevice::Like(kSm90)};
};

TEST_F(Planner, KeepsEveryLayoutOnTheTunedPath) {
  for (int layout = 0; layout < 8; ++layout) {
    const auto view = [&](int operand, const Extents& shape) {
      return Strided(DType::kBf16, At(1 + operand), shape,
                     DenseStrides(shape, (layout >> operand) % 2 != 0));
    };
    EXPECT_EQ(Instruction({view(0, {4096, 1024}), view(1, {1024, 2048}),
                           view(2, {4096, 2048})}),
              "wgmma")
        << layout;
  }
  const MutableView gradient = RowMajor(At<float>(3), {4096, 4096});
  EXPECT_EQ(Instruction({.lhs = ColMajor(At(1), {4096, 8192}),
                         .rhs = RowMajor(At(2), {8192, 4096}),
                         .out = gradient,
                         .acc = gradient}),
            "wgmma");
  EXPECT_EQ(Instruction(
                Batched({2, 1, 512, 512}, {2, 3, 512, 512}, {2, 3, 512, 512})),
            "wgmma");
  Problem row = Linear(1, 8192, 8192);
  const std::string usual = Instruction(row);
  row.lhs.strides[0] = row.out.strides[0] = -3;
  EXPECT_EQ(Instruction(row), usual);
}

TEST_F(Planner, HidesTheEpilogueWhereItIsLongBesideTheProduct) {
  const auto alternates = [&](const Problem& problem) {
    const Plan plan = MakePlan(device_, problem).value();
    EXPECT_STREQ(plan.instruction(), "wgmma");
    return absl::StrContains(plan.kernel_name(), "_teams2");
  };
  EXPECT_TRUE(alternates(Linear(8192, 8192, 512)));
  Problem problem = Linear(8192, 8192, 4096);
  EXPECT_FALSE(alternates(problem));
  problem.activation = Activation::kGelu;
  EXPECT_TRUE(alternates(problem));
}

TEST_F(Planner, AForcedKernelGivesItsReason) {
  ASSERT_OK_AND_ASSIGN(const Plan plan,
                       MakePlan(device_, Linear(4096, 4096, 4096)));
  const std::pair<void (*)(Problem&), const char*> changes[] = {
      {[](Problem& p) { p.lhs.dtype = p.rhs.dtype = DType::kF16; },
       "takes bf16"},
      {[](Problem& p) { p.alpha = 0; }, "k or alpha is 0"},
      {[](Problem& p) { p.lhs.strides = {8192, 2}; },
       "lhs to have stride 1 along k, not 2"},
      {[](Problem& p) { p.rhs.strides = {1, 0}; },
       "rhs to have a positive stride along n"},
      {[](Problem& p) { p.lhs.strides = {4098, 1}; },
       "lhs aligned to 16 bytes, and its address and strides allow 4"},
      {[](Problem& p) { p.lhs.strides = {8, 1}; }, "lhs to fit a tensor map"},
      {[](Problem& p) { p.out.strides = {1, 4096}, p.rhs.data = At(2, 1); },
       "rhs aligned to 16"},
      {[](Problem& p) { p = Linear(int64_t{1} << 31, 8, 8); },
       "lhs to fit a tensor map"},
  };
  for (const auto& [change, text] : changes) {
    Problem problem = Linear(4096, 4096, 4096);
    change(problem);
    EXPECT_ERROR(MakePlan(device_, problem, {.kernel = plan.kernel_name()}),
                 kFailedPrecondition, text)
        << text;
    ASSERT_OK_AND_ASSIGN(const Plan other, MakePlan(device_, problem));
    if (problem.lhs.dtype == DType::kBf16) {
      EXPECT_THAT(other.Explain(), HasSubstr(text));
    }
  }
  EXPECT_ERROR(MakePlan(device_, Linear(8, 8, 8), {.kernel = "nothing"}),
               kNotFound, "\"nothing\"");
}

TEST_F(Planner, GivesAWeightGradientATunedKernelOnEveryDevice) {
  const auto kernel = [](const Architecture& architecture) {
    RecordingDevice device(RecordingDevice::Like(architecture));
    const MutableView gradient = RowMajor(At<float>(3), {8192, 8192});
    return std::string(MakePlan(device, {.lhs = ColMajor(At(1), {8192, 8192}),
                                         .rhs = RowMajor(At(2), {8192, 8192}),
                                         .out = gradient,
                                         .acc = gradient})
                           ->kernel_name());
  };
  EXPECT_THAT(kernel(kSm80),
              testing::MatchesRegex("mma_bf16_128x.*_mm_async.*"));
  EXPECT_THAT(kernel(kGfx942),
              testing::MatchesRegex("mfma_bf16_.*_pingpong._mm_.*"));
}

TEST_F(Planner, UsesMatrixInstructionsForEveryTypeButTf32OnlyWhenAsked) {
  const auto choices_in = [](const Architecture& architecture, int layout) {
    RecordingDevice device(RecordingDevice::Like(architecture));
    std::string text;
    for (const InputType input : {InputType{DType::kF16},
                                  {DType::kBf16},
                                  {DType::kF32},
                                  {DType::kF32, true},
                                  {DType::kF64},
                                  {DType::kI8}}) {
      Problem problem = Linear(4096, 4096, 4096);
      problem.lhs.dtype = problem.rhs.dtype = input.dtype;
      problem.lhs.strides = DenseStrides(problem.lhs.shape, layout % 2 != 0);
      problem.rhs.strides = DenseStrides(problem.rhs.shape, layout / 2 != 0);
      const auto plan = MakePlan(
          device, problem,
          {.precision = input.tf32 ? Precision::kTf32 : Precision::kFull});
      // A name starts with the instruction and the type.
      const std::string name = plan.ok() ? plan->kernel_name() : "";
      text += name.substr(0, name.find('_', name.find('_') + 1)) + " ";
    }
    return text;
  };
  const auto choices = [&](const Architecture& architecture) {
    std::string first = choices_in(architecture, 0);
    for (int layout = 1; layout < 4; ++layout) {
      // Of 8-bit inputs, wgmma takes only those that both run along k.
      const bool has_wgmma = architecture.has_warpgroup_matrix && layout == 2;
      EXPECT_EQ(choices_in(architecture, layout),
                has_wgmma ? absl::StrReplaceAll(first, {{"mma_i8", "wgmma_i8"}})
                          : first)
          << layout;
    }
    return first;
  };
  EXPECT_EQ(choices(kSm80),
            "mma_f16 mma_bf16 fma_f32 mma_tf32 mma_f64 mma_i8 ");
  EXPECT_THAT(
      choices(kSm90),
      testing::MatchesRegex(
          "wgmma_f16 wgmma_bf16 fma_f32 (wg)?mma_tf32 mma_f64 (wg)?mma_i8 "));
  EXPECT_EQ(choices(kGfx942),
            "mfma_f16 mfma_bf16 mfma_f32 mfma_tf32 mfma_f64 mfma_i8 ");
}

TEST_F(Planner, ModelsHowBusyTheChipIs) {
  ASSERT_OK_AND_ASSIGN(const Plan large,
                       MakePlan(device_, Linear(8192, 8192, 8192)));
  ASSERT_THAT(large.kernel_name(), HasSubstr("_128x256x64_"));
  const Options same = {.kernel = large.kernel_name()};
  ASSERT_OK_AND_ASSIGN(const Plan full,
                       MakePlan(device_, Linear(132 * 256, 768, 512), same));
  EXPECT_DOUBLE_EQ(full.modelled_busy(), 1);
  ASSERT_OK_AND_ASSIGN(const Plan padded,
                       MakePlan(device_, Linear(132 * 256, 768, 504), same));
  EXPECT_DOUBLE_EQ(padded.modelled_busy(), 504.0 / 512);
}

TEST_F(Planner, KeepsToMaxMultiprocessorsAndToTheGridsLimit) {
  for (const int most : {1, 2, 7, 100}) {
    ASSERT_OK(Matmul(device_, Linear(8192, 8192, 512),
                     {.max_multiprocessors = most}));
    EXPECT_LE(device_.launches.back().options.blocks, most);
    EXPECT_GE(device_.launches.back().options.blocks, most - 1);
  }
  for (const int64_t batch : {int64_t{131072}, int64_t{1} << 33}) {
    ASSERT_OK(
        Matmul(device_, Batched({batch, 1, 1}, {batch, 1, 1}, {batch, 1, 1})));
    EXPECT_EQ(device_.launches.back().As<Arguments>().order.size(), batch);
  }
}

TEST_F(Planner, FitsTheDevicesRealLimits) {
  for (const Architecture* architecture : {&kSm80, &kSm90}) {
    for (const int limit : {65536, 101376, 166912, 232448}) {
      DeviceInfo info = RecordingDevice::Like(*architecture);
      info.shared_bytes = limit;
      RecordingDevice device(info, /*max_threads=*/limit > 200000 ? 256 : 1024);
      ASSERT_OK(Matmul(device, Linear(4096, 4096, 4096)));
      const KernelInfo& kernel = device.launches.at(0).kernel->info;
      EXPECT_LE(kernel.shared_bytes, limit);
      EXPECT_LE(kernel.threads, limit > 200000 ? 256 : 1024);
    }
  }
  Registered<CatalogueEntry>::ForEach([](const CatalogueEntry& entry) {
    EXPECT_EQ(entry.kernel->info.shared_bytes, SharedBytesOf(entry.spec));
  });
}

TEST_F(Planner, BatchInvariantKernelDoesNotDependOnTheRows) {
  for (const int64_t k : {2048, 107}) {
    std::string first;
    Tactic tactic;
    for (const int64_t m : {1, 2, 17, 33, 128, 257, 1024, 65536}) {
      ASSERT_OK_AND_ASSIGN(
          const Plan plan,
          MakePlan(device_, Linear(m, 2048, k),
                   {.workspace = {At(4), 1 << 24}, .batch_invariant = true}));
      if (m == 1) first = plan.kernel_name(), tactic = plan.tactic();
      EXPECT_EQ(plan.tactic(), tactic) << m;
      EXPECT_EQ(plan.kernel_name(), first) << m;
    }
  }
}

TEST_F(Planner, MarksWeightsAsReadOnceAndTokensAsReused) {
  for (const int64_t m : {1, 16, 64}) {
    device_.launches.clear();
    ASSERT_OK(Matmul(device_, Linear(m, 8192, 4096)));
    const Arguments arguments = device_.launches.front().As<Arguments>();
    for (const PointerView& input : {arguments.lhs, arguments.rhs}) {
      EXPECT_EQ(input.is_read_once, input.rows == 8192) << m;
    }
  }
}

TEST_F(Planner, TakesALargeProductAsItLiesOnTheLargestPingPongBlock) {
  RecordingDevice device(RecordingDevice::Like(kGfx942));
  ASSERT_OK_AND_ASSIGN(const Plan plan, MakePlanWithoutMemory(
                                            device, Linear(8192, 8192, 8192),
                                            {.workspace = {nullptr, 1 << 30}}));
  EXPECT_THAT(plan.kernel_name(), HasSubstr("256x256x64"));
  EXPECT_EQ(plan.workspace_bytes(), 0);
}

TEST_F(Planner, BatchInvariantKernelDoesNotDependOnTheBatch) {
  for (const int64_t stride : {8192, 8196, -8192}) {
    const auto choice = [&](int64_t batch) {
      Problem problem =
          Batched({batch, 4, 2048}, {2048, 2048}, {batch, 4, 2048});
      problem.lhs.strides[0] = stride;
      const Plan plan =
          MakePlan(device_, problem, {.batch_invariant = true}).value();
      return std::pair(std::string(plan.kernel_name()), plan.tactic());
    };
    EXPECT_TRUE(choice(1) == choice(3)) << stride;
  }
}

TEST_F(Planner, AResidualIsPackedWhileItIsInPairs) {
  Problem problem = Linear(4096, 4096, 4096);
  problem.acc = problem.out;
  ASSERT_OK_AND_ASSIGN(const Plan plan, MakePlan(device_, problem));
  for (const int offset : {2, 1, 0}) {
    Pointers pointers = problem.pointers();
    pointers.acc = At(9, offset);
    ASSERT_OK(plan.Run(pointers));
    EXPECT_EQ(device_.launches.back().As<Arguments>().epilogue.is_packed,
              offset != 1);
  }
}

TEST_F(Planner, APlanChecksNewPointersAndEncodesOnlyWhatMoved) {
  const Problem problem = Linear(4096, 4096, 4096);
  int stream = 0;
  ASSERT_OK_AND_ASSIGN(const Plan plan,
                       MakePlan(device_, problem, {.stream = &stream}));
  device_.maps.clear();
  ASSERT_OK(plan.Run({At(7), At(2), At(3)}));
  ASSERT_EQ(device_.maps.size(), 1);
  EXPECT_EQ(device_.maps[0].base, At(7));
  ASSERT_OK(plan.Run({At(1), At(2), At(8, 1)}));
  EXPECT_FALSE(
      device_.launches.back().As<Arguments>().epilogue.out_is_packable);
  ASSERT_OK(plan.Run());
  EXPECT_TRUE(device_.launches.back().As<Arguments>().epilogue.out_is_packable);

  EXPECT_ERROR(plan.Run({At(1, 1), At(2), At(3)}), kInvalidArgument,
               "aligned to 16");
  EXPECT_ERROR(plan.Run({At(1), nullptr, At(3)}), kInvalidArgument,
               "rhs is null");
  EXPECT_ERROR(plan.Run({At(3), At(2), At(3)}), kInvalidArgument,
               "overlap lhs");
  ASSERT_EQ(device_.launches.size(), 3);
  for (const auto& launch : device_.launches) {
    EXPECT_EQ(launch.options.stream.native(), &stream);
  }
}

TEST_F(Planner, ALaunchIsDependentOnlyOnRequestAndWherePossible) {
  RecordingDevice older(RecordingDevice::Like(kSm80));
  ASSERT_OK(Matmul(device_, Linear(8, 8, 8)));
  ASSERT_OK(Matmul(device_, Linear(8, 8, 8), {.dependent_launch = true}));
  ASSERT_OK(Matmul(older, Linear(8, 8, 8), {.dependent_launch = true}));
  EXPECT_FALSE(device_.launches.at(0).options.dependent);
  EXPECT_TRUE(device_.launches.at(1).options.dependent);
  EXPECT_FALSE(older.launches.at(0).options.dependent);
  // With nothing to wait for, a prefetch would only delay the loads.
  EXPECT_EQ(device_.launches.at(0).As<Arguments>().early_steps, 0);
  EXPECT_GT(device_.launches.at(1).As<Arguments>().early_steps, 0);
}

TEST_F(Planner, PlansWithoutMemory) {
  Problem problem = Linear(4096, 4096, 4096);
  problem.lhs.data = problem.rhs.data = problem.out.data = nullptr;
  ASSERT_OK_AND_ASSIGN(const Plan plan,
                       MakePlanWithoutMemory(device_, problem));
  EXPECT_STREQ(plan.instruction(), "wgmma");
  EXPECT_ERROR(plan.Run(), kInvalidArgument, "without memory");
  EXPECT_TRUE(device_.maps.empty());
  EXPECT_OK(plan.Run({At(1), At(2), At(3)}));
  EXPECT_EQ(device_.maps.size(), 3);
}

// The recording device refuses to allocate or wait, too.
TEST_F(Planner, ACallTakesNothingFromTheHeap) {
  device_.recording = false;
  const Tuning tuning(device_);
  const int before = heap_allocations;
  const absl::StatusOr<Plan> plan = MakePlan(
      device_, Unaligned(), {.workspace = {At(4), 1 << 30}, .tuning = &tuning});
  const bool ran = plan.ok() && plan->Run({At(5), At(6), At(7)}).ok();
  EXPECT_EQ(heap_allocations, before);
  EXPECT_TRUE(ran);
}

}  // namespace
}  // namespace weft::test
