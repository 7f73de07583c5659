#include "weft/tests/support/known_faults.h"

#include <cstdint>
#include <limits>
#include <string>
#include <utility>
#include <vector>

namespace weft::test {
namespace {

constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
constexpr double kInfinity = std::numeric_limits<double>::infinity();

Values Matrix(const std::vector<std::vector<double>>& rows) {
  return [rows](Index at) { return rows[at.row][at.col]; };
}

double Identity(Index at) { return at.row == at.col ? 1 : 0; }

Tensor Filled(Tensor tensor, Values values) {
  tensor.values = std::move(values);
  return tensor;
}

class List {
 public:
  List(const Style& style, const Architecture& architecture) : style_(style) {
    ScalarsAndEmptyProblems();
    WideIndices();
    Alignment();
    Strides();
    Tails();
    if (style.dtype == DType::kI8 || style.weights) return;
    Numerics();
    DeepSums();
    if (std::string(architecture.name) != "gfx90a") Subnormals();
  }

  std::vector<KnownFault> faults;

 private:
  Case Ones(int64_t m, int64_t n, int64_t k, const Extents& batch = {}) const {
    Case c = style_.Product(m, n, k, batch);
    c.lhs.values = c.rhs.values = All(1);
    return c;
  }

  // For results that 16 bits do not hold.
  static Case WithF32Out(Case c) {
    c.out = {DType::kF32, c.out.shape};
    return c;
  }

  void Add(std::string name, Case c, Values result,
           KnownFault::Cost cost = KnownFault::kQuick) {
    if (style_.IsLiteral()) c.result = std::move(result);
    faults.push_back({std::move(name), std::move(c), cost});
  }

  void ScalarsAndEmptyProblems() {
    Case c = Ones(3, 3, 0);
    c.acc = Filled(c.out, All(7));
    Add("k = 0 ignores beta", c, All(7));
    c.beta = 2;
    Add("k = 0 ignores a beta of 2", c, All(14));
    c.alpha = kNan;
    Add("k = 0 multiplies by alpha", c, All(14));
    Add("k = 0 leaves out unwritten", Ones(2, 3, 0), All(0));

    c = Ones(129, 129, 8);
    c.acc = Tensor{DType::kF32, {129, 129}, {129, 1}, 0, All(kNan)};
    c.beta = 0;
    Add("beta = 0 reads acc", c, All(8));
    c.device_scalars = DType::kF32;
    Add("a beta of 0 in memory reads acc", c, All(8));

    c = Ones(2, 2, 2);
    c.lhs.values = c.rhs.values = All(kNan);
    c.acc = Filled(c.out, All(3));
    c.alpha = 0;
    c.beta = 2;
    Add("alpha = 0 reads the inputs", c, All(6));
    c.device_scalars = DType::kF64;
    Add("an alpha of 0 in memory reads the inputs", c, All(6));
  }

  void WideIndices() {
    constexpr int64_t kPastInt = int64_t{1} << 31;
    for (Tensor Case::* operand : {&Case::lhs, &Case::rhs, &Case::out}) {
      // The second has strides short enough for the kernels that read vectors.
      for (Case c : {Ones(3, 8, 8), Ones(17, 24, 17)}) {
        Tensor& tensor = c.*operand;
        const int outer = tensor.strides[0] == 1 ? 1 : 0;
        tensor.strides[outer] =
            RoundUp(CeilDiv(kPastInt, tensor.shape[outer] - 1), 16);
        Add("a 32-bit element offset", c, All(c.lhs.shape[1]));
      }
    }
    for (const int excess : {2, 16}) {
      Case c = Ones(2, 2, 2, {2});
      c.lhs.strides[0] = kPastInt + excess;
      c.lhs.values = [](Index at) { return 1 + 2 * at.batch; };
      Add("a batch stride narrowed to int", c,
          [](Index at) { return 2 + 4 * at.batch; });
    }
    Add("a batch on the grid's y or z", Ones(1, 1, 1, {131072}), All(1),
        KnownFault::kVerySlow);
    Add("a batch of columns on the grid's y or z", Ones(225, 1, 4, {65536}),
        All(4), KnownFault::kOnlyForGpus);
  }

  void Alignment() {
    Add("odd extents", Ones(2, 4, 3), All(3));
    Add("odd extents in one row", Ones(1, 105, 107), All(107));
    Case biased = Ones(64, 64, 64);
    biased.bias = Filled(style_.Out({1, 64}), All(1));
    biased.acc = Filled(biased.out, All(0));
    for (int moved = 0; moved < 5; ++moved) {
      Case c = biased;
      Tensor* operands[] = {&c.lhs, &c.rhs, &c.out, &*c.acc, &*c.bias};
      operands[moved]->offset = 1;
      Add("one misaligned operand", c, All(65));
    }
  }

