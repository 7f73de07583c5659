// Each field of weft_extras and weft_quantization reaches the C++ API.

#include <cstdint>
#include <functional>
#include <tuple>
#include <utility>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "weft/c_api/weft.h"
#include "weft/tests/c_api/fixture.h"

namespace weft {
namespace {

using ::testing::ElementsAre;

TEST_F(CApi, ScalesRowsAndColumns) {
  lhs = Square<E4m3>({1, 2, 3, 4}, WEFT_DL_E4M3);
  rhs = Square<E4m3>({5, 6, 7, 8}, WEFT_DL_E4M3);
  const DLTensor of_rows = Tensor({2, 1}, {1, 2});
  const DLTensor of_columns = Tensor({1, 2}, {10, 100});
  extras.lhs_scale = {&of_rows, 1, WEFT_WHOLE_AXIS};
  extras.rhs_scale = {&of_columns, WEFT_WHOLE_AXIS, 1};
  EXPECT_DONE(MultiplyWithExtras());
  EXPECT_THAT(Out(), ElementsAre(190, 2200, 860, 10000));
}

TEST_F(CApi, NamesEachGate) {
  lhs = Tensor<F16>({1, 1}, {1});
  rhs = Tensor<F16>({1, 4}, {2, 3, 5, 7});
  out = Tensor({1, 2}, {-1});
  extras.gate = WEFT_STACKED;
  EXPECT_DONE(MultiplyWithExtras());
  EXPECT_THAT(Out(2), ElementsAre(10, 21));
  extras.gate = WEFT_INTERLEAVED;
  EXPECT_DONE(MultiplyWithExtras());
  EXPECT_THAT(Out(2), ElementsAre(6, 35));
}

TEST_F(CApi, GroupsRowsOrDepth) {
  const DLTensor offsets = Tensor<int32_t>({3}, {0, 1, 2}, kDLInt);
  extras.group_offsets = &offsets;
  lhs = Square<F16>({1, 2, 3, 4});
  rhs = Tensor<F16>({2, 2, 2}, {5, 6, 7, 8, 1, 0, 0, 1});
  EXPECT_DONE(MultiplyWithExtras());
  EXPECT_THAT(Out(), ElementsAre(19, 22, 3, 4));

  extras.groups_along_depth = 1;
  rhs = Square<F16>({5, 6, 7, 8});
  out = Tensor({2, 2, 2}, {-1});
  EXPECT_DONE(MultiplyWithExtras());
  EXPECT_THAT(Out(8), ElementsAre(5, 6, 15, 18, 14, 16, 28, 32));
}

TEST_F(CApi, FastF32AsksForWorkspace) {
  int64_t large[] = {4096, 4096};
  lhs.shape = rhs.shape = out.shape = large;
  int64_t plain = -1;
  int64_t fast = -1;
  EXPECT_DONE(
      weft_workspace_bytes_ex(device, &problem, &extras, nullptr, &plain));
  extras.fast_f32 = 1;
  EXPECT_DONE(
      weft_workspace_bytes_ex(device, &problem, &extras, nullptr, &fast));
  EXPECT_GT(fast, plain);
}

TEST_F(CApi, RefusesBadExtrasAndWritesNothing) {
  float on_host[4] = {};
  const std::pair<const char*, std::function<void()>> mistakes[] = {
      {"extras.size is 0", [&] { extras.size = 0; }},
      {"gate is 3", [&] { extras.gate = 3; }},
      {"lhs_scale.values is null", [&] { extras.lhs_scale.block_rows = 1; }},
      {"rhs_scale.values is null", [&] { extras.rhs_scale.block_cols = 1; }},
      {"group_offsets is null", [&] { extras.groups_along_depth = 1; }},
      {"both allow_tf32", [&] { options.allow_tf32 = extras.fast_f32 = 1; }},
      {"not device memory",
       [&] { lhs.data = on_host, extras.check_pointers = 1; }},
  };
  const auto good = std::tuple(lhs, extras, options);
  for (const auto& [text, make] : mistakes) {
    make();
    ExpectError(MultiplyWithExtras(), WEFT_INVALID_ARGUMENT, text);
    std::tie(lhs, extras, options) = good;
  }
  EXPECT_THAT(Out(), ElementsAre(-1, -1, -1, -1));
}

TEST_F(CApi, QuantizesByComputedOrGivenScales) {
  const DLTensor in = Square({254, -6, 1, 63.5});
  const DLTensor codes = Square<int8_t>({0}, kDLInt);
  out = Tensor({2, 1}, {4, 1});
  weft_quantization quantization = {
      &in, &codes, {&out, 1, WEFT_WHOLE_AXIS}, /*scale_is_given=*/1};
  const auto quantize = [&] {
    std::vector<int8_t> host(4);
    EXPECT_DONE(weft_quantize(device, &quantization, nullptr));
    EXPECT_DONE(weft_copy_to_host(device, host.data(), codes.data, 4));
    return host;
  };
  EXPECT_THAT(quantize(), ElementsAre(64, -2, 1, 64));
  EXPECT_THAT(Out(2), ElementsAre(4, 1));

  quantization.scale_is_given = 0;
  EXPECT_THAT(quantize(), ElementsAre(127, -3, 2, 127));
  EXPECT_THAT(Out(2), ElementsAre(2, 0.5));

  options.max_multiprocessors = -1;
  ExpectError(weft_quantize(device, &quantization, &options),
              WEFT_INVALID_ARGUMENT, "max_multiprocessors");
  float on_host[2] = {};
  out.data = on_host;
  quantization.check_pointers = 1;
  ExpectError(weft_quantize(device, &quantization, nullptr),
              WEFT_INVALID_ARGUMENT, "not device memory");
}

}  // namespace
}  // namespace weft
