// What hardware does without a word, and what a launch counts.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <numeric>
#include <set>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "weft/platform/convert.h"
#include "weft/platform/sim/matrix_unit.h"
#include "weft/tests/platform/sim/rig.h"

namespace weft::sim {
namespace {

using Quad = Vector<int32_t, 4>;

TEST(SilentTest, AStoreClipsRowsAtSixteenBytes) {
  Rig rig;
  TensorMapSpec spec = rig.MapSpec();
  spec.extents[0] = 22;
  spec.extents[1] = 3;
  rig.scene().map = rig.device().EncodeTensorMap(spec).value();
  const Body body = [](const Scene& scene) {
    for (int byte = 0; byte < Scene::kBoxBytes; byte += 4) {
      Arch::StoreShared(Stage() + byte, -1);
    }
    Arch::FenceAsyncProxy();
    Arch::StoreBox(scene.map, {}, Stage());
    Arch::CommitStores();
    Arch::WaitStoresRead<0>();
  };
  ASSERT_EQ(rig.Run({1}, body), absl::OkStatus());
  for (int word = 0; word < Scene::kWords; ++word) {
    const bool written = word / 32 < 3 && word % 32 < 24 / 2;
    ASSERT_EQ(rig.scene().words[word], written ? -1 : 0) << word;
  }
}

TEST(SilentTest, ALoadFillsPastEachEdgeAndCreditsTheWholeBox) {
  for (const bool fill_with_nan : {false, true}) {
    Rig rig;
    std::fill_n(rig.scene().words, Scene::kWords, 0x3F803F80);
    TensorMapSpec spec = rig.MapSpec();
    spec.extents[0] = 21;
    spec.swizzle_bytes = 0;
    spec.fill_with_nan = fill_with_nan;
    rig.scene().map = rig.device().EncodeTensorMap(spec).value();
    const Body body = [](const Scene& scene) {
      InitBarriers(1);
      Arch::ArriveExpecting(Full(), Scene::kBoxBytes);
      Arch::LoadBox(Stage(), scene.map, {-8, -2}, Full());
      Arch::WaitBarrier(Full(), 0);
      for (int i = 0; i < Scene::kBoxBytes / 4; ++i) {
        Arch::StoreGlobal(scene.words + i,
                          Arch::LoadShared<int>(Stage() + 4 * i));
      }
    };
    ASSERT_EQ(rig.Run({1}, body), absl::OkStatus());
    Bf16 box[8][64];
    std::memcpy(box, rig.scene().words, sizeof(box));
    for (int i = 0; i < 8 * 64; ++i) {
      const bool inside = i / 64 >= 2 && i % 64 >= 8 && i % 64 < 8 + 21;
      const double fill = fill_with_nan ? NAN : 0;
      ASSERT_THAT(ToDouble(box[i / 64][i % 64]),
                  testing::NanSensitiveDoubleEq(inside ? 1 : fill));
    }
  }
}

// words[0] += words[1] * words[2], as floats, in a matrix instruction.
template <class T>
void MmaOfOneProduct(const Scene& scene) {
  using Mma = Arch::Mma<T>;
  typename Mma::Lhs lhs = {};
  typename Mma::Rhs rhs = {};
  typename Mma::Sums sums = {};
  auto* floats = reinterpret_cast<float*>(scene.words);
  if (Tid() == 0) {
    sums[0] = Arch::LoadGlobal(floats);
    lhs[0] = Convert<T>(Arch::LoadGlobal(floats + 1));
    rhs[0] = Convert<T>(Arch::LoadGlobal(floats + 2));
  }
  Mma::Multiply(lhs, rhs, sums);
  if (Tid() == 0) Arch::StoreGlobal(floats, sums[0]);
}

// The same, but with words[2] taken as 1.
void WgmmaOfOneProduct(const Scene& scene) {
  using Wgmma = Arch::Wgmma<Bf16, 8>;
  auto* floats = reinterpret_cast<float*>(scene.words);
  Arch::StoreShared(Stage() + 8 * Tid(), Vector<Bf16, 4>{{{{0x3F80}}}});
  Arch::FenceAsyncProxy();
  Arch::SyncBlock();
  Wgmma::Sums sums = {};
  Wgmma::LhsRegisters lhs = {};
  if (Tid() == 0) {
    sums[0] = Arch::LoadGlobal(floats);
    lhs[0] = Convert<Bf16>(Arch::LoadGlobal(floats + 1)).bits;
  }
  Arch::Pin(sums);
  Arch::Pin(lhs);
  Arch::FenceWgmma();
  Wgmma::Multiply<false, false>(
      lhs,
      Wgmma::Descriptor(128, 1024, 16) + Wgmma::DescriptorStart(Stage().bytes),
      sums, true);
  Arch::CommitWgmma();
  Arch::WaitWgmma<0>();
  Arch::Pin(sums);
  if (Tid() == 0) Arch::StoreGlobal(floats, sums[0]);
}

float SumOn(int threads, Body body, float sum, float lhs, float rhs) {
  Rig rig;
  const float inputs[] = {sum, lhs, rhs};
  std::memcpy(rig.scene().words, inputs, sizeof(inputs));
  EXPECT_EQ(rig.Run({threads}, body), absl::OkStatus());
  EXPECT_EQ(rig.report().counts.matrix_instructions, 1);
  return BitCast<float>(rig.scene().words[0]);
}

TEST(SilentTest, Tf32DropsThirteenBits) {
  EXPECT_EQ(SumOn(32, MmaOfOneProduct<Tf32>, 0, 0x1.007FFEp0F, 1), 0x1.004p0F);
  EXPECT_EQ(SumOn(32, MmaOfOneProduct<Tf32>, 0, 1, -0x1.003FFEp0F), -1);
}

TEST(SilentTest, TensorCoreSumsAreCutTowardsZero) {
  constexpr float kMostOfAnUlp = 0x1.Cp-24F;
  for (const float sign : {1.0F, -1.0F}) {
    EXPECT_EQ(SumOn(32, MmaOfOneProduct<Bf16>, sign, sign * kMostOfAnUlp, 1),
              sign);
    EXPECT_EQ(SumOn(128, WgmmaOfOneProduct, sign, sign * kMostOfAnUlp, 1),
              sign);
  }
  EXPECT_EQ(SumOn(128, WgmmaOfOneProduct, 1, 0x1p-23F, 1), 1 + 0x1p-23F);
}

TEST(SilentTest, EachSummationRoundsInItsOwnWay) {
  const struct {
    Summation summation;
    double sum;
    double product;
    double expected;
  } cases[] = {
      {Summation::kShort, 1, 0x1p-13, 1 + 0x1p-13},
      {Summation::kShort, 1, 0x1.Fp-14, 1},
      {Summation::kNearest, 1, 0x1.Cp-24, 1 + 0x1p-23},
      {Summation::kNearest, 0, 0x1p-127, 0x1p-127},
      {Summation::kFlushed, 0, 0x1p-127, 0},
      {Summation::kWrapped, INT32_MAX, 1, INT32_MIN},
      {Summation::kFusedF32, 1, 0x1p-30, 1},
      {Summation::kFusedF64, 1, 0x1p-30, 1 + 0x1p-30},
  };
  for (const auto& test : cases) {
    const double ones[8] = {1, 1, 1, 1, 1, 1, 1, 1};
    double sums[8] = {test.sum};
    MultiplyAccumulate({1, 8, 1}, test.summation, &test.product, ones, sums);
    EXPECT_EQ(sums[0], test.expected) << static_cast<int>(test.summation);
  }
}

TEST(SilentTest, BlocksRunOnceEachInASeededOrder) {
  constexpr int kBlocks = 12;
  std::set<std::vector<int>> orders;
  for (uint64_t seed = 0; seed < 4; ++seed) {
    Rig rig({.seed = seed});
    const Body body = [](const Scene& scene) {
      const int turn = Arch::AtomicAdd(scene.words + kBlocks, 1);
      Arch::StoreGlobal(scene.words + turn, Arch::BlockIndex());
    };
    ASSERT_EQ(rig.Run({1, kBlocks}, body), absl::OkStatus());
    const std::vector<int> order(rig.scene().words,
                                 rig.scene().words + kBlocks);
    std::vector<int> all(kBlocks);
    std::iota(all.begin(), all.end(), 0);
    EXPECT_TRUE(std::ranges::is_permutation(order, all));
    orders.insert(order);
  }
  EXPECT_GT(orders.size(), 2);
}

template <class T, int kStrideBytes>
void StridedShared(const Scene& /*scene*/) {
  Arch::StoreShared(Stage() + Tid() * kStrideBytes, T{});
}

template <int kSwizzle>
void MatrixRows(const Scene& /*scene*/) {
  const int chunk = (Tid() / 8) ^ (Tid() % kSwizzle);
  const SharedAddress row = Stage() + Tid() % 8 * 128 + chunk * 16;
  Arch::StoreMatrices<false>(row, {});
  Arch::LoadMatrices<true>(row);
}

void BroadcastWord(const Scene& /*scene*/) {
  if (Tid() == 0) Arch::StoreShared(Stage(), 1);
  Arch::SyncWarp();
  Arch::LoadShared<int>(Stage());
}

TEST(CountsTest, BankConflicts) {
  const struct {
    Body body;
    int conflicts;
  } cases[] = {
      {StridedShared<int, 4>, 0},
      {StridedShared<int, 8>, 1},
      {StridedShared<int, 128>, 31},
      {StridedShared<int, 132>, 0},
      {StridedShared<int8_t, 1>, 0},
      {StridedShared<double, 8>, 0},
      {StridedShared<double, 16>, 2},
      {StridedShared<Quad, 16>, 0},
      {StridedShared<Quad, 32>, 4},
      {MatrixRows<1>, 2 * 4 * 7},
      {MatrixRows<8>, 0},
      {BroadcastWord, 0},
  };
  for (const auto& test : cases) {
    Rig rig;
    ASSERT_EQ(rig.Run({}, test.body), absl::OkStatus());
    EXPECT_EQ(rig.report().counts.bank_conflicts, test.conflicts)
        << &test - cases;
  }
}

template <int kFirst, int kStride, int kRepeats = 1>
void StridedGlobal(const Scene& scene) {
  for (int i = 0; i < kRepeats; ++i) {
    Arch::LoadGlobal(scene.words + kFirst + i % 2 * 64 + Tid() * kStride);
  }
}

void HalfTheLanesFirst(const Scene& scene) {
  if (Tid() < 16) Arch::LoadGlobal(scene.words + Tid());
  Arch::LoadGlobal(scene.words + Tid());
}

void OneBox(const Scene& scene) {
  InitBarriers(1);
  if (Tid() == 0) StartLoad(scene);
  Arch::WaitBarrier(Full(), 0);
}

TEST(CountsTest, GlobalBytesAndSectors) {
  const struct {
    Body body;
    int bytes;
    int sectors;
  } cases[] = {
      {StridedGlobal<0, 1>, 128, 4},
      {StridedGlobal<1, 1>, 128, 5},
      {StridedGlobal<31, -1>, 128, 4},
      {StridedGlobal<0, 8>, 128, 32},
      {StridedGlobal<0, 0>, 4, 1},
      {StridedGlobal<0, 1, 5000>, 128 * 5000, 4 * 5000},
      {HalfTheLanesFirst, 64 + 128, 2 + 4},
      {OneBox, 1024, 32},
  };
  for (const auto& test : cases) {
    Rig rig;
    ASSERT_EQ(rig.Run({}, test.body), absl::OkStatus());
    EXPECT_EQ(rig.report().counts.global_bytes, test.bytes) << &test - cases;
    EXPECT_EQ(rig.report().counts.global_sectors, test.sectors)
        << &test - cases;
  }
}

TEST(CountsTest, EachLineHasItsOwn) {
  Rig rig;
  constexpr int kLine = __LINE__;
  const Body body = [](const Scene&) {
    Arch::StoreShared(Stage() + 4 * Tid(), 1);
    Arch::SyncBlock();
    Arch::StoreShared(Stage() + 8 * Tid(), 1);
  };
  ASSERT_EQ(rig.Run({64, 3}, body), absl::OkStatus());
  const std::vector<LineReport>& lines = rig.report().lines;
  ASSERT_EQ(lines.size(), 3);
  EXPECT_EQ(lines[0].counts.bank_conflicts, 0);
  EXPECT_TRUE(lines[1].synchronises);
  EXPECT_EQ(lines[2].counts.bank_conflicts, 2 * 3);
  EXPECT_EQ(lines[2].source, (SourceLine{__FILE__, kLine + 4, "StoreShared"}));

  rig.device().SetRunOptions({.omit = lines[1].source});
  EXPECT_FALSE(rig.Run({64, 3}, body).ok());
}

}  // namespace
}  // namespace weft::sim
