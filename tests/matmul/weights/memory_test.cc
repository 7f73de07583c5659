// Importing, packing and storing ask for memory in proportion to the weights.

#include <cstdint>
#include <cstdlib>
#include <new>
#include <vector>

#include "gtest/gtest.h"
#include "weft/matmul/weights.h"
#include "weft/tests/support/status_matchers.h"

namespace {
int64_t allocated_bytes = 0;
}  // namespace

[[gnu::noinline]] void* operator new(size_t bytes) {
  allocated_bytes += static_cast<int64_t>(bytes);
  return std::malloc(bytes);
}
[[gnu::noinline]] void operator delete(void* pointer) noexcept {
  std::free(pointer);
}
[[gnu::noinline]] void operator delete(void* pointer, size_t) noexcept {
  std::free(pointer);
}

namespace weft::test {
namespace {

TEST(Memory, IsAFewBytesAWeightAtAnyShape) {
  for (const auto& [k, n] : {std::pair(1024, 1024), {64, 65536}, {65536, 64}}) {
    const int groups = k / 32;
    const std::vector<uint32_t> qweight(k / 8 * n, 0x12345678);
    const std::vector<uint32_t> qzeros(groups * n / 8, 0x77777777);
    const std::vector<float> scales(groups * n, 0.5);
    std::vector<int32_t> g_idx(k);
    for (int i = 0; i < k; ++i) g_idx[i] = i % groups;

    const int64_t before = allocated_bytes;
    ASSERT_OK_AND_ASSIGN(
        const QuantizedWeights matrix,
        ImportGptq(
            {GptqVersion::kV1, 4, 32, HostTensor::Of(qweight, {k / 8, n}),
             HostTensor::Of(qzeros, {groups, n / 8}),
             HostTensor::Of(scales, {groups, n}), HostTensor::Of(g_idx, {k})}));
    ASSERT_OK_AND_ASSIGN(const PackedWeights packed,
                         Pack(matrix, {DType::kF16}));
    ASSERT_OK(PackedWeights::Parse(packed.Serialize()).status());
    // The sum of all requests, so it also bounds repeated copying.
    EXPECT_GT(allocated_bytes - before, k * n);
    EXPECT_LT(allocated_bytes - before, 6 * k * n) << k << "x" << n;
  }
}

}  // namespace
}  // namespace weft::test
