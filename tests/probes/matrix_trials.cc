#include "weft/tests/probes/matrix_trials.h"

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/str_format.h"
#include "weft/platform/nvidia/fragments.h"
#include "weft/runtime/status.h"

namespace weft::probes {
namespace {

Matrix RandomMatrix(int rows, int cols, int seed) {
  const Bytes bytes = RandomBytes(rows * cols, seed);
  return {cols,
          Tabulate(rows * cols, [&](int i) { return bytes[i] % 17 - 8; })};
}

Bytes Gather(DType dtype, const Matrix& matrix, const Placement& placement) {
  return Encode(dtype, Tabulate(static_cast<int>(placement.size()),
                                [&](int i) { return matrix[placement[i]]; }));
}

// What no operand covers is NaN, or -1, which spoils any sum that reads it.
void Scatter(DType dtype, const Matrix& matrix, const WgmmaOperand& operand,
             Bytes& image) {
  const Bytes values = Gather(dtype, matrix, operand.elements);
  const int bytes = BytesOf(dtype);
  for (int i = 0; i < std::ssize(operand.offsets); ++i) {
    const size_t end = RoundUp(operand.offsets[i] + 1, 1024);
    image.resize(std::max(image.size(), end), 0xFF);
    CopyBytes(image, operand.offsets[i], values, bytes * i, bytes);
  }
}

// The threads name the rows of the image in a scrambled order.
int RowOf(int thread) { return (thread * 37 + 11) % kProbeThreads; }

// Where in the image item i of all the threads' registers belongs.
int ImageItem(const Placement& items, int i) {
  const Coord at = items.at(i % 256);
  return RowOf(i / 256 * 32 + at.row) * 8 + at.col;
}

Trial MatricesTrial(const std::string& instruction, bool transposed,
                    const Bytes& from, const Bytes& to) {
  return {.kernel = instruction + (transposed ? "_trans" : ""),
          .input =
              Join({from, Encode(DType::kI32, Tabulate(kProbeThreads, RowOf))}),
          .expected = to};
}

}  // namespace

Product Product::Random(Shape shape) {
  return {RandomMatrix(shape.m, shape.k, 1), RandomMatrix(shape.n, shape.k, 2),
          RandomMatrix(shape.m, shape.n, 3)};
}

Product Product::Filled(Shape shape, double lhs, double rhs, double sums) {
  Product product = Random(shape);
  std::ranges::fill(product.lhs.values, lhs);
  std::ranges::fill(product.rhs.values, rhs);
  std::ranges::fill(product.sums.values, sums);
  return product;
}

Matrix Product::Result(int repeats, bool accumulate) const {
  Matrix result = sums;
  for (int i = 0; i < std::ssize(result.values); ++i) {
    double sum = 0;
    for (int k = 0; k < lhs.cols; ++k) {
      sum += lhs[{i / sums.cols, k}] * rhs[{i % sums.cols, k}];
    }
    result.values[i] = (accumulate ? sums.values[i] : 0) + repeats * sum;
  }
  return result;
}

std::vector<MmaType> MmaTypes(const Architecture& architecture) {
  const WarpMatrixShapes& shapes = architecture.warp_matrix;
  std::vector<MmaType> types = {
      {"f16", DType::kF16, DType::kF32, shapes.half},
      {"bf16", DType::kBf16, DType::kF32, shapes.half},
      {"tf32", DType::kF32, DType::kF32, shapes.tf32},
      {"f32", DType::kF32, DType::kF32, shapes.f32},
      {"f64", DType::kF64, DType::kF64, shapes.f64},
      {"i8", DType::kI8, DType::kI32, shapes.i8}};
  for (const DType fp8 : Fp8Types(architecture)) {
    types.push_back({NameOf(fp8), fp8, DType::kF32, shapes.fp8});
  }
  std::erase_if(types, [](const MmaType& type) { return type.shape.k == 0; });
  return types;
}

absl::StatusOr<Placements> DescribeMma(Device& device, const MmaType& type) {
  constexpr size_t kMostRegisters = 4096;
  Placement operands[3];
  for (int operand = 0; operand < 3; ++operand) {
    const Trial trial = {.kernel = "describe_mma_" + type.name,
                         .arguments = {operand},
                         .expected = Bytes(kMostRegisters * sizeof(Coord))};
    WEFT_ASSIGN_OR_RETURN(const Bytes output, RunTrial(device, trial));
    // Untouched words are negative.
    const std::vector<double> words = Decode(DType::kI32, output);
    for (size_t i = 0; words.at(i) >= 0; i += 2) {
      operands[operand].push_back(
          {static_cast<int>(words[i]), static_cast<int>(words[i + 1])});
    }
  }
  return Placements{operands[0], operands[1], operands[2]};
}

Trial MmaTrial(const MmaType& type, const Placements& places,
               const Product& product) {
  return {.kernel = "mma_" + type.name,
          .input = Join({Gather(type.operands, product.lhs, places.lhs),
                         Gather(type.operands, product.rhs, places.rhs),
                         Gather(type.sums, product.sums, places.sums)}),
          .expected = Gather(type.sums, product.Result(), places.sums),
          .element = type.sums};
}

Trial WgmmaTrial(const WgmmaSetup& setup, const Product& product) {
  Bytes image;
  Scatter(setup.dtype, product.lhs, setup.lhs, image);
  Scatter(setup.dtype, product.rhs, setup.rhs, image);
  const Bytes lhs = Gather(setup.dtype, product.lhs, setup.lhs.elements);
  const Matrix result = product.Result(setup.repeats, setup.accumulate);
  const DType sums = setup.dtype == DType::kI8 ? DType::kI32 : DType::kF32;
  return {.kernel = absl::StrFormat("wgmma_%s_n%d_%c%c", NameOf(setup.dtype),
                                    product.sums.cols, setup.lhs.form,
                                    setup.rhs.form),
          .label = absl::StrFormat("with descriptors %#x and %#x",
                                   setup.lhs.descriptor, setup.rhs.descriptor),
          .arguments = {std::ssize(image),
                        static_cast<int64_t>(setup.lhs.descriptor),
                        static_cast<int64_t>(setup.rhs.descriptor),
                        setup.accumulate ? 1 : 0, setup.repeats},
          .input = Join({image, lhs, Gather(sums, product.sums, setup.sums)}),
          .expected = Gather(sums, result, setup.sums),
          .element = sums};
}

Placement WgmmaLhsRegisters() {
  return Place(kWarpgroupThreads, 8, nvidia::WgmmaFragments<Bf16, 8>::LhsCoord);
}

Placement WgmmaSums(int columns) {
  return Place(kWarpgroupThreads, columns / 2,
               nvidia::WgmmaFragments<Bf16, 256>::SumCoord);
}

Trial LoadMatricesTrial(bool transposed, const Placement& items) {
  const Bytes image = RandomBytes(16 * kProbeThreads);
  const auto source = [&](int i) { return ImageItem(items, i); };
  return MatricesTrial("ldmatrix", transposed, image,
                       Rearrange(image, 2, source));
}

Trial StoreMatricesTrial(bool transposed, const Placement& items) {
  const Trial load = LoadMatricesTrial(transposed, items);
  const Bytes image(load.input.begin(),
                    load.input.begin() + std::ssize(load.expected));
  return MatricesTrial("stmatrix", transposed, load.expected, image);
}

}  // namespace weft::probes
