// Runs the real jobs, thread by thread, on an architecture that only records.

#include <gtest/gtest.h>

#include <cstdint>
#include <cstring>
#include <map>
#include <numeric>
#include <vector>

#include "weft/matmul/global/copies.h"
#include "weft/matmul/global/interleaver.h"
#include "weft/matmul/global/split_job.h"
#include "weft/matmul/global/window.h"
#include "weft/matmul/global/work_split.h"

namespace weft {
namespace {

struct Recorder {
  template <int kBytes>
  static void CopyAsync(SharedAddress to, const void* from, int valid_bytes) {
    for (int byte = 0; byte < kBytes; byte += 2) {
      int16_t value = 0;
      if (byte < valid_bytes) {
        std::memcpy(&value, static_cast<const char*>(from) + byte, 2);
      }
      writes[to.bytes + byte].push_back(value);
    }
  }

  static inline std::map<uint32_t, std::vector<int16_t>> writes;
};

constexpr WorkSplit SplitOf(Split kind, Major major, int threads = 128,
                            int rows = 64) {
  return {.kind = kind,
          .layout = {2, {rows, 64}, {16, 16}, 4, major, {.swizzle_bytes = 32}},
          .vector_elements = 8,
          .threads = threads,
          .warp_size = 32};
}

// Fills one stage from a matrix of `size`, whose elements all differ.
template <WorkSplit kSplit>
void ExpectEachElementOnce(Coord size) {
  constexpr StageLayout kLayout = kSplit.layout;
  constexpr int kPitch = 128;
  std::vector<int16_t> memory(size_t{kPitch} * kPitch);
  std::iota(memory.begin(), memory.end(), 1);
  const Coord strides = kLayout.Oriented({kPitch, 1});
  const PointerView view = {memory.data(), DType::kF16, size.row,
                            size.col,      strides.row, strides.col};
  using Window = PointerWindow<Recorder, int16_t, kLayout, true>;
  Recorder::writes.clear();
  for (int thread = 0; thread < kSplit.threads; ++thread) {
    SplitJob<kSplit, AsyncVectorCopy<Recorder, int16_t, 8>, Window>(
        Window(view, {.steps = 1}), thread)
        .FillFirst({});
  }
  ASSERT_EQ(Recorder::writes.size(), kLayout.extent.row * kLayout.extent.col);
  for (const auto& [offset, values] : Recorder::writes) {
    const Coord at = kLayout.Map().CoordAt(static_cast<int>(offset));
    const bool exists = at.row < size.row && at.col < size.col;
    const int16_t value =
        exists ? memory[view.OffsetOf(at.row, at.col)] : int16_t{0};
    ASSERT_EQ(values, std::vector{value})
        << "split " << static_cast<int>(kSplit.kind) << " at " << at.row << ", "
        << at.col;
  }
}

TEST(Splits, WriteEveryStageElementExactlyOnce) {
  for (const Coord size :
       {Coord{64, 64}, {1, 1}, {63, 57}, {17, 64}, {64, 9}}) {
    Repeat<7>([&](auto index) {
      constexpr auto kKind = static_cast<Split>(int{index});
      ExpectEachElementOnce<SplitOf(kKind, Major::kK)>(size);
      ExpectEachElementOnce<SplitOf(kKind, Major::kMn)>(size);
    });
    // Threads that do not divide the work.
    ExpectEachElementOnce<SplitOf(Split::kCyclic, Major::kK, 96, 80)>(size);
    ExpectEachElementOnce<SplitOf(Split::kTilewise, Major::kMn, 160, 80)>(size);
    ExpectEachElementOnce<SplitOf(Split::kMaximizeSliceLength, Major::kK, 32,
                                  80)>(size);
  }
}

TEST(Splits, DealVectorsAsTheirNamesSay) {
  const auto locate = [](Split kind, int threads, int thread, int task) {
    return SplitOf(kind, Major::kK, threads).MakeDeal().Locate(thread, task);
  };
  // The second panel of 32 bytes, and without panels the 18th slice.
  EXPECT_EQ(locate(Split::kStrided, 128, 9, 1), (Coord{4, 24}));
  WorkSplit whole = SplitOf(Split::kStrided, Major::kK, 128);
  whole.layout.format.swizzle_bytes = 128;
  EXPECT_EQ(whole.MakeDeal().Locate(9, 1), (Coord{17, 8}));
  EXPECT_EQ(locate(Split::kCyclic, 128, 35, 1), (Coord{17, 24}));
  EXPECT_EQ(locate(Split::kTilewise, 64, 35, 1), (Coord{33, 24}));
  EXPECT_EQ(locate(Split::kOrdered, 128, 96, 3), (Coord{48, 48}));
  EXPECT_EQ(locate(Split::kCooperative, 128, 3, 5), (Coord{5, 24}));
  EXPECT_EQ(locate(Split::kMaximizeSliceLength, 32, 3, 1), (Coord{35, 0}));
  EXPECT_EQ(locate(Split::kMaximizeUnitCount, 256, 7, 0), (Coord{1, 48}));
  EXPECT_EQ(SplitOf(Split::kMaximizeUnitCount, Major::kK, 256).RunVectors(), 2);
}

std::vector<int> DueAfterEachTile(TaskSchedule schedule) {
  std::vector<int> due;
  for (int done = 1; done <= schedule.tiles; ++done) {
    due.push_back(schedule.Due(done));
  }
  return due;
}

TEST(TaskSchedule, PlacesTasksAmongTiles) {
  using Due = std::vector<int>;
  EXPECT_EQ(DueAfterEachTile({Placement::kSpread, 3, 6}),
            (Due{1, 1, 2, 2, 3, 3}));
  EXPECT_EQ(DueAfterEachTile({Placement::kEnd, 3, 6}), (Due{0, 0, 0, 1, 2, 3}));
  EXPECT_EQ(DueAfterEachTile({Placement::kEnd, 5, 3}), (Due{1, 2, 3}));
  EXPECT_EQ(DueAfterEachTile({Placement::kFinish, 3, 2}), (Due{0, 0}));
  EXPECT_EQ(DueAfterEachTile({Placement::kSpread, 6, 6, 2, 4}),
            (Due{1, 2, 2, 2, 5, 6}));
}

}  // namespace
}  // namespace weft
