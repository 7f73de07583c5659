// The devices that a test binary has kernels for.

#ifndef WEFT_TESTS_SUPPORT_DEVICES_H_
#define WEFT_TESTS_SUPPORT_DEVICES_H_

#include <memory>
#include <ostream>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "gtest/gtest.h"
#include "weft/platform/kernel.h"
#include "weft/runtime/device.h"

namespace weft::test {

// A simulator, or GPU 0 made to run one architecture's kernels.
struct TestDevice {
  static TestDevice Of(const Kernel& kernel);

  std::string Name() const;  // "sim_sm90" or "gpu_sm80".

  // Unavailable if this machine has no such GPU. A simulator has four
  // multiprocessors, so that small products fill it several times over.
  absl::StatusOr<std::unique_ptr<Device>> Open() const;

  friend auto operator<=>(const TestDevice&, const TestDevice&) = default;
  friend std::ostream& operator<<(std::ostream& out, const TestDevice& device) {
    return out << device.Name();
  }

  bool simulated = true;
  std::string architecture;
};

std::vector<TestDevice> LinkedDevices();

// Whether this is the long run, which --config=full asks for.
bool IsLongRun();

// A fixture for a test that runs once for each Param, a kind of TestDevice, and
// reports a skip where that device is absent.
template <class Param = TestDevice>
class DeviceTest : public testing::TestWithParam<Param> {
 protected:
  void SetUp() override {
    auto opened = this->GetParam().Open();
    if (absl::IsUnavailable(opened.status())) GTEST_SKIP() << opened.status();
    ASSERT_TRUE(opened.ok()) << opened.status();
    device_ = *std::move(opened);
  }

  // Some cases have strides of gigabytes, which a small GPU cannot hold.
  bool LacksMemory(const absl::Status& status) const {
    return !this->GetParam().simulated && absl::IsResourceExhausted(status);
  }

  Device& device() const { return *device_; }

 private:
  std::unique_ptr<Device> device_;
};

// Runs the tests of a DeviceTest<> fixture on every linked device.
#define WEFT_ON_EVERY_DEVICE(Fixture)                                          \
  INSTANTIATE_TEST_SUITE_P(, Fixture,                                          \
                           ::testing::ValuesIn(::weft::test::LinkedDevices()), \
                           ::testing::PrintToStringParamName())

}  // namespace weft::test

#endif  // WEFT_TESTS_SUPPORT_DEVICES_H_
