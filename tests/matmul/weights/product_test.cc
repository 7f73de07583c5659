// Checkpoints' tensors through the importers, the packer and the kernels.

#include <cmath>
#include <cstdint>
#include <vector>

#include "gtest/gtest.h"
#include "weft/matmul/matmul.h"
#include "weft/matmul/weights.h"
#include "weft/platform/convert.h"
#include "weft/tests/matmul/weights/layers.h"
#include "weft/tests/matmul/weights/vectors.h"
#include "weft/tests/support/devices.h"
#include "weft/tests/support/status_matchers.h"

namespace weft::test {
namespace {

class ImportedProduct : public DeviceTest<> {
 protected:
  absl::StatusOr<Buffer> Upload(absl::Span<const uint8_t> bytes) {
    WEFT_ASSIGN_OR_RETURN(Buffer buffer, device().Allocate(bytes.size()));
    WEFT_RETURN_IF_ERROR(
        device().CopyToDevice(buffer.data(), bytes.data(), bytes.size()));
    return buffer;
  }

  // `lhs` is [m][k], and the result is [n][m].
  absl::StatusOr<std::vector<double>> Multiply(const std::vector<double>& lhs,
                                               const QuantizedWeights& matrix,
                                               DType activations) {
    const int64_t m = std::ssize(lhs) / matrix.k;
    std::vector<uint8_t> lhs_bytes(2 * lhs.size());
    for (size_t i = 0; i < lhs.size(); ++i) {
      WriteElement(activations, &lhs_bytes[2 * i], lhs[i]);
    }
    std::vector<float> out(matrix.n * m);
    WEFT_ASSIGN_OR_RETURN(const PackedWeights packed,
                          Pack(matrix, {activations}));
    WEFT_ASSIGN_OR_RETURN(const Buffer x, Upload(lhs_bytes));
    WEFT_ASSIGN_OR_RETURN(const Buffer w, Upload(packed.bytes()));
    WEFT_ASSIGN_OR_RETURN(const Buffer y,
                          device().Allocate(out.size() * sizeof(float)));
    const Problem problem = {
        .lhs = Strided(activations, x.data(), {m, matrix.k}, {matrix.k, 1}),
        .rhs = packed.At(w.data()),
        .out = ColMajor(static_cast<float*>(y.data()), {m, matrix.n})};
    WEFT_ASSIGN_OR_RETURN(const int64_t wanted,
                          WorkspaceBytesWanted(device(), problem));
    WEFT_ASSIGN_OR_RETURN(const Buffer scratch, device().Allocate(wanted));
    // A workspace may change the plan, but is never needed.
    WEFT_RETURN_IF_ERROR(Matmul(device(), problem));
    WEFT_RETURN_IF_ERROR(device().CopyToHost(out.data(), y.data(), y.bytes()));
    const std::vector<float> without = out;
    WEFT_RETURN_IF_ERROR(device().Memset(y.data(), 0xFF, y.bytes()));
    WEFT_RETURN_IF_ERROR(Matmul(device(), problem, {.workspace = scratch}));
    WEFT_RETURN_IF_ERROR(device().CopyToHost(out.data(), y.data(), y.bytes()));
    EXPECT_EQ(out, without);
    return std::vector<double>(out.begin(), out.end());
  }

  // The identity draws out every weight by itself.
  void ExpectWeights(const QuantizedWeights& matrix, DType activations,
                     std::vector<double> expected) {
    // That matrix unit reads subnormals as zero.
    if (GetParam().architecture == "gfx90a" && activations == DType::kF16) {
      for (double& value : expected) {
        if (std::abs(value) < 0x1p-14) value = 0;
      }
    }
    std::vector<double> identity(matrix.k * matrix.k);
    for (int64_t k = 0; k < matrix.k; ++k) identity[k * matrix.k + k] = 1;
    ASSERT_OK_AND_ASSIGN(const std::vector<double> out,
                         Multiply(identity, matrix, activations));
    EXPECT_EQ(out, expected);
  }
};
WEFT_ON_EVERY_DEVICE(ImportedProduct);

TEST_P(ImportedProduct, SeesTheWeightsThatEachPackerDecodes) {
  for (const auto& [name, vector] : ReadVectors()) {
    SCOPED_TRACE(name);
    ASSERT_OK_AND_ASSIGN(const QuantizedWeights matrix, vector.Import());
    ExpectWeights(matrix, vector.activations(), vector.Expected());
  }
}

TEST_P(ImportedProduct, SeesTheWeightsOfExtremeScales) {
  for (const QuantizedWeights& matrix : ExtremeWeights()) {
    for (const DType activations : {DType::kF16, DType::kBf16}) {
      SCOPED_TRACE(testing::Message()
                   << NameOf(matrix.format) << " " << matrix.scales.back()
                   << " " << NameOf(activations));
      ExpectWeights(matrix, activations, ValuesOf(matrix, activations));
    }
  }
}

TEST_P(ImportedProduct, GivesTheKnownProducts) {
  for (const auto& [name, matrix, ones, expected] : KnownProducts()) {
    SCOPED_TRACE(name);
    ASSERT_OK(matrix.status());
    std::vector<double> lhs(ones, 1);
    lhs.resize(matrix->k);
    for (const DType activations : {DType::kF16, DType::kBf16}) {
      ASSERT_OK_AND_ASSIGN(const std::vector<double> out,
                           Multiply(lhs, *matrix, activations));
      EXPECT_EQ(out, std::vector<double>(expected.begin(), expected.end()));
    }
  }
}

}  // namespace
}  // namespace weft::test
