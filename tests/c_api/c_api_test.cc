// What the C API adds to the C++ one: its descriptions of memory, and errors as
// a code and a message.

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <new>
#include <stdexcept>
#include <thread>
#include <tuple>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "weft/c_api/boundary.h"
#include "weft/c_api/weft.h"
#include "weft/tests/c_api/fixture.h"

namespace weft {
namespace {

using ::testing::ElementsAre;

// Compiled programs depend on these. New fields go in weft_extras.
static_assert(sizeof(weft_problem) == 80 &&
              offsetof(weft_problem, activation) == 72);
static_assert(sizeof(weft_options) == 48 &&
              offsetof(weft_options, kernel) == 40);

class CApiTypes : public CApi {
 protected:
  // Both calls must read the bits as a T.
  template <class T>
  void ExpectType(uint8_t code, weft_type type) {
    lhs = Square<T>({1, 2, 3, 4}, code);
    rhs = Square<T>({5, 6, 7, 8}, code);
    EXPECT_DONE(Multiply());
    EXPECT_THAT(Out(), ElementsAre(19, 22, 43, 50));
    EXPECT_DONE(weft_gemm_strided_batched(
        device, 'N', 'N', 2, 2, 2, 1, lhs.data, type, 2, 0, rhs.data, type, 2,
        0, 0, out.data, WEFT_F32, 2, 0, 1, nullptr));
    EXPECT_THAT(Out(), ElementsAre(23, 34, 31, 46));
  }
};

TEST_F(CApiTypes, ReadsEveryInputType) {
  ExpectType<F16>(kDLFloat, WEFT_F16);
  ExpectType<Bf16>(kDLBfloat, WEFT_BF16);
  ExpectType<float>(kDLFloat, WEFT_F32);
  ExpectType<double>(kDLFloat, WEFT_F64);
  ExpectType<int8_t>(kDLInt, WEFT_I8);
  ExpectType<E4m3>(10, WEFT_E4M3);
  ExpectType<E4m3Fnuz>(11, WEFT_E4M3_FNUZ);
  ExpectType<E5m2>(12, WEFT_E5M2);
  ExpectType<E5m2Fnuz>(13, WEFT_E5M2_FNUZ);
}

TEST_F(CApi, FollowsStridesAndByteOffset) {
  int64_t backwards[] = {-2, -1};
  lhs.strides = backwards;
  lhs.byte_offset = 12;
  EXPECT_DONE(Multiply());
  EXPECT_THAT(Out(), ElementsAre(41, 48, 17, 20));
}

TEST_F(CApi, PassesOnTheWholeEpilogue) {
  const double alpha = 2;
  DLTensor beta = Square<double>({3});
  beta.ndim = 0;
  DLTensor bias = Square<int32_t>({-40, 1}, kDLInt);
  bias.ndim = 1;
  problem = {&lhs,     &rhs, &out, &out, &bias, {&alpha}, {nullptr, &beta},
             WEFT_RELU};
  EXPECT_DONE(Multiply());
  EXPECT_THAT(Out(), ElementsAre(0, 42, 43, 98));
}

TEST_F(CApi, NamesEachActivation) {
  lhs = Square({1, 0, 0, 1});
  rhs = Square({-1, -1, -1, -1});
  for (const auto& [activation, value] : {std::pair{WEFT_GELU, -0.158655},
                                          {WEFT_GELU_TANH, -0.158808},
                                          {WEFT_SILU, -0.268941}}) {
    problem.activation = activation;
    EXPECT_DONE(Multiply());
    EXPECT_NEAR(Out()[0], value, 1e-5);
  }
}

TEST_F(CApi, RefusesABadProblemAndWritesNothing) {
  const double one = 1;
  DLTensor half = Square<F16>({1});
  half.ndim = 0;
  const std::pair<const char*, std::function<void()>> mistakes[] = {
      {"rhs is null", [&] { problem.rhs = nullptr; }},
      {"lhs is on DLPack device (type 1", [&] { lhs.device = {kDLCPU, 0}; }},
      {"(type 13", [&] { lhs.device = {kDLCUDAManaged, 0}; }},
      {"id 1)", [&] { rhs.device.device_id = 1; }},
      {"lhs has ndim 9", [&] { lhs.ndim = 9; }},
      {"lhs has ndim -1", [&] { lhs.ndim = -1; }},
      {"rhs.shape is null", [&] { rhs.shape = nullptr; }},
      {"null", [&] { lhs.data = nullptr, lhs.byte_offset = 256; }},
      {"overlap", [&] { problem.lhs = &out; }},
      {"activation is 257", [&] { problem.activation = 257; }},
      {"alpha has both", [&] { problem.alpha = {&one, &half}; }},
      {"alpha is f16", [&] { problem.alpha.on_device = &half; }},
      {"beta must have exactly one", [&] { problem.beta.on_device = &lhs; }},
      {"workspace", [&] { options = {nullptr, out.data, 16}; }},
      {"max_multiprocessors", [&] { options.max_multiprocessors = -1; }},
  };
  const auto good = std::tuple(lhs, rhs, problem, options);
  for (const auto& [text, make] : mistakes) {
    make();
    ExpectError(Multiply(), WEFT_INVALID_ARGUMENT, text);
    std::tie(lhs, rhs, problem, options) = good;
  }
  options.kernel = "nonesuch";
  ExpectError(Multiply(), WEFT_UNSUPPORTED, "nonesuch");
  lhs.dtype.lanes = 4;
  ExpectError(Multiply(), WEFT_UNSUPPORTED, "lhs has DLPack type code 2");
  EXPECT_THAT(Out(), ElementsAre(-1, -1, -1, -1));
}

TEST_F(CApi, GemmTakesTransposesGapsAndBatches) {
  // Two 1 x 2 matrices, stored transposed, and one 2 x 3 for both.
  lhs = Square({1, 2, NAN, 3, 4});
  rhs = Square({1, 2, 3, NAN, 10, 20, 30});
  out = Square(std::vector<double>(6, 1));
  EXPECT_DONE(weft_gemm_strided_batched(
      device, 't', 'C', 1, 3, 2, 2, lhs.data, WEFT_F32, 2, 3, rhs.data,
      WEFT_F32, 4, 0, 5, out.data, WEFT_F32, 2, 1, 2, nullptr));
  EXPECT_THAT(Out(6), ElementsAre(47, 91, 89, 177, 131, 263));
}

TEST_F(CApi, GemmNamesItsOwnArguments) {
  const auto gemm = [&](char transa, int64_t k, int b_type, int64_t ldc) {
    return weft_gemm_strided_batched(device, transa, 'N', 2, 2, k, 1, lhs.data,
                                     WEFT_F32, 2, 0, rhs.data, b_type, 3, 0, 0,
                                     out.data, WEFT_F32, ldc, 0, 1, nullptr);
  };
  ExpectError(gemm('X', 2, WEFT_F32, 2), WEFT_INVALID_ARGUMENT, "transa");
  ExpectError(gemm('N', -1, WEFT_F32, 2), WEFT_INVALID_ARGUMENT, "k is neg");
  ExpectError(gemm('N', 2, 0, 2), WEFT_INVALID_ARGUMENT, "b_type is 0");
  ExpectError(gemm('N', 2, WEFT_F32, 1), WEFT_INVALID_ARGUMENT, "ldc is 1");
  ExpectError(gemm('T', 3, WEFT_F32, 2), WEFT_INVALID_ARGUMENT, "lda is 2");
}

TEST_F(CApi, AsksForWorkspaceBeforeThereIsMemory) {
  lhs.data = rhs.data = out.data = nullptr;
  int64_t bytes = -1;
  EXPECT_DONE(weft_workspace_bytes(device, &problem, nullptr, &bytes));
  EXPECT_EQ(bytes, 0);

  int64_t wide[] = {2, 1 << 20};
  int64_t tall[] = {1 << 20, 2};
  lhs.shape = wide;
  rhs.shape = tall;
  EXPECT_DONE(weft_workspace_bytes(device, &problem, nullptr, &bytes));
  EXPECT_GT(bytes, 0);
}

TEST_F(CApi, ReportsMisuseOfDevicesAndMemory) {
  weft_device* other = device;
  ExpectError(weft_open_simulator("sm1", &other), WEFT_INVALID_ARGUMENT, "sm1");
  EXPECT_EQ(other, nullptr);
  ExpectError(weft_open_simulator(nullptr, &other), WEFT_INVALID_ARGUMENT,
              "architecture is null");
  EXPECT_EQ(weft_open_gpu(1000, &other), WEFT_UNAVAILABLE);
  ExpectError(weft_matmul(nullptr, &problem, nullptr), WEFT_INVALID_ARGUMENT,
              "device is null");

  EXPECT_DONE(weft_synchronize(device, nullptr));
  EXPECT_DONE(weft_free(device, nullptr));
  EXPECT_DONE(weft_free(device, lhs.data));
  ExpectError(weft_free(device, lhs.data), WEFT_INVALID_ARGUMENT,
              "no allocation");
  EXPECT_EQ(Multiply(), WEFT_INTERNAL);  // The simulator sees the stale read.
}

TEST(Boundary, StopsExceptionsAndKeepsAMessageForEachThread) {
  const auto throwing = [](auto error) {
    return c_api::Guarded(
        [&]() -> absl::Status { throw decltype(error)(error); });
  };
  ExpectError(throwing(std::bad_alloc()), WEFT_EXHAUSTED, "out of memory");
  ExpectError(throwing(std::runtime_error("here")), WEFT_INTERNAL, "here");
  std::thread([&] {
    ExpectError(throwing(1), WEFT_INTERNAL, "unknown");
  }).join();
  EXPECT_STREQ(weft_last_error(), "here");
}

}  // namespace
}  // namespace weft
