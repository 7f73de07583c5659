// A simulator and one small product, for the tests of the C API to vary.

#ifndef WEFT_TESTS_C_API_FIXTURE_H_
#define WEFT_TESTS_C_API_FIXTURE_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <list>
#include <utility>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "weft/c_api/weft.h"
#include "weft/platform/convert.h"

namespace weft {

#define EXPECT_DONE(call) EXPECT_EQ(call, WEFT_OK) << weft_last_error()

inline void ExpectError(weft_status status, weft_status code,
                        const char* text) {
  EXPECT_EQ(status, code) << text;
  EXPECT_THAT(weft_last_error(), testing::HasSubstr(text));
}

// Starts as out = [1 2; 3 4] * [5 6; 7 8], with -1 in every element of out.
class CApi : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_EQ(weft_open_simulator("sm90", &device), WEFT_OK);
    EXPECT_DONE(weft_dlpack_device(device, &place));
    lhs = Square({1, 2, 3, 4});
    rhs = Square({5, 6, 7, 8});
    out = Square({-1, -1, -1, -1});
  }
  void TearDown() override { weft_close(device); }

  // A tensor on the device, whose values start again when they run out.
  template <class T = float>
  DLTensor Tensor(std::vector<int64_t> shape, const std::vector<double>& values,
                  uint8_t code = kDLFloat) {
    size_t count = 1;
    for (const int64_t extent : shape) count *= extent;
    std::vector<T> host(std::max(count, values.size()));
    for (size_t i = 0; i < host.size(); ++i) {
      host[i] = Convert<T>(values[i % values.size()]);
    }
    const int64_t bytes = host.size() * sizeof(T);
    void* data = nullptr;
    EXPECT_DONE(weft_allocate(device, bytes, &data));
    EXPECT_DONE(weft_copy_to_device(device, data, host.data(), bytes));
    const int rank = static_cast<int>(shape.size());
    return {data,
            place,
            rank,
            {code, 8 * sizeof(T), 1},
            shapes.emplace_back(std::move(shape)).data()};
  }
  template <class T = float>
  DLTensor Square(const std::vector<double>& values, uint8_t code = kDLFloat) {
    return Tensor<T>({2, 2}, values, code);
  }
  std::vector<float> Out(int count = 4) {
    std::vector<float> host(count);
    EXPECT_DONE(weft_copy_to_host(device, host.data(), out.data, count * 4));
    return host;
  }
  weft_status Multiply() { return weft_matmul(device, &problem, &options); }
  weft_status MultiplyWithExtras() {
    return weft_matmul_ex(device, &problem, &extras, &options);
  }

  weft_device* device = nullptr;
  DLDevice place = {kDLCPU, 0};
  std::list<std::vector<int64_t>> shapes;
  DLTensor lhs = {.device = place}, rhs = lhs, out = lhs;
  weft_problem problem = {&lhs, &rhs, &out};
  weft_extras extras = {sizeof extras};
  weft_options options = {};
};

}  // namespace weft

#endif  // WEFT_TESTS_C_API_FIXTURE_H_
