// The job for an operand that is contiguous in m or n, where no load from
// shared memory can transpose. A thread reads one vector from each of a few
// neighbouring k, turns that patch in its registers, and stores 8 bytes of k in
// each row.

#ifndef WEFT_MATMUL_GLOBAL_TRANSPOSING_JOB_H_
#define WEFT_MATMUL_GLOBAL_TRANSPOSING_JOB_H_

#include <cstdint>

#include "weft/matmul/global/job.h"
#include "weft/matmul/global/work_split.h"
#include "weft/matmul/stage/cursor.h"
#include "weft/matmul/stage/layout.h"
#include "weft/platform/language.h"

namespace weft {

// `kSplit` describes the operand, and `kStage` is contiguous in k. T has one or
// two bytes. A task is one patch.
template <class Arch, class T, WorkSplit kSplit, StageLayout kStage,
          class Window>
class TransposingJob {
  static constexpr int kRows = kSplit.vector_elements;
  static constexpr int kDepth = kPatchDepthBytes / sizeof(T);

 public:
  static constexpr int kStarts = kSplit.Tasks() / kDepth;
  static constexpr int kLands = kStarts;

  WEFT_DEVICE TransposingJob(const Window& window, int thread)
      : window_(window), cursor_(PatchAt(thread % kThreads)) {
    window_.MoveTo(PatchAt(thread % kThreads));
  }

  template <int kTask>
  WEFT_DEVICE void Start(Destination /*to*/) {
    Fetch(kTask, [&](Coord at) WEFT_INLINE { return window_.Reaches(at); });
  }

  template <int kTask>
  WEFT_DEVICE void Land(Destination to) const {
    WEFT_UNROLL
    for (int row = 0; row < kRows; ++row) {
      const Vector<uint32_t, 2> run = {
          {{Gather(kTask, row, 0), Gather(kTask, row, kPerWord)}}};
      Arch::StoreShared(
          cursor_.At(to.stage, PatchAt(kTask * kThreads) + Coord{row, 0}), run);
    }
  }

  // A vector that the edge cuts lands as zeros, and is then filled in.
  WEFT_DEVICE void FillFirst(Destination to) {
    WEFT_UNROLL
    for (int task = 0; task < kStarts; ++task) {
      Fetch(task, [&](Coord at) WEFT_INLINE {
        return window_.Count(at, kRows) == kRows;
      });
    }
    Repeat<kLands>([&](auto task) WEFT_INLINE { Land<task>(to); });
    KeepMemoryOrder();
    WEFT_ROLLED
    for (int i = 0; i < kStarts * kDepth; ++i) {
      const Coord first = PatchAt(i / kDepth * kThreads) + Coord{0, i % kDepth};
      WEFT_ROLLED
      for (int row = window_.Count(first, kRows) % kRows; row-- > 0;) {
        const Coord at = first + Coord{row, 0};
        Arch::StoreShared(cursor_.At(to.stage, at),
                          window_.template Read<1>(at));
      }
    }
  }

  WEFT_DEVICE void Advance() { window_.Advance(); }

 private:
  static constexpr unsigned kThreads = kSplit.threads;
  static constexpr int kPerWord = 4 / sizeof(T);
  static constexpr unsigned kSquaresDown = kStage.extent.row / kRows / 4;
  using Words = Array<uint32_t, kRows / kPerWord>;

  // Each 16 lanes take a square of 4 x 4 patches. Four neighbours then read one
  // run of memory, and under SwizzleKey::kFolded the 16 store to distinct
  // banks.
  static WEFT_DEVICE Coord PatchAt(unsigned index) {
    const unsigned square = index / 16;
    return {
        static_cast<int>(square % kSquaresDown * 4 + index % 4) * kRows,
        static_cast<int>(square / kSquaresDown * 4 + index / 4 % 4) * kDepth};
  }

  template <class Test>
  WEFT_DEVICE void Fetch(int task, Test exists) {
    WEFT_UNROLL
    for (int k = 0; k < kDepth; ++k) {
      const Coord at = PatchAt(task * kThreads) + Coord{0, k};
      held_[task][k] = exists(at)
                           ? BitCast<Words>(window_.template Read<kRows>(at))
                           : Words{};
    }
  }

  // One word of a row, from `k` on. Rows that share a word share the first
  // round of permutes, which interleaves bytes.
  WEFT_DEVICE uint32_t Gather(int task, int row, int k) const {
    const auto word = [&](int i) WEFT_INLINE {
      return held_[task][k + i][row / kPerWord];
    };
    const uint32_t halves = row % 2 == 0 ? 0x05040100 : 0x07060302;
    if constexpr (sizeof(T) == 2) {
      return Arch::Permute(word(0), word(1), halves);
    } else {
      const uint32_t bytes = row % 4 < 2 ? 0x05010400 : 0x07030602;
      return Arch::Permute(Arch::Permute(word(0), word(1), bytes),
                           Arch::Permute(word(2), word(3), bytes), halves);
    }
  }

  Window window_;
  StageCursor<kStage> cursor_;
  Array<Array<Words, kDepth>, kStarts> held_;
};

}  // namespace weft

#endif  // WEFT_MATMUL_GLOBAL_TRANSPOSING_JOB_H_
