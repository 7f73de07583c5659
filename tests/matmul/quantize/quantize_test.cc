// Holds the quantizer to a host reference, bit for bit, on every device.

#include "weft/matmul/quantize.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <random>
#include <vector>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "gtest/gtest.h"
#include "weft/platform/convert.h"
#include "weft/runtime/simulator.h"
#include "weft/tests/support/devices.h"
#include "weft/tests/support/guarded_tensor.h"
#include "weft/tests/support/status_matchers.h"

namespace weft::test {
namespace {

using enum DType;
constexpr int64_t kAll = Scale::kAll;
constexpr DType kInputs[] = {kF16, kBf16, kF32};
constexpr DType kOutputs[] = {kE4m3, kE5m2, kE4m3Fnuz, kE5m2Fnuz, kI8};
constexpr Scale::Block kFound[] = {{1, 128}, {1, kAll}, {128, 128}};
constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

// Each value differs in sign and size, and each 100 columns in scale.
double Varied(Index at) {
  const auto place =
      static_cast<double>(at.batch * 977 + at.row * 131 + at.col);
  return std::ldexp(
      std::sin(place * place),
      static_cast<int>((at.batch + at.row + at.col / 100) % 9) - 4);
}

struct Setting {
  Tensor in;
  Tensor out;
  Tensor scales;  // They are given if they have values.
  Scale::Block block;
  QuantizeOptions options;
};

Setting Dense(DType in, DType out, const Extents& shape, Scale::Block block) {
  Extents blocks = shape;
  const int rank = shape.rank();
  blocks[rank - 2] = (shape[rank - 2] - 1) / block.rows + 1;
  blocks[rank - 1] = (shape[rank - 1] - 1) / block.cols + 1;
  return {{.dtype = in, .shape = shape, .values = Varied},
          {out, shape},
          {kF32, blocks},
          block};
}

struct Result {
  std::vector<double> out;
  std::vector<double> scales;
};

// Found by decoding every code, apart from the library's own table.
float Largest(DType dtype) {
  double largest = 0;
  for (uint8_t code = 0; code < 0x80; ++code) {
    const double value = ReadElement(dtype, &code);
    if (std::isfinite(value)) largest = std::max(largest, value);
  }
  return static_cast<float>(largest);
}

Result Reference(const Setting& setting, const std::vector<double>& in,
                 std::vector<double> scales) {
  const View grid = {.shape = setting.scales.shape,
                     .strides = DenseStrides(setting.scales.shape)};
  const View whole = {.shape = setting.in.shape};
  const auto scale_of = [&](int64_t position) -> double& {
    int64_t offset = 0;
    for (int back = 1; back <= whole.shape.rank(); ++back) {
      const int64_t block = back == 1   ? setting.block.cols
                            : back == 2 ? setting.block.rows
                                        : 1;
      offset += position % whole.ExtentFromEnd(back) / block *
                grid.StrideFromEnd(back);
      position /= whole.ExtentFromEnd(back);
    }
    return scales.at(offset);
  };
  const float largest = Largest(setting.out.dtype);
  if (!setting.scales.values) {
    std::ranges::fill(scales, 0x1p-126);
    for (int64_t i = 0; i < std::ssize(in); ++i) {
      const float wanted = std::abs(static_cast<float>(in[i])) / largest;
      if (std::isnan(wanted) || wanted > scale_of(i)) scale_of(i) = wanted;
    }
  }
  std::vector<double> out;
  for (int64_t i = 0; i < std::ssize(in); ++i) {
    const float x =
        static_cast<float>(in[i]) * (1 / static_cast<float>(scale_of(i)));
    const double not_a_number = setting.out.dtype == kI8 ? -128 : kNan;
    double code = 0;
    WriteElement(
        setting.out.dtype, &code,
        std::isnan(x) ? not_a_number : std::clamp(x, -largest, largest));
    out.push_back(ReadElement(setting.out.dtype, &code));
  }
  return {out, scales};
}

testing::AssertionResult Same(const std::vector<double>& got,
                              const std::vector<double>& wanted) {
  const auto [ours, theirs] =
      std::ranges::mismatch(got, wanted, [](double a, double b) {
        return std::isnan(a) ? std::isnan(b)
                             : BitCast<int64_t>(a) == BitCast<int64_t>(b);
      });
  if (ours == got.end()) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "element " << ours - got.begin()
                                     << " is " << *ours << ", not " << *theirs;
}

class Quantizer : public DeviceTest<> {
 protected:
  // Leaves what the device made in `result`.
  void Expect(const Setting& setting) {
    SCOPED_TRACE(absl::StrFormat(
        "%s [%s] to %s in blocks of %d x %d", NameOf(setting.in.dtype),
        absl::StrJoin(setting.in.shape, ", "), NameOf(setting.out.dtype),
        setting.block.rows, setting.block.cols));
    ASSERT_OK_AND_ASSIGN(const auto in,
                         GuardedTensor::Make(device(), setting.in));
    ASSERT_OK_AND_ASSIGN(const auto out,
                         GuardedTensor::Make(device(), setting.out));
    ASSERT_OK_AND_ASSIGN(const auto scales,
                         GuardedTensor::Make(device(), setting.scales));
    ASSERT_OK(
        setting.scales.values
            ? QuantizeByScale(
                  device(),
                  {in.view(), out.view(), {scales.view(), setting.block}},
                  setting.options)
            : Quantize(device(),
                       {in.view(), out.view(), scales.view(), setting.block},
                       setting.options));
    ASSERT_OK_AND_ASSIGN(result.out, out.Read());
    ASSERT_OK_AND_ASSIGN(result.scales, scales.Read());
    const Result wanted = Reference(setting, in.Initial(), scales.Initial());
    EXPECT_TRUE(Same(result.scales, wanted.scales));
    EXPECT_TRUE(Same(result.out, wanted.out));
    EXPECT_OK(in.CheckUnchanged());
  }

