// The simulator as a Device.

#include "weft/runtime/simulator.h"

#include <cstdint>
#include <string>
#include <thread>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "weft/tests/platform/sim/rig.h"

namespace weft::sim {
namespace {

MATCHER_P(FailsWith, text, "") {
  return std::string(arg.message()).contains(text);
}

void Increment(const Scene& scene) {
  int32_t* word = scene.words + Tid();
  Arch::StoreGlobal(word, Arch::LoadGlobal(word) + 1);
}

TEST(SimulatorTest, SaysWhyItCannotOpen) {
  EXPECT_THAT(OpenSimulator("h100").status(), FailsWith("none of sm80, sm89"));
  EXPECT_THAT(OpenSimulator("sm89").status(), FailsWith("--config=full"));
  EXPECT_THAT(OpenSimulator("sm90", {.multiprocessors = -1}).status(),
              FailsWith("multiprocessors is -1"));
}

TEST(SimulatorTest, HasAsManyMultiprocessorsAsAsked) {
  const auto device = OpenSimulator("sm90", {.multiprocessors = 3}).value();
  EXPECT_EQ(device->info().name, "sim:sm90");
  EXPECT_EQ(device->FindKernel("tiny")->resident_blocks, 3);
  EXPECT_EQ(OpenSimulator("sm90").value()->info().multiprocessors, 132);
}

TEST(SimulatorTest, PoisonsFreshMemoryAndBoundsCopies) {
  Rig rig;
  const Buffer buffer = rig.device().Allocate(7).value();
  uint64_t host = 0;
  ASSERT_EQ(rig.device().CopyToHost(&host, buffer.data(), 7), absl::OkStatus());
  EXPECT_EQ(host, 0xFFFFFFFFFFFFFF);
  EXPECT_THAT(rig.device().CopyToDevice(buffer.data(), &host, 8),
              FailsWith("8 bytes from byte 0 of an allocation of 7 bytes"));
  EXPECT_THAT(rig.device().Memset(&host, 0, 8), FailsWith("in no allocation"));
  EXPECT_THAT(rig.device().Allocate(INT64_MAX).status(), FailsWith("no room"));
}

TEST(SimulatorTest, ReachesPastFourGibibytes) {
  constexpr int64_t kWords = int64_t{1} << 34;
  Rig rig;
  const Buffer buffer = rig.device().Allocate(4 * kWords).value();
  rig.scene().words = static_cast<int32_t*>(buffer.data()) + kWords - 32;
  ASSERT_EQ(rig.Run({32}, Increment), absl::OkStatus());
  EXPECT_EQ(rig.scene().words[31], 1);
  EXPECT_THAT(rig.Run({33}, Increment), FailsWith("reads byte 68719476736 of"));
}

TEST(SimulatorTest, GuardsPartsOfAnAllocation) {
  Rig rig;
  const auto permit = [&](int first_byte, int bytes, Permission permission) {
    return rig.device().Permit(
        reinterpret_cast<char*>(rig.scene().words) + first_byte, bytes,
        permission);
  };
  ASSERT_TRUE(permit(41, 2000, Permission::kNone).ok());
  EXPECT_EQ(rig.Run({10}, Increment), absl::OkStatus());
  EXPECT_THAT(rig.Run({11}, Increment),
              FailsWith("reads byte 41 of an allocation of 16384 bytes, which "
                        "is guarded"));
  ASSERT_TRUE(permit(41, 3, Permission::kRead).ok());
  EXPECT_THAT(rig.Run({11}, Increment), FailsWith("writes byte 41"));
  ASSERT_TRUE(permit(0, 48, Permission::kReadWrite).ok());
  EXPECT_EQ(rig.Run({12}, Increment), absl::OkStatus());
  EXPECT_THAT(rig.Run({13}, Increment), FailsWith("reads byte 48"));
  EXPECT_THAT(permit(1, 16384, Permission::kNone), FailsWith("no allocation"));
}

TEST(SimulatorTest, ForgetsFreedMemory) {
  Rig rig;
  rig.scene().words =
      static_cast<int32_t*>(rig.device().Allocate(1 << 20)->data());
  EXPECT_THAT(rig.Run({1}, Increment), FailsWith("out of bounds"));
}

TEST(SimulatorTest, RefusesAMapOfAnotherRankOrOrigin) {
  Rig rig;
  const Body body = [](const Scene& scene) {
    InitBarriers(1);
    StartLoad(scene);
  };
  TensorMapSpec spec = rig.MapSpec();
  spec.rank = 2;
  rig.scene().map = rig.device().EncodeTensorMap(spec).value();
  EXPECT_THAT(rig.Run({1}, body), FailsWith("has rank 2"));
  rig.scene().map = {};
  EXPECT_THAT(rig.Run({1}, body), FailsWith("not encoded"));
}

TEST(SimulatorTest, CapturesOnlyWhatAGraphCanHold) {
  Rig rig;
  Device& device = rig.device();
  const OwnedStream stream = device.CreateStream().value();
  int32_t* word = rig.scene().words;
  const Graph graph =
      device.Capture(stream, [&] { return device.Memset(word, 1, 1, stream); })
          .value();
  EXPECT_EQ(*word, 0);
  ASSERT_EQ(device.Replay(graph, stream), absl::OkStatus());
  EXPECT_EQ(*word, 1);

  const auto allocate = [&] {
    device.Allocate(1).IgnoreError();
    return absl::OkStatus();
  };
  EXPECT_THAT(device.Capture(stream, allocate).status(), FailsWith("Allocate"));
  const auto elsewhere = [&] { return device.Memset(word, 2, 1); };
  EXPECT_THAT(device.Capture(stream, elsewhere).status(), FailsWith("Memset"));
  EXPECT_EQ(*word, 1);
}

TEST(SimulatorTest, ReachesOnlyItsOwnMemoryEvenInACapture) {
  Rig rig;
  Device& device = rig.device();
  const Buffer buffer = device.Allocate(7).value();
  const char* bytes = static_cast<const char*>(buffer.data());
  const OwnedStream stream = device.CreateStream().value();
  const auto last = [&] { return device.CheckReachable("last", bytes + 6); };
  EXPECT_EQ(device.Capture(stream, last).status(), absl::OkStatus());
  EXPECT_THAT(device.CheckReachable("end", bytes + 7), FailsWith("end is at"));
  EXPECT_THAT(device.CheckReachable("host", &rig), FailsWith("host is at"));
  EXPECT_THAT(Rig().device().CheckReachable("other", bytes),
              FailsWith("not device memory that sim:sm90 can reach"));
}

TEST(SimulatorTest, ServesManyHostThreads) {
  constexpr int kThreads = 4;
  constexpr int kLaunches = 50;
  Rig shared;
  const LoadedKernel kernel = shared.device().FindKernel("tiny").value();
  std::vector<std::thread> threads(kThreads);
  for (std::thread& thread : threads) {
    thread = std::thread([&] {
      Rig own;
      for (int i = 0; i < kLaunches; ++i) {
        EXPECT_TRUE(own.Run({}, Increment).ok());
        EXPECT_TRUE(
            shared.device()
                .Launch(kernel, TinyParams{shared.scene(), Increment}, {})
                .ok());
      }
      EXPECT_EQ(own.scene().words[31], kLaunches);
    });
  }
  for (std::thread& thread : threads) thread.join();
  EXPECT_EQ(shared.scene().words[31], kThreads * kLaunches);
  EXPECT_EQ(shared.device().TakeReports().size(), Simulator::kMaxReports);
}

}  // namespace
}  // namespace weft::sim
