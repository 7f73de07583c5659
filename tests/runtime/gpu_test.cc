// What the GPU device asks of CUDA, seen through a stand-in for it.

#include <thread>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "weft/platform/registry.h"
#include "weft/runtime/device.h"
#include "weft/tests/runtime/fake_cuda.h"
#include "weft/tests/support/status_matchers.h"

namespace weft::test {
namespace {

using testing::ElementsAre;

Registered<Kernel> Add(const char* architecture, const KernelInfo& info) {
  static char entries[8];
  static int count = 0;
  return Registered<Kernel>(
      {info, architecture, sizeof(int), &entries[count++]});
}

const Registered<Kernel> kernels[] = {
    Add("sm80", {.name = "medium", .threads = 128, .shared_bytes = 65536}),
    Add("sm80", {.name = "large", .threads = 256, .shared_bytes = 150000}),
    Add("sm80", {.name = "crowded", .threads = 1024}),
    Add("sm90", {.name = "four",
                 .threads = 384,
                 .shared_bytes = 200000,
                 .cluster_blocks = 4}),
};

TEST(Gpu, LoadsTheKernelsThatItCanRun) {
  ASSERT_OK_AND_ASSIGN(const auto hopper, OpenGpu(0));
  ASSERT_EQ(hopper->kernels().size(), 1);
  EXPECT_EQ(hopper->kernels()[0].resident_blocks, 120);

  ASSERT_OK_AND_ASSIGN(const auto forced, OpenGpu(0, {.architecture = "sm80"}));
  EXPECT_OK(forced->FindKernel("large").status());
  EXPECT_ERROR(forced->FindKernel("crowded"), kResourceExhausted, "registers");

  ASSERT_OK_AND_ASSIGN(const auto small, OpenGpu(1));
  EXPECT_STREQ(small->info().architecture.name, "sm80");
  EXPECT_ERROR(small->FindKernel("large"), kResourceExhausted, "101376");
  ASSERT_EQ(small->kernels().size(), 1);
  EXPECT_EQ(small->kernels()[0].resident_blocks, 264);

  EXPECT_ERROR(OpenGpu(2), kUnavailable, "sees 2");
  EXPECT_ERROR(OpenGpu(-1), kInvalidArgument, "ordinal is -1");
}

TEST(Gpu, LaunchesOnItsOwnGpuFromAnyThreadAndLeavesTheThreadAsItWas) {
  const auto use = [](int gpu, int current, const char* expected) {
    CurrentGpu() = current;
    ASSERT_OK_AND_ASSIGN(const auto device,
                         OpenGpu(gpu, {.architecture = "sm80"}));
    ASSERT_OK_AND_ASSIGN(const auto kernel, device->FindKernel("medium"));
    TakeCudaCalls();
    EXPECT_OK(device->Launch(kernel, 7, {3}));
    EXPECT_THAT(TakeCudaCalls(), ElementsAre(expected));
    EXPECT_EQ(CurrentGpu(), current);
  };
  const std::jthread threads[] = {
      std::jthread(use, 0, -1, "0: launch 3x128 (7)"),
      std::jthread(use, 1, -1, "1: launch 3x128 (7)"),
      std::jthread(use, 1, 0, "1: launch 3x128 (7)"),
      std::jthread(use, 1, 1, "1: launch 3x128 (7)")};
}

TEST(Gpu, PassesOnClustersDependenceAndTensorMaps) {
  ASSERT_OK_AND_ASSIGN(const auto gpu, OpenGpu(0));
  ASSERT_OK_AND_ASSIGN(const OwnedStream stream, gpu->CreateStream());
  TakeCudaCalls();
  EXPECT_OK(gpu->Launch(gpu->kernels()[0], 5, {8, stream, /*dependent=*/true}));
  alignas(16) static constexpr char kMemory[16] = {};
  ASSERT_OK_AND_ASSIGN(const TensorMap map,
                       gpu->EncodeTensorMap({.base = kMemory,
                                             .element_bytes = 2,
                                             .rank = 3,
                                             .extents = {100, 50, 3},
                                             .stride_bytes = {0, 208, 10400},
                                             .box = {32, 8, 1},
                                             .swizzle_bytes = 64,
                                             .l2_promotion_bytes = 128}));
  EXPECT_EQ(map.opaque[15], 42);
  EXPECT_THAT(
      TakeCudaCalls(),
      ElementsAre("0: launch 8x384 (5) on a stream cluster 4 dependent 1",
                  "0: f16 map 100,50,3 strides 208,10400 box 32,8,1 "
                  "steps 1,1,1 swizzle 64 promotion 128"));
}

TEST(Gpu, WaitsAroundCopiesAndReleasesWhatItMakes) {
  ASSERT_OK_AND_ASSIGN(const auto gpu, OpenGpu(1));
  EXPECT_ERROR(gpu->Allocate(5000), kResourceExhausted,
               "allocating 5000 bytes");
  TakeCudaCalls();
  {
    ASSERT_OK_AND_ASSIGN(const Buffer buffer, gpu->Allocate(1));
    char byte = 0;
    EXPECT_OK(gpu->CopyToDevice(buffer.data(), &byte, 1));
    EXPECT_OK(gpu->CopyToHost(&byte, buffer.data(), 1));
  }
  EXPECT_THAT(TakeCudaCalls(),
              ElementsAre("1: malloc", "1: wait", "1: copy", "1: wait",
                          "1: wait", "1: copy", "1: free"));
  ASSERT_OK_AND_ASSIGN(const Event event, gpu->CreateEvent());
  EXPECT_EQ(gpu->MicrosecondsBetween(event, event).value_or(0), 250);
}

TEST(Gpu, TellsWhichPointersItReachesAndLeavesNoError) {
  ASSERT_OK_AND_ASSIGN(const auto gpu, OpenGpu(1));
  const auto check = [&](FakeMemory memory) {
    const absl::Status status = gpu->CheckReachable("offsets", &memory);
    EXPECT_FALSE(HasLastError());
    return status;
  };
  TakeCudaCalls();
  EXPECT_OK(check(FakeMemory::kReachable));
  EXPECT_THAT(TakeCudaCalls(), ElementsAre("1: look up"));
  EXPECT_ERROR(check(FakeMemory::kPageable), kInvalidArgument, "offsets is at");
  EXPECT_ERROR(check(FakeMemory::kUnknown), kInvalidArgument, "offsets is at");
  EXPECT_ERROR(check(FakeMemory::kAfterFault), kInternal, "looking up");
  EXPECT_ERROR(gpu->CheckReachable("lhs", nullptr), kInvalidArgument,
               "lhs is null");
}

TEST(Gpu, EndsACaptureWhoseWorkFails) {
  ASSERT_OK_AND_ASSIGN(const auto gpu, OpenGpu(0));
  ASSERT_OK_AND_ASSIGN(const OwnedStream stream, gpu->CreateStream());
  TakeCudaCalls();
  EXPECT_ERROR(gpu->Capture(stream, [] { return absl::AbortedError("mine"); }),
               kAborted, "mine");
  EXPECT_THAT(TakeCudaCalls(),
              ElementsAre("0: begin", "0: end", "0: drop graph"));
}

}  // namespace
}  // namespace weft::test