  Result result;
};

TEST_P(Quantizer, GivesKnownCodes) {
  Setting setting = Dense(kF32, kE4m3, {1, 4}, {1, 128});
  setting.in.values = [](Index at) {
    return std::vector{-896, 34, 38, 1}[at.col];
  };
  Expect(setting);
  EXPECT_EQ(result.scales, std::vector<double>{2});
  EXPECT_EQ(result.out, (std::vector<double>{-448, 16, 20, 0.5}));
}

TEST_P(Quantizer, TakesEveryTypeAndBlock) {
  for (const DType in : kInputs) {
    for (const DType out : kOutputs) {
      for (const Scale::Block block : kFound) {
        Expect(Dense(in, out, {5, 264}, block));
      }
    }
  }
}

// Every bf16 holds each tie of every 8-bit type, and an f32 can lie beside it.
TEST_P(Quantizer, RoundsEveryTieAndItsNeighbours) {
  for (const DType out : kOutputs) {
    Setting setting = Dense(kF32, out, {3, 1 << 16}, {kAll, kAll});
    setting.in.values = [](Index at) {
      return BitCast<float>(static_cast<uint32_t>((at.col << 16) + at.row - 1));
    };
    setting.scales = {.dtype = kF32, .values = All(1)};
    Expect(setting);
  }
}

TEST_P(Quantizer, FindsTheLargestWhereverItIsInARowOfAnyLength) {
  for (const int k :
       {1, 8, 127, 136, 1000, 2048, 4104, 8192, 8200, 32768, 32776, 70001}) {
    Setting setting = Dense(kBf16, kE4m3, {3, k}, {1, kAll});
    setting.in.values = [k](Index at) {
      return at.col == at.row * (k - 1) / 2 ? -100 : Varied(at);
    };
    setting.options.max_multiprocessors = 1;
    Expect(setting);
  }
}

TEST_P(Quantizer, KeepsZerosInfinitiesAndNansToTheirOwnBlocks) {
  for (const DType out : kOutputs) {
    Setting setting = Dense(kF32, out, {1, 6 * 128}, {1, 128});
    setting.in.values = [](Index at) {
      const double odd_ones[] = {0,        kNan,           -kInfinity,
                                 0x1p-140, 0x1.FFFFFEp127, 3};
      if (at.col % 128 == 77) return odd_ones[at.col / 128];
      return at.col / 128 % 3 == 0 ? 0.0 : 1.0;
    };
    Expect(setting);
    EXPECT_TRUE(Same(result.scales,
                     {0x1p-126, kNan, kInfinity, 0x1p-126,
                      0x1.FFFFFEp127F / Largest(out), 3 / Largest(out)}));
    EXPECT_EQ(result.out.at(0), 0);
    EXPECT_TRUE(Same({result.out.at(128 + 77)}, {out == kI8 ? -128 : kNan}));
  }
}

// Any order of axes, with gaps, reversals and an offset.
void Scramble(Tensor& tensor, std::mt19937& random) {
  if (random() % 3 == 0) return;
  std::vector<int> axes;
  for (int axis = tensor.shape.rank(); axis-- > 0;) axes.push_back(axis);
  const bool is_tame = random() % 2 == 0;
  std::shuffle(axes.begin() + (is_tame ? 1 : 0), axes.end(), random);
  const int unit = is_tame ? 4 : 1;
  for (int64_t stride = is_tame ? 1 : 1 + random() % 2; const int axis : axes) {
    tensor.strides[axis] = random() % 5 == 0 ? -stride : stride;
    stride =
        stride * tensor.shape[axis] + unit * static_cast<int>(random() % 3);
  }
  tensor.offset = unit * static_cast<int>(random() % 3);
}

TEST_P(Quantizer, TakesAnyLayoutAndGivenScales) {
  std::mt19937 random(1);
  const auto pick = [&]<class T>(std::initializer_list<T> choices) {
    return choices.begin()[random() % choices.size()];
  };
  for (int trial = 0; trial < (IsLongRun() ? 400 : 60); ++trial) {
    SCOPED_TRACE(trial);
    Extents shape = pick({Extents(), Extents(2), Extents(2, 1, 2)});
    shape.Append(pick({1, 7, 130}));
    shape.Append(pick({5, 24, 128, 131, 272}));
    const bool given = trial % 2 == 0;
    const Scale::Block block =
        given ? Scale::Block{pick({int64_t{1}, int64_t{128}, kAll}),
                             pick({int64_t{128}, kAll})}
              : kFound[random() % 3];
    Setting setting =
        Dense(kInputs[random() % 3], kOutputs[random() % 5], shape, block);
    if (given) {
      Extents blocks = setting.scales.shape;
      if (shape.rank() > 2) blocks[0] = pick({1, 2});
      setting.scales = {.dtype = kF32, .shape = blocks, .values = [](Index at) {
                          return 0.3 + 0.01 * Varied(at);
                        }};
    }
    for (Tensor* tensor : {&setting.in, &setting.out, &setting.scales}) {
      Scramble(*tensor, random);
    }
    if (trial % 7 == 0) setting.in.strides[0] = 0;
    setting.options = {.max_multiprocessors = pick({0, 1, 2}),
                       .dependent_launch = pick({false, true}),
                       .check_pointers = true};
    Expect(setting);
  }
}

TEST_P(Quantizer, CanBeCapturedOnItsFirstCall) {
  const Setting setting = Dense(kF16, kE5m2, {2, 136}, {1, 128});
  ASSERT_OK_AND_ASSIGN(const auto in,
                       GuardedTensor::Make(device(), setting.in));
  ASSERT_OK_AND_ASSIGN(const auto out,
                       GuardedTensor::Make(device(), setting.out));
  ASSERT_OK_AND_ASSIGN(const auto scales,
                       GuardedTensor::Make(device(), setting.scales));
  ASSERT_OK_AND_ASSIGN(const OwnedStream stream, device().CreateStream());
  const auto enqueue = [&] {
    return Quantize(device(),
                    {in.view(), out.view(), scales.view(), setting.block},
                    {.stream = stream, .check_pointers = true});
  };
  ASSERT_OK_AND_ASSIGN(const Graph graph, device().Capture(stream, enqueue));
  EXPECT_OK(out.CheckUnchanged());
  ASSERT_OK(device().Replay(graph, stream));
  ASSERT_OK_AND_ASSIGN(result.out, out.Read());
  EXPECT_TRUE(
      Same(result.out, Reference(setting, in.Initial(), scales.Initial()).out));
}

TEST_P(Quantizer, ReachesPastFourGibibytes) {
  if (!GetParam().simulated) GTEST_SKIP() << "a GPU may lack the memory";
  Setting setting = Dense(kBf16, kI8, {2, 136}, {1, 128});
  setting.in.strides = setting.out.strides = {int64_t{1} << 32, 1};
  setting.scales.strides = {1, int64_t{1} << 32};
  Expect(setting);
}

TEST_P(Quantizer, MovesEachByteOnceAndInWholeSectors) {
  Simulator* simulator = Simulator::From(device());
  if (simulator == nullptr) GTEST_SKIP() << "only a simulator counts";
  for (const Setting& setting : {Dense(kBf16, kE4m3, {16, 1024}, {1, 128}),
                                 Dense(kF16, kI8, {4, 4096}, {1, kAll}),
                                 Dense(kBf16, kE4m3, {1, 32768}, {1, kAll}),
                                 Dense(kBf16, kE4m3, {128, 256}, {128, 128})}) {
    Expect(setting);
    const sim::Counts counts = simulator->TakeReports().at(0).counts;
    const int64_t scales = std::ssize(result.scales);
    const int64_t bytes = 3 * std::ssize(result.out);
    EXPECT_EQ(counts.global_bytes, bytes + 4 * scales);
    EXPECT_LE(counts.global_sectors, bytes / 32 + scales);
  }
}

WEFT_ON_EVERY_DEVICE(Quantizer);

}  // namespace
}  // namespace weft::test
