// From a checkpoint's tensors to a product, through the C API.

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <list>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "weft/c_api/weft.h"
#include "weft/tests/c_api/fixture.h"

namespace weft {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;

// Every layer is 64 x 8, in groups of 32, and lhs is one row of ones.
class CApiWeights : public CApi {
 protected:
  void TearDown() override {
    weft_free_weights(weights);
    CApi::TearDown();
  }

  // A tensor on the host, whose values start again when they run out.
  template <class T>
  DLTensor* OnHost(std::vector<int64_t> shape, const std::vector<T>& values,
                   uint8_t code = kDLUInt) {
    auto& bytes = storage.emplace_back();
    while (bytes.size() < 512) {
      bytes.append(reinterpret_cast<const char*>(values.data()),
                   values.size() * sizeof(T));
    }
    return &tensors.emplace_back(
        DLTensor{bytes.data(),
                 {kDLCPU, 0},
                 static_cast<int>(shape.size()),
                 {code, 8 * sizeof(T), 1},
                 shapes.emplace_back(std::move(shape)).data()});
  }
  // Words whose eight fields are all `code`.
  DLTensor* Words(int64_t rows, int64_t cols, uint32_t code) {
    return OnHost<uint32_t>({rows, cols}, {code * 0x11111111});
  }
  DLTensor* Scales(int64_t rows, int64_t cols) {
    return OnHost<float>({rows, cols}, {0.5}, kDLFloat);
  }
  // Its weights are (code - 3) / 2.
  weft_layer Gptq(uint32_t code) {
    return {WEFT_GPTQ_V2,  4, 32, 64, Words(8, 8, code), Scales(2, 8),
            Words(2, 1, 3)};
  }

  weft_status Pack(const std::vector<weft_layer>& layers, int experts = 0) {
    void* data = &packed;
    int64_t bytes = 0;
    const int parts = static_cast<int>(layers.size()) / std::max(experts, 1);
    const weft_status status = weft_pack_weights(
        layers.data(), experts, parts, activations, extras.gate, &data, &bytes);
    EXPECT_EQ(data != nullptr, status == WEFT_OK);
    if (status == WEFT_OK) {
      packed.assign(static_cast<char*>(data), bytes);
      std::free(data);
    }
    return status;
  }
  weft_status Load(int64_t memory_bytes, int offset_bytes = 0) {
    void* memory = nullptr;
    EXPECT_DONE(weft_allocate(device, offset_bytes + memory_bytes, &memory));
    weft_free_weights(weights);
    return weft_load_weights(device, packed.data(), std::ssize(packed),
                             static_cast<char*>(memory) + offset_bytes,
                             memory_bytes, &weights);
  }
  std::vector<float> Product(int rows = 1) {
    EXPECT_DONE(Load(std::ssize(packed)));
    lhs = Tensor<F16>({rows, 64}, {1});
    out = Tensor({rows, 8}, {-1});
    problem.rhs = nullptr;
    extras.weights = weights;
    EXPECT_DONE(MultiplyWithExtras());
    return Out(rows * 8);
  }

