// The options that change no result still reach the C++ API.

#include <functional>
#include <memory>
#include <utility>

#include "gtest/gtest.h"
#include "weft/c_api/arguments.h"
#include "weft/c_api/device.h"
#include "weft/c_api/weft.h"
#include "weft/tests/c_api/fixture.h"
#include "weft/tests/support/recording_device.h"

namespace weft {
namespace {

TEST_F(CApi, EachCallLaunchesOnTheStreamAndAsDependent) {
  weft_device recorder = {
      std::make_unique<test::RecordingDevice>(device->device->info()), place};
  auto& launches =
      dynamic_cast<test::RecordingDevice&>(*recorder.device).launches;
  const DLTensor codes = Square<int8_t>({0}, kDLInt);
  const DLTensor scales = Tensor({2, 1}, {1});
  const weft_quantization quantization = {
      &lhs, &codes, {&scales, 1, WEFT_WHOLE_AXIS}};
  const std::pair<const char*, std::function<weft_status()>> calls[] = {
      {"matmul", [&] { return weft_matmul(&recorder, &problem, &options); }},
      {"gemm",
       [&] {
         return weft_gemm_strided_batched(&recorder, 'N', 'N', 2, 2, 2, 1,
                                          lhs.data, WEFT_F32, 2, 0, rhs.data,
                                          WEFT_F32, 2, 0, 0, out.data, WEFT_F32,
                                          2, 0, 1, &options);
       }},
      {"quantize",
       [&] { return weft_quantize(&recorder, &quantization, &options); }}};
  for (const auto& [name, call] : calls) {
    for (const bool set : {false, true}) {
      options.stream = set ? &recorder : nullptr;  // Any address will do.
      options.dependent_launch = set ? 1 : 0;
      launches.clear();
      EXPECT_DONE(call());
      ASSERT_FALSE(launches.empty()) << name;
      EXPECT_EQ(launches[0].options.stream.native(), options.stream) << name;
      EXPECT_EQ(launches[0].options.dependent, set) << name;
    }
  }
}

TEST_F(CApi, PassesOnBatchInvariance) {
  for (const bool set : {false, true}) {
    options.batch_invariant = set ? 1 : 0;
    const c_api::Call call =
        c_api::CallOf(&problem, &extras, &options, place).value();
    EXPECT_EQ(call.options.batch_invariant, set);
    EXPECT_FALSE(call.options.dependent_launch);
  }
}

}  // namespace
}  // namespace weft