  void Strides() {
    Case c = WithF32Out(Ones(32, 32, 32, {32}));
    c.lhs.strides[0] = 0;
    c.rhs.values = [](Index at) { return at.batch + 1; };
    const Values growing = [](Index at) { return 32 * (at.batch + 1); };
    Add("a batch stride of 0", c, growing, KnownFault::kSlow);
    c.lhs.shape[0] = 1;
    c.lhs.strides[0] = 7;
    Add("a batch extent of 1", c, growing, KnownFault::kSlow);

    c = Ones(16, 16, 16);
    const Values column = [](Index at) { return at.col; };
    c.lhs.values = All(0);
    c.acc = Tensor{c.out.dtype, {16, 16}, {0, 1}, 0, column};
    Add("a row stride of 0 in acc", c, column);

    if (style_.least_depth > 0) return;
    c = Ones(3, 2, 2);
    c.lhs = {style_.dtype, {3, 2}, {1, 3}, 0, Matrix({{1, 4}, {2, 5}, {3, 6}})};
    Add("a transposed view", c, Matrix({{5, 5}, {7, 7}, {9, 9}}));

    c = Ones(2, 2, 2);
    c.rhs.values = Identity;
    c.lhs = {style_.dtype, {2, 2}, {4, 2}, 0, Matrix({{0, 2}, {4, 6}})};
    Add("no unit stride", c, c.lhs.values);
    c.lhs = {style_.dtype, {2, 2}, {2, -1}, 0, Matrix({{1, 0}, {3, 2}})};
    Add("a negative stride", c, c.lhs.values);
  }

  void Tails() {
    Add("an odd number of steps", Ones(128, 128, 96), All(96));
    Case c = WithF32Out(Ones(1, 1, 64));
    c.lhs.values = [](Index at) { return at.col + 1; };
    Add("a fixed warp width", c, All(2080));
    Add("small integers", style_.Product(16, 16, 16), nullptr);
  }

  void Numerics() {
    if (BytesOf(style_.dtype) >= 4) {
      Case c = Ones(1, 1, 1);
      c.lhs.values = All(1024.5);
      Add("silent TF32", c, All(1024.5));
      faults.back().needs_full_precision = true;
      c = Ones(512, 512, 512);
      c.lhs.values = All(1024.5);
      c.rhs.values = Identity;
      Add("silent TF32 in a large product", c, All(1024.5),
          KnownFault::kVerySlow);
      faults.back().needs_full_precision = true;
    }
    if (style_.dtype == DType::kF64) {
      Case c = Ones(2, 2, 2);
      c.lhs.values = All(1 + 0x1p-40);
      Add("f64 computed in f32", c, All(2 + 0x1p-39));
    }
    Case c = Ones(20, 24, 19);
    c.lhs.values = [](Index at) {
      return at.row == 3 && at.col == 18 ? kNan : 1;
    };
    c.rhs.values = [](Index at) {
      return at.row == 18 && at.col == 5 ? kInfinity : 1;
    };
    const Values spread = [](Index at) {
      return at.row == 3 ? kNan : at.col == 5 ? kInfinity : 19;
    };
    Add("Inf or NaN in the wrong outputs", c, spread);
    c.activation = Activation::kRelu;
    Add("ReLU hides NaN", c, spread);
  }

  void Subnormals() {
    Case c = Ones(1, 1, 16);
    c.lhs.values = All(0x1p-20);
    c.rhs.values = All(0x1p10);
    Add("f16 subnormals flushed", c, All(0x1p-6));
  }

  void DeepSums() {
    Case c = Ones(1, 1, 8192);
    c.rhs.values = [](Index at) {
      return at.row == 0 ? 256 : at.row == 8191 ? -256 : at.row == 1 ? 1 : 0;
    };
    Add("partial sums in out's type", c, All(1), KnownFault::kSlow);
    c.rhs.values = [](Index at) { return at.row < 4096 ? 1 : -1; };
    c.bias = Filled(c.out, All(1));
    c.activation = Activation::kRelu;
    Add("an epilogue for each part of k", c, All(1), KnownFault::kSlow);
  }

  Style style_;
};

}  // namespace

std::vector<KnownFault> KnownFaults(const Style& style,
                                    const Architecture& architecture,
                                    KnownFault::Cost limit) {
  std::vector<KnownFault> faults = List(style, architecture).faults;
  std::erase_if(faults,
                [&](const KnownFault& fault) { return fault.cost > limit; });
  return faults;
}

}  // namespace weft::test
