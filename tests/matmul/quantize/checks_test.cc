// What the quantizer refuses, and what it launches.

#include <cstdint>

#include "gtest/gtest.h"
#include "weft/matmul/quantize.h"
#include "weft/runtime/simulator.h"
#include "weft/tests/support/recording_device.h"
#include "weft/tests/support/status_matchers.h"

namespace weft::test {
namespace {

class QuantizeCall : public testing::Test {
 protected:
  Quantization Good() {
    return {.in = RowMajor(in, {2, 3, 200}),
            .out = RowMajor(out, {2, 3, 200}),
            .scales = RowMajor(scales, {2, 3, 2}),
            .block = {1, 128}};
  }

  Bf16 in[1200] = {};
  E4m3 out[1200] = {};
  alignas(16) float scales[12] = {};
  RecordingDevice device{RecordingDevice::Like(kSm90)};
};

#define EXPECT_REFUSED(change, text)                              \
  {                                                               \
    Quantization call = Good();                                   \
    call.change;                                                  \
    EXPECT_ERROR(Quantize(device, call), kInvalidArgument, text); \
  }

TEST_F(QuantizeCall, NamesTheArgumentAtFaultAndLaunchesNothing) {
  EXPECT_REFUSED(in = RowMajor(in, {200}), "in has rank 1");
  EXPECT_REFUSED(in.dtype = DType::kF64, "in is f64");
  EXPECT_REFUSED(out.dtype = DType::kF16, "out is f16");
  EXPECT_REFUSED(scales.dtype = DType::kBf16, "scales is bf16");
  EXPECT_REFUSED(scales.strides = {1}, "scales has shape [2, 3, 2] but 1");
  EXPECT_REFUSED(out.shape[2] = 199, "out has shape [2, 3, 199]");
  EXPECT_REFUSED(scales.shape[2] = 1, "has [3, 2] blocks of {1, 128}");
  EXPECT_REFUSED(scales.shape[0] = 1, "scales has shape [1, 3, 2]");
  EXPECT_REFUSED(block.cols = Scale::kAll, "[3, 1] blocks of {1, kAll}");
  EXPECT_REFUSED(block = {}, "block is {0, 0}");
  EXPECT_REFUSED(block.cols = 64, "block is {1, 64}");
  EXPECT_REFUSED(in.data = nullptr, "in is null");
  EXPECT_REFUSED(scales.data = reinterpret_cast<char*>(scales) + 2,
                 "not aligned");
  EXPECT_REFUSED(out.strides[1] = 100, "out has shape [2, 3, 200] and strides");
  EXPECT_REFUSED(scales.strides[0] = 0,
                 "scales has shape [2, 3, 2] and strides");
  EXPECT_REFUSED(out.data = in, "may overlap in");
  EXPECT_REFUSED(in.data = scales, "may overlap in");
  EXPECT_REFUSED(out.data = reinterpret_cast<char*>(scales) + 47,
                 "may overlap scales");
  EXPECT_ERROR(Quantize(device, Good(), {.max_multiprocessors = -1}),
               kInvalidArgument, "max_multiprocessors is -1");

  Quantization whole = Good();
  whole.block = {Scale::kAll, Scale::kAll};

  EXPECT_ERROR(QuantizeByScale(device, {whole.in, whole.out, whole.scale()}),
               kInvalidArgument, "scale.values has shape [2, 3, 2]");
  whole.scales.shape = {2, 1, 1};
  EXPECT_ERROR(Quantize(device, whole), kUnimplemented, "QuantizeByScale");
  EXPECT_TRUE(device.launches.empty());
}

TEST_F(QuantizeCall, LaunchesNothingForAnEmptyInput) {
  EXPECT_OK(Quantize(device, {.in = RowMajor(in, {0, 200}),
                              .out = RowMajor<E4m3>(nullptr, {0, 200}),
                              .scales = RowMajor<float>(nullptr, {0, 2}),
                              .block = {1, 128}}));
  EXPECT_TRUE(device.launches.empty());
}

// A recording device refuses to allocate or wait.
TEST_F(QuantizeCall, MakesOneLaunchAsItsOptionsSay) {
  const Stream stream(&device);
  ASSERT_OK(
      Quantize(device, Good(), {.stream = stream, .dependent_launch = true}));
  ASSERT_EQ(device.launches.size(), 1);
  EXPECT_EQ(device.launches[0].options.stream, stream);
  EXPECT_TRUE(device.launches[0].options.dependent);
}

TEST_F(QuantizeCall, RefusesHostMemoryIfAskedToCheck) {
  ASSERT_OK_AND_ASSIGN(const auto simulator, OpenSimulator("sm90"));
  EXPECT_ERROR(Quantize(*simulator, Good(), {.check_pointers = true}),
               kInvalidArgument, "in is at");
}

}  // namespace
}  // namespace weft::test