  std::list<std::string> storage;
  std::list<DLTensor> tensors;
  int activations = WEFT_F16;
  std::string packed;
  weft_weights* weights = nullptr;
};

TEST_F(CApiWeights, MultipliesByEachFormat) {
  weft_layer v1 = Gptq(5);
  v1.format = WEFT_GPTQ_V1;
  // Only a quarter of k is in the second group, whose zero point is 1.
  weft_layer ordered = Gptq(5);
  ordered.zero_points = OnHost<uint32_t>({2, 1}, {0x33333333, 0x11111111});
  ordered.group_of_k = OnHost<int32_t>({64}, {0, 1, 0, 0}, kDLInt);
  const std::pair<weft_layer, float> cases[] = {
      {Gptq(5), 64},
      {v1, 32},
      {ordered, 80},
      {{WEFT_AWQ, 4, 32, 64, Words(64, 1, 9), Scales(2, 8), Words(2, 1, 2)},
       224},
      {{WEFT_COMPRESSED_SYMMETRIC, 8, -1, 64, Words(8, 16, 8), Scales(8, 1)},
       256},
      {{WEFT_COMPRESSED_ASYMMETRIC, 4, 32, 64, Words(8, 8, 1), Scales(8, 2),
        Words(1, 2, 4)},
       -96},
      {{WEFT_MXFP4, 4, 32, 64, OnHost<uint8_t>({8, 32}, {0x72}),
        OnHost<uint8_t>({8, 2}, {128})},
       448},
  };
  for (const auto& [layer, sum] : cases) {
    EXPECT_DONE(Pack({layer}));
    EXPECT_THAT(Product(), Each(sum)) << "format " << layer.format;
  }
}

TEST_F(CApiWeights, JoinsGateAndUpForEachExpert) {
  extras.gate = WEFT_STACKED;
  EXPECT_DONE(Pack({Gptq(4), Gptq(5), Gptq(6), Gptq(0)}, /*experts=*/2));
  const DLTensor offsets = Tensor<int32_t>({3}, {0, 1, 2}, kDLInt);
  extras.group_offsets = &offsets;
  const std::vector<float> rows = Product(2);
  EXPECT_THAT((std::vector{rows[0], rows[15]}), ElementsAre(32 * 64, 96 * -96));
}

TEST_F(CApiWeights, RefusesABadLayer) {
  weft_layer layer = Gptq(5);
  DLTensor codes = *layer.codes;
  layer.codes = &codes;
  int64_t column_major[] = {1, 8};
  int64_t huge[] = {int64_t{1} << 62, 8};
  const std::pair<const char*, std::function<void()>> mistakes[] = {
      {"layers[1]: format is 0", [&] { layer.format = 0; }},
      {"k is 32", [&] { layer.k = 32; }},
      {"scales is null", [&] { layer.scales = nullptr; }},
      {"GPTQ needs zero_points", [&] { layer.zero_points = nullptr; }},
      {"AWQ needs 4 bits", [&] { layer.format = WEFT_AWQ, layer.bits = 8; }},
      {"MXFP4 needs", [&] { layer.format = WEFT_MXFP4; }},
      {"codes is on DLPack device", [&] { codes.device = place; }},
      {"codes.data is null", [&] { codes.data = nullptr; }},
      {"codes has stride 8 on axis 1", [&] { codes.strides = column_major; }},
      {"whose size overflows", [&] { codes.shape = huge; }},
      {"activations is 0", [&] { activations = 0; }},
      {"gate is -1", [&] { extras.gate = -1; }},
  };
  const auto good = std::tuple(layer, codes, activations, extras);
  for (const auto& [text, make] : mistakes) {
    make();
    ExpectError(Pack({Gptq(5), layer}), WEFT_INVALID_ARGUMENT, text);
    std::tie(layer, codes, activations, extras) = good;
  }
  ExpectError(Pack({layer}, -1), WEFT_INVALID_ARGUMENT, "experts is negative");
  ExpectError(Pack({layer}, 2), WEFT_INVALID_ARGUMENT, "parts is 0");
}

TEST_F(CApiWeights, RefusesDamagedWeightsAndUnfitMemory) {
  EXPECT_DONE(Pack({Gptq(5)}));
  EXPECT_DONE(Load(std::ssize(packed)));
  extras.weights = weights;
  ExpectError(MultiplyWithExtras(), WEFT_INVALID_ARGUMENT, "both rhs and");

  ExpectError(Load(16), WEFT_INVALID_ARGUMENT, "memory_bytes is 16");
  EXPECT_EQ(weights, nullptr);
  EXPECT_DONE(Load(std::ssize(packed), 16));
  ExpectError(Load(std::ssize(packed), 8), WEFT_INVALID_ARGUMENT,
              "aligned to 16 bytes");
  packed.back() ^= 1;
  ExpectError(Load(std::ssize(packed)), WEFT_INVALID_ARGUMENT, "corrupt");
}

}  // namespace
}  // namespace weft
