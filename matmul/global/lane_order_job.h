// The job of an asynchronous copy whose lanes land in order from one address.
// The stage is filled front to back, so its swizzle is applied to the source.

#ifndef WEFT_MATMUL_GLOBAL_LANE_ORDER_JOB_H_
#define WEFT_MATMUL_GLOBAL_LANE_ORDER_JOB_H_

#include "weft/matmul/global/copies.h"
#include "weft/matmul/global/job.h"
#include "weft/matmul/global/work_split.h"
#include "weft/matmul/stage/address_map.h"
#include "weft/platform/language.h"
#include "weft/platform/shared_memory.h"

namespace weft {

// Every fill issues all its copies, even past an edge or the final step,
// because a wait counts instructions. `Window` is a RangeWindow.
template <class Arch, class T, WorkSplit kSplit, class Window>
class LaneOrderJob {
 public:
  static constexpr int kStarts = kSplit.Tasks();
  static constexpr int kLands = 0;

  // The whole warp calls this, and every other member.
  WEFT_DEVICE LaneOrderJob(const Window& window, int thread)
      : window_(window),
        thread_bytes_(thread % unsigned{kThreads} * kBytes),
        warp_bytes_(Arch::Uniform(thread_bytes_)) {}

  template <int kTask>
  WEFT_DEVICE void Start(Destination to) const {
    Issue(kTask, to, true);
  }

  // A vector that the edge cuts lands as zeros, and is then filled in.
  WEFT_DEVICE void FillFirst(Destination to) const {
    WEFT_UNROLL
    for (int task = 0; task < kStarts; ++task) {
      Issue(task, to, window_.Count(SourceOf(task), kElements) == kElements);
    }
    const int slice = window_.Count({}, kSliceElements);
    if (slice % kElements == 0) return;
    Arch::template WaitGlobal<0>();
    WEFT_ROLLED
    for (int task = 0; task < kStarts; ++task) {
      const Coord from = SourceOf(task);
      const SharedAddress piece = to.stage + task * kTaskBytes + thread_bytes_;
      CopyElements<Arch, T, kMap.major>(
          Transfer<Window>{window_, from, piece}, 0,
          window_.Count(from, kElements) % kElements);
    }
  }

  WEFT_DEVICE void Advance() { window_.Advance(); }

 private:
  static constexpr AddressMap kMap = kSplit.layout.Map();
  static constexpr int kSliceElements = kSplit.layout.SliceElements();
  static constexpr int kThreads = kSplit.threads;
  static constexpr int kElements = kSplit.vector_elements;
  static constexpr int kBytes = kElements * sizeof(T);
  static constexpr int kTaskBytes = kThreads * kBytes;

  WEFT_DEVICE Coord SourceOf(int task) const {
    constexpr AddressMap kLocal = kMap;
    return kLocal.CoordAt(task * kTaskBytes + thread_bytes_);
  }

  WEFT_DEVICE void Issue(int task, Destination to, bool exists) const {
    Arch::template CopyInLaneOrder<kBytes>(
        to.stage + warp_bytes_ + task * kTaskBytes, window_.Range(),
        window_.OffsetOf(SourceOf(task), exists));
  }

  Window window_;
  int thread_bytes_;
  int warp_bytes_;
};

}  // namespace weft

#endif  // WEFT_MATMUL_GLOBAL_LANE_ORDER_JOB_H_
