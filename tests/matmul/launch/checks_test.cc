// A bad call names its argument and launches nothing; a good one is accepted.

#include <cstdint>
#include <random>
#include <set>
#include <vector>

#include "gtest/gtest.h"
#include "weft/matmul/launch/overlap.h"
#include "weft/matmul/matmul.h"
#include "weft/tests/support/guarded_tensor.h"
#include "weft/tests/support/recording_device.h"
#include "weft/tests/support/status_matchers.h"

namespace weft::test {
namespace {

// Nothing runs, so no address need be real.
float* At(int64_t element) {
  return reinterpret_cast<float*>((int64_t{1} << 40) + 4 * element);
}

template <class Pointer>
constexpr bool kCanBeOut =
    requires(Problem p, Pointer data) { p.out = RowMajor(data, {1, 1}); };
static_assert(kCanBeOut<float*> && !kCanBeOut<const float*>);

MutableView F32(int64_t at, const Extents& shape, const Extents& strides) {
  return Strided(DType::kF32, At(at), shape, strides);
}

struct Call : Problem, Options {
  Call()
      : Problem{.lhs = RowMajor(At(1000), {6, 4}),
                .rhs = RowMajor(At(2000), {4, 5}),
                .out = RowMajor(At(3000), {6, 5})} {}
};

using Change = void (*)(Call&);
constexpr int64_t kHuge = int64_t{1} << 40;

TEST(Checks, RefuseABadCall) {
  const std::pair<Change, const char*> faults[] = {
      {[](Call& c) { c.lhs = {}; }, "lhs has rank 0"},
      {[](Call& c) { c.rhs = RowMajor(At(0), {4}); }, "rhs has rank 1"},
      {[](Call& c) { c.out = RowMajor(At(0), {1, 1, 1, 1, 1, 1, 1, 6, 5}); },
       "out has rank 9"},
      {[](Call& c) { c.lhs.strides = {1}; },
       "lhs has shape [6, 4] but 1 strides"},
      {[](Call& c) { c.lhs.shape = {-6, 4}; }, "lhs has shape [-6, 4]"},
      {[](Call& c) { c.lhs.shape = {SIZE_MAX, 4}; }, "negative extent"},
      {[](Call& c) { c.rhs.dtype = DType{77}; }, "rhs has dtype 77"},
      {[](Call& c) { c.rhs.dtype = DType::kF16; }, "lhs is f32 and rhs is f16"},
      {[](Call& c) { c.rhs.shape = {3, 5}; }, "4 columns against 3 rows"},
      {[](Call& c) { c.out = RowMajor(At(0), {2, 3, 5}); },
       "out has shape [2, 3, 5]"},
      {[](Call& c) { c.lhs = RowMajor(At(0), {2, 6, 4}); },
       "lhs has shape [2, 6, 4], whose axis 0"},
      {[](Call& c) { c.bias = RowMajor(At(0), {6}); }, "bias has shape [6]"},
      {[](Call& c) { c.acc = RowMajor(At(0), {6, 0}); },
       "acc has shape [6, 0]"},
      {[](Call& c) { c.lhs.strides = {INT64_MIN, 1}; },
       "lhs has shape [6, 4] and strides [-9223372036854775808, 1]"},
      {[](Call& c) { c.out = RowMajor(At(0), {kHuge, kHuge, 6, 5}); },
       "overflow"},
      {[](Call& c) { c.lhs.strides = {-kHuge, 1}; },
       "outside the address space"},
      {[](Call& c) { c.lhs.data = nullptr; }, "lhs is null"},
      {[](Call& c) { c.out.data = nullptr; }, "out is null"},
      {[](Call& c) { c.alpha = static_cast<float*>(nullptr); },
       "alpha is null"},
      {[](Call& c) { c.rhs.data = reinterpret_cast<char*>(At(0)) + 2; },
       "rhs is at 0x10000000002"},
      {[](Call& c) { c.out.strides = {4, 1}; },
       "strides [4, 1], so it may overlap itself"},
      {[](Call& c) { c.out.strides = {0, 1}; }, "overlap itself"},
      {[](Call& c) { c.lhs.data = At(3029); }, "may overlap lhs"},
      {[](Call& c) { c.rhs.data = At(2981); }, "may overlap rhs"},
      {[](Call& c) { c.acc = RowMajor(At(3001), {6, 5}); }, "may overlap acc"},
      {[](Call& c) { c.acc = ColMajor(At(3000), {6, 5}); }, "may overlap acc"},
      {[](Call& c) { c.acc = RowMajor(At(3000), {1, 5}); }, "may overlap acc"},
      {[](Call& c) { c.acc = c.out, c.acc->dtype = DType::kI32; },
       "may overlap acc"},
      {[](Call& c) { c.bias = c.out; }, "may overlap bias"},
      {[](Call& c) { c.acc = c.out, c.beta = At(3007); }, "may overlap beta"},
      {[](Call& c) { c.workspace = {At(2900), 401}; }, "may overlap out"},
      {[](Call& c) { c.workspace = {At(1023), 4}; }, "may overlap lhs"},
      {[](Call& c) { c.workspace = {nullptr, 4}; }, "workspace is null"},
      {[](Call& c) { c.workspace = {At(0), -1}; }, "workspace has -1 bytes"},
      {[](Call& c) { c.activation = Activation{9}; }, "activation is 9"},
      {[](Call& c) { c.precision = Precision{9}; }, "precision is 9"},
      {[](Call& c) { c.max_multiprocessors = -1; },
       "max_multiprocessors is -1"},
  };
  RecordingDevice device(RecordingDevice::Like(kSm90));
  for (const auto& [change, text] : faults) {
    Call call;
    change(call);
    EXPECT_ERROR(Matmul(device, call, call), kInvalidArgument, text) << text;
  }
  EXPECT_TRUE(device.launches.empty());
}

TEST(Checks, RefuseWhatNoKernelDoes) {
  const std::pair<Change, const char*> faults[] = {
      {[](Call& c) { c.lhs.dtype = c.rhs.dtype = DType::kI32; },
       "lhs and rhs are i32"},
      {[](Call& c) { c.out.dtype = DType::kE4m3; }, "out is e4m3"},
      {[](Call& c) {
         c.lhs = F32(0, {6, kHuge}, {0, 0});
         c.rhs = F32(0, {kHuge, 5}, {0, 0});
       },
       "k is limited to 2^32"},
  };
  RecordingDevice device(RecordingDevice::Like(kSm90));
  for (const auto& [change, text] : faults) {
    Call call;
    change(call);
    EXPECT_ERROR(Matmul(device, call, call), kUnimplemented, text) << text;
  }
  EXPECT_TRUE(device.launches.empty());
}

TEST(Checks, AcceptAGoodCall) {
  const Change changes[] = {
      [](Call& c) { c.acc = c.out; },
      [](Call& c) { c.acc = F32(3000, {1, 6, 5}, {99, 5, 1}); },
      [](Call& c) { c.lhs.data = At(3030), c.rhs.data = At(2980); },
      [](Call& c) { c.rhs.data = c.lhs.data; },
      [](Call& c) { c.out.strides = {-5, -1}; },
      [](Call& c) { c.out = F32(3000, {1, 6, 5}, {INT64_MIN, 1, 6}); },
      // Blocks of one array, side by side and interleaved.
      [](Call& c) {
        c.out.strides = {9, 1}, c.lhs = F32(3005, {6, 4}, {9, 1});
      },
      [](Call& c) {
        c.out.strides = {10, 2}, c.acc = F32(3001, {6, 5}, {10, 2});
      },
      // What is never read may be anywhere.
      [](Call& c) {
        c.alpha = 0, c.lhs.data = nullptr, c.rhs.data = c.out.data;
      },
      [](Call& c) {
        c.beta = 0, c.acc = Strided(DType::kF32, nullptr, {6, 5}, {5, 1});
      },
      [](Call& c) { c.bias = RowMajor(At(0), {}); },
      [](Call& c) { c.workspace = {At(2900), 400}; },
  };
  RecordingDevice device(RecordingDevice::Like(kSm90));
  for (const Change& change : changes) {
    Call call;
    change(call);
    EXPECT_OK(Matmul(device, call, call)) << &change - changes;
  }
  EXPECT_EQ(device.launches.size(), std::size(changes));
}

TEST(Checks, AnEmptyOutLaunchesNothing) {
  RecordingDevice device(RecordingDevice::Like(kSm90));
  float* const null = nullptr;
  for (const Extents& e : {Extents{1, 0, 8}, {1, 8, 0}, {0, 8, 8}}) {
    EXPECT_OK(Matmul(device, {.lhs = RowMajor(null, {e[0], e[1], 8}),
                              .rhs = RowMajor(null, {8, e[2]}),
                              .out = RowMajor(null, e)}));
  }
  EXPECT_TRUE(device.launches.empty());
}

std::multiset<int64_t> BytesOf(const View& view, int64_t start) {
  const int size = weft::BytesOf(view.dtype);
  std::multiset<int64_t> bytes;
  for (const int64_t offset : ElementOffsets(view.shape, view.strides)) {
    for (int i = 0; i < size; ++i) bytes.insert(start + offset * size + i);
  }
  return bytes;
}

// Views this small never exhaust the search, so it must be exact on them.
TEST(Overlap, AgreesWithListingEveryByte) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  const auto between = [&](int low, int high) {
    return low + static_cast<int>(random() % (high - low + 1));
  };
  const auto draw = [&] {
    View view = {.dtype = static_cast<DType>(between(0, 5))};
    for (int rank = between(0, 3); rank > 0; --rank) {
      view.shape.Append(between(1, 3));
      view.strides.Append(between(-12, 12));
    }
    return view;
  };
  int overlaps = 0;
  for (int trial = 0; trial < 5000; ++trial) {
    const View a = draw();
    const View b = draw();
    const int distance = between(-40, 40);
    const std::multiset<int64_t> of_a = BytesOf(a, 0);
    bool shared = false;
    for (const int64_t byte : BytesOf(b, distance)) {
      shared |= of_a.contains(byte);
    }
    ASSERT_EQ(launch::MayOverlap(a, b, distance), shared) << trial;
    overlaps += shared ? 1 : 0;
    const bool repeats =
        std::set(of_a.begin(), of_a.end()).size() < of_a.size();
    ASSERT_TRUE(launch::MayOverlapItself(a) || !repeats) << trial;
  }
  EXPECT_GT(overlaps, 500);
}

TEST(Overlap, SettlesBlocksOfALargeArrayOfRankEight) {
  const Extents strides = DenseStrides({20, 20, 20, 20, 20, 20, 20, 20});
  const View block = F32(0, {19, 19, 19, 19, 19, 19, 19, 10}, strides);
  EXPECT_FALSE(launch::MayOverlap(block, block, 4 * 10));
  EXPECT_TRUE(launch::MayOverlap(block, block, 4 * 9));
}

}  // namespace
}  // namespace weft::test
