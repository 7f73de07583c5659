// Work splits: which loading thread copies which vectors of a stage. A task is
// one run of neighbouring vectors, and every thread has equally many tasks.

#ifndef WEFT_MATMUL_GLOBAL_WORK_SPLIT_H_
#define WEFT_MATMUL_GLOBAL_WORK_SPLIT_H_

#include <cstdint>

#include "weft/matmul/stage/layout.h"
#include "weft/platform/language.h"

namespace weft {

enum class Split : uint8_t {
  kStrided,   // Thread u of U takes vectors u, u + U, ... slice by slice.
  kCyclic,    // The same, tile by tile.
  kTilewise,  // Each warp takes whole consecutive tiles.
  kOrdered,   // Tilewise, and a warp's tiles are the rows that it multiplies.
  kCooperative,          // All threads share each slice: one task a slice.
  kMaximizeSliceLength,  // A task is a whole slice.
  kMaximizeUnitCount,    // One task: threads share out the slices evenly.
};

struct WorkSplit {
  Split kind = Split::kStrided;
  StageLayout layout;
  int vector_elements = 1;
  int threads = 0;
  int warp_size = 0;

  WEFT_HOST_DEVICE constexpr int SliceVectors() const {
    return layout.SliceElements() / vector_elements;
  }
  WEFT_HOST_DEVICE constexpr int Vectors() const {
    return layout.Slices() * SliceVectors();
  }
  WEFT_HOST_DEVICE constexpr bool IsByWarp() const {
    return kind == Split::kTilewise || kind == Split::kOrdered;
  }
  WEFT_HOST_DEVICE constexpr bool IsByTile() const {
    return kind == Split::kCyclic || IsByWarp();
  }

  WEFT_HOST_DEVICE constexpr int RunVectors() const {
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

  // Every split deals runs in turn to the threads of a team. The stage is cut
  // into shares: a warp's, a slice, or the whole.
  WEFT_HOST_DEVICE constexpr int TeamThreads() const {
    return IsByWarp() ? warp_size : threads;
  }
  WEFT_HOST_DEVICE constexpr int ShareRuns() const {
    const int vectors = kind == Split::kCooperative
                            ? SliceVectors()
                            : Vectors() / (threads / TeamThreads());
    return vectors / RunVectors();
  }
  WEFT_HOST_DEVICE constexpr int Tasks() const {
    return kind == Split::kCooperative ? layout.Slices()
                                       : CeilDiv(ShareRuns(), TeamThreads());
  }

  // Whether the thread has anything to copy in this task.
  WEFT_HOST_DEVICE constexpr bool IsActive(int thread, int task) const {
    const int first = kind == Split::kCooperative ? 0 : task * TeamThreads();
    return first + TeamThreads() <= ShareRuns() ||
           first + thread % TeamThreads() < ShareRuns();
  }

  // The first element of that task's run.
  WEFT_HOST_DEVICE constexpr Coord Locate(int thread, int task) const {
    const int run = kind == Split::kCooperative
                        ? task * ShareRuns() + thread
                        : thread / TeamThreads() * ShareRuns() +
                              task * TeamThreads() + thread % TeamThreads();
    return InOrder().CoordAt(run * RunVectors() * vector_elements *
                             layout.element_bytes);
  }

  // Whether Locate(u, t) is Locate(u, 0) + Locate(0, t) with no bit in common,
  // so that a task's address is a constant away from the thread's first.
  WEFT_HOST_DEVICE constexpr bool IsSeparable() const {
    return IsPowerOfTwo(threads) && IsPowerOfTwo(Vectors());
  }

  // The dense layout whose addresses count vectors in this split's order.
  WEFT_HOST_DEVICE constexpr StageLayout InOrder() const {
    StageLayout order = layout;
    order.format = {layout.format.arrangement};
    if (!IsByTile()) {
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
