// The rules that Device checks for every back end, and the choice of kernels.

#include <cstdint>
#include <string>
#include <utility>

#include "gtest/gtest.h"
#include "weft/platform/registry.h"
#include "weft/runtime/architecture_choice.h"
#include "weft/runtime/device.h"
#include "weft/tests/support/recording_device.h"
#include "weft/tests/support/status_matchers.h"

namespace weft::test {
namespace {

Kernel Simulated(const KernelInfo& info, const char* architecture = "sm90") {
  return {.info = info,
          .architecture = architecture,
          .params_bytes = sizeof(int),
          .simulated_entry = [](const void* /*params*/) {}};
}

const Registered<Kernel> kernels[] = {
    Registered(
        Simulated({.name = "pair", .threads = 384, .cluster_blocks = 2})),
    Registered(
        Simulated({.name = "big", .threads = 32, .shared_bytes = 200000})),
    Registered(Simulated({.name = "old", .threads = 256}, "sm80")),
    Registered(Simulated({.name = "twin", .threads = 64}, "gfx942")),
    Registered(Simulated({.name = "twin", .threads = 64}, "gfx942")),
};

TEST(Kernels, AreThoseOfOneArchitectureThatFit) {
  const RecordingDevice whole(RecordingDevice::Like(kSm90));
  ASSERT_EQ(whole.kernels().size(), 2);
  EXPECT_STREQ(whole.kernels()[0].name(), "big");
  EXPECT_ERROR(whole.FindKernel("old"), kNotFound, "\"old\"");

  DeviceInfo small = RecordingDevice::Like(kSm90);
  small.shared_bytes = 65536;
  const RecordingDevice cramped(small, /*max_threads=*/256);
  EXPECT_OK(cramped.loaded);
  EXPECT_TRUE(cramped.kernels().empty());
  EXPECT_ERROR(cramped.FindKernel("big"), kResourceExhausted, "200000 bytes");
  EXPECT_ERROR(cramped.FindKernel("pair"), kResourceExhausted, "384 threads");

  EXPECT_ERROR(RecordingDevice(RecordingDevice::Like(kGfx942)).loaded,
               kInvalidArgument, "named twin");
}

TEST(Kernels, MustBeSound) {
  RecordingDevice device(RecordingDevice::Like(kSm80));
  const auto load = [&](const KernelInfo& info, const char* architecture) {
    return device.Load(Simulated(info, architecture)).status();
  };
  EXPECT_OK(load({.threads = 1024}, "sm80"));
  EXPECT_ERROR(load({.threads = 1025}, "sm80"), kInvalidArgument,
               "1025 threads");
  EXPECT_ERROR(load({.threads = 32, .cluster_blocks = 2}, "sm80"),
               kInvalidArgument, "clusters of 2");
  EXPECT_ERROR(load({.threads = 32}, "sm90"), kInvalidArgument,
               "simulated sm90");
}

TEST(Launch, NamesTheBrokenRuleAndLaunchesNothing) {
  RecordingDevice device(RecordingDevice::Like(kSm90));
  DeviceInfo narrow = RecordingDevice::Like(kSm80);
  narrow.max_threads_per_launch = UINT32_MAX;
  RecordingDevice older(narrow);
  ASSERT_OK_AND_ASSIGN(const LoadedKernel pair, device.FindKernel("pair"));
  ASSERT_OK_AND_ASSIGN(const LoadedKernel old, older.FindKernel("old"));

  EXPECT_ERROR(device.Launch(pair, 1, {3}), kInvalidArgument, "whole clusters");
  EXPECT_ERROR(device.Launch(pair, 1, {0}), kInvalidArgument, "blocks is 0");
  EXPECT_ERROR(device.Launch(pair, 1, {int64_t{1} << 31}), kInvalidArgument,
               "to 2147483646");
  EXPECT_ERROR(device.Launch(pair, 1.0, {2}), kInvalidArgument, "these have 8");
  EXPECT_ERROR(device.Launch(old, 1, {}), kInvalidArgument, "not loaded by");
  EXPECT_ERROR(older.Launch(old, 1, {1 << 24}), kInvalidArgument,
               "to 16777215");
  EXPECT_ERROR(older.Launch(old, 1, {.dependent = true}), kInvalidArgument,
               "no dependent launch");
  EXPECT_TRUE(device.launches.empty() && older.launches.empty());

  EXPECT_OK(device.Launch(pair, 7, {.blocks = 4, .dependent = true}));
  EXPECT_EQ(device.launches.at(0).As<int>(), 7);
}

TEST(TensorMap, NamesTheBrokenRule) {
  using Spec = TensorMapSpec;
  alignas(16) static constexpr char kMemory[32] = {};
  const Spec sound = {.base = kMemory,
                      .element_bytes = 2,
                      .rank = 2,
                      .extents = {int64_t{1} << 32, 1},
                      .stride_bytes = {0, (int64_t{1} << 40) - 16},
                      .box = {64, 256},
                      .swizzle_bytes = 128};
  const std::pair<void (*)(Spec&), const char*> faults[] = {
      {[](Spec& s) { s.rank = 0; }, "rank is 0"},
      {[](Spec& s) { s.rank = 6; }, "rank is 6"},
      {[](Spec& s) { s.element_bytes = 3; }, "element_bytes is 3"},
      {[](Spec& s) { s.base = nullptr; }, "base is"},
      {[](Spec& s) { s.base = kMemory + 8; }, "base is"},
      {[](Spec& s) { ++s.extents[0]; }, "extents[0] is 4294967297"},
      {[](Spec& s) { s.extents[1] = 0; }, "extents[1] is 0"},
      {[](Spec& s) { s.stride_bytes[1] = 0; }, "stride_bytes[1] is 0"},
      {[](Spec& s) { s.stride_bytes[1] = 24; }, "stride_bytes[1] is 24"},
      {[](Spec& s) { s.stride_bytes[1] += 16; }, "below 2^40"},
      {[](Spec& s) { s.box[1] = 257; }, "box[1] is 257"},
      {[](Spec& s) { s.box[0] = 4; }, "8 bytes, not a multiple of 16"},
      {[](Spec& s) { s.box[0] = 32; }, "not the swizzle's 128"},
      {[](Spec& s) { s.swizzle_bytes = 16; }, "swizzle_bytes is 16"},
      {[](Spec& s) { s.l2_promotion_bytes = 32; }, "l2_promotion_bytes is 32"},
      {[](Spec& s) { s.element_bytes = 1, s.fill_with_nan = true; }, "nan"},
  };
  RecordingDevice device(RecordingDevice::Like(kSm90));
  for (const auto& [spoil, text] : faults) {
    Spec spec = sound;
    spoil(spec);
    EXPECT_ERROR(device.EncodeTensorMap(spec), kInvalidArgument, text) << text;
  }
  EXPECT_OK(device.EncodeTensorMap(sound).status());
  EXPECT_EQ(device.maps.size(), 1);
  EXPECT_ERROR(
      RecordingDevice(RecordingDevice::Like(kSm80)).EncodeTensorMap(sound),
      kUnimplemented, "sm80 has no tensor maps");
}

TEST(ChooseArchitecture, TakesTheChipsOwnAndThenAnOlderOne) {
  const auto name = [](const ArchitectureChoice& choice) -> std::string {
    const auto chosen = ChooseArchitecture(choice);
    return chosen.ok() ? chosen->name : chosen.status().ToString();
  };
  EXPECT_EQ(name({"sm90", "sm80", "", {"sm80", "sm90"}}), "sm90");
  EXPECT_EQ(name({"sm90", "sm80", "sm80", {"sm80", "sm90"}}), "sm80");
  EXPECT_EQ(name({"sm89", "sm80", "", {"sm80", "sm90"}}), "sm80");
  EXPECT_EQ(name({"sm100", "sm80", "", {"sm80", "sm90"}}), "sm80");
  EXPECT_EQ(name({"gfx950", "", "", {}}), "gfx950");
  EXPECT_ERROR(ChooseArchitecture({"gfx90a", "", "", {"gfx942"}}),
               kFailedPrecondition, "//platform:gfx90a");
  EXPECT_ERROR(ChooseArchitecture({"sm86", "sm80", "sm90", {"sm80", "sm90"}}),
               kInvalidArgument, "does not run on sm86");
  EXPECT_ERROR(ChooseArchitecture({"sm75", "", "", {"sm80"}}), kUnimplemented,
               "sm75");
}

}  // namespace
}  // namespace weft::test
