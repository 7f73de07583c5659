// Work splits: which loading thread copies which vectors of a stage. A task is
// one run of neighbouring vectors, and every thread has equally many tasks.

#ifndef WEFT_MATMUL_GLOBAL_WORK_SPLIT_H_
#define WEFT_MATMUL_GLOBAL_WORK_SPLIT_H_

#include <cstdint>

#include "weft/matmul/stage/layout.h"
#include "weft/platform/language.h"

namespace weft {

// What a transposing job stores at once, of one row's k.
inline constexpr int kPatchDepthBytes = 8;

enum class Split : uint8_t {
  kStrided,   // Thread u of U takes vectors u, u + U, ... slice by slice.
  kCyclic,    // The same, tile by tile.
  kTilewise,  // Each warp takes whole consecutive tiles.
  kOrdered,   // Tilewise, and a warp's tiles are the rows that it multiplies.
  kCooperative,          // All threads share each slice: one task a slice.
  kMaximizeSliceLength,  // A task is a whole slice.
  kMaximizeUnitCount,    // One task: threads share out the slices evenly.
};

// Every split cuts the stage into shares: a warp's, a slice, or the whole. It
// then deals a share's runs in turn to the threads of a team.
struct Deal {
  AddressMap order;  // Dense, with the runs in the order of dealing.
  int team_threads;
  int share_runs;
  int run_bytes;
  bool task_is_share;  // Otherwise each team has one share, for all its tasks.

  // Whether the thread has anything to copy in this task.
  WEFT_HOST_DEVICE constexpr bool IsActive(int thread, int task) const {
    const int first = task_is_share ? 0 : task * team_threads;
    return first + team_threads <= share_runs ||
           first + thread % team_threads < share_runs;
  }

  // The first element of that task's run.
  WEFT_HOST_DEVICE constexpr Coord Locate(int thread, int task) const {
    const int run = task_is_share
                        ? task * share_runs + thread
                        : thread / team_threads * share_runs +
                              task * team_threads + thread % team_threads;
    return order.CoordAt(run * run_bytes);
  }
};

struct WorkSplit {
  Split kind = Split::kStrided;
  StageLayout layout;
  int vector_elements = 1;
  int threads = 0;
  int warp_size = 0;

  constexpr int SliceVectors() const {
    return layout.SliceElements() / vector_elements;
  }
  constexpr int Vectors() const { return layout.Slices() * SliceVectors(); }
  constexpr bool IsByWarp() const {
    return kind == Split::kTilewise || kind == Split::kOrdered;
  }
  constexpr bool IsByTile() const {
    return kind == Split::kCyclic || IsByWarp();
  }

  // A slice's parts in panels narrower than 128 bytes would share their banks,
  // so a strided split finishes each such panel before the next.
  constexpr bool IsByPanel() const {
    const int swizzle = layout.format.swizzle_bytes;
    return kind == Split::kStrided && swizzle != 0 && swizzle < 128 &&
           layout.format.arrangement == Arrangement::kStrided;
  }

  constexpr int RunVectors() const {
    switch (kind) {
      case Split::kCooperative:
        return CeilDiv(SliceVectors(), threads);
      case Split::kMaximizeSliceLength:
        return SliceVectors();
      case Split::kMaximizeUnitCount:
        return Vectors() / threads;
      default:
        return 1;
    }
  }

  constexpr int TeamThreads() const { return IsByWarp() ? warp_size : threads; }
  constexpr int ShareRuns() const {
    const int vectors = kind == Split::kCooperative
                            ? SliceVectors()
                            : Vectors() / (threads / TeamThreads());
    return vectors / RunVectors();
  }
  constexpr int Tasks() const {
    return kind == Split::kCooperative ? layout.Slices()
                                       : CeilDiv(ShareRuns(), TeamThreads());
  }

  constexpr Deal MakeDeal() const {
    return {.order = InOrder().Map(),
            .team_threads = TeamThreads(),
            .share_runs = ShareRuns(),
            .run_bytes = RunVectors() * vector_elements * layout.element_bytes,
            .task_is_share = kind == Split::kCooperative};
  }

  // Whether Deal::Locate(u, t) is Locate(u, 0) + Locate(0, t) with no bit in
  // common, so that a task's address is a constant away from the thread's
  // first.
  constexpr bool IsSeparable() const {
    return IsPowerOfTwo(threads) &&
           IsPowerOfTwo(IsByPanel() ? layout.Slices() : Vectors());
  }

  // The dense layout whose addresses count vectors in this split's order.
  constexpr StageLayout InOrder() const {
    StageLayout order = layout;
    order.format = {layout.format.arrangement};
    if (IsByPanel()) {
      order.tile = layout.Panel();
      order.format = {Arrangement::kTiledByRow};
    } else if (!IsByTile()) {
      order.format = {Arrangement::kStrided};
    } else if (kind == Split::kOrdered ||
               layout.format.arrangement == Arrangement::kStrided) {
      order.format = {Arrangement::kTiledByRow};
    }
    return order;
  }
};

}  // namespace weft

#endif  // WEFT_MATMUL_GLOBAL_WORK_SPLIT_H_
