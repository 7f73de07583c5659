// The job that fills a stage by element in a rolled loop. It takes any strides
// in little code, for kernels that are the last resort.

#ifndef WEFT_MATMUL_GLOBAL_LOOP_JOB_H_
#define WEFT_MATMUL_GLOBAL_LOOP_JOB_H_

#include "weft/matmul/global/blueprint.h"
#include "weft/matmul/global/job.h"
#include "weft/matmul/stage/cursor.h"
#include "weft/matmul/stage/layout.h"
#include "weft/platform/language.h"

namespace weft {

template <class Arch, class T, StageLayout kLayout, int kThreads, class Window>
class LoopJob {
 public:
  static constexpr int kStarts = 1;
  static constexpr int kLands = 0;

  WEFT_DEVICE LoopJob(const Window& window, int thread)
      : window_(window), thread_(thread) {}

  template <int kTask>
  WEFT_DEVICE void Start(Destination to) const {
    FillFirst(to);
  }

  WEFT_DEVICE void FillFirst(Destination to) const {
    WEFT_ROLLED
    for (int first = thread_; first < kElements;
         first += kInFlight * kThreads) {
      Array<Vector<T, 1>, kInFlight> held = {};
      WEFT_UNROLL
      for (int i = 0; i < kInFlight; ++i) {
        const Coord at = CoordOf(first + i * kThreads);
        if (window_.Count(at, 1) > 0) held[i] = window_.template Read<1>(at);
      }
      WEFT_UNROLL
      for (int i = 0; i < kInFlight; ++i) {
        const Coord at = CoordOf(first + i * kThreads);
        Arch::StoreShared(to.stage + StageCursor<kLayout>::OffsetOf(at),
                          held[i]);
      }
    }
  }

  WEFT_DEVICE void Advance() { window_.Advance(); }

 private:
  static constexpr int kInFlight = kLoopedInFlight;
  static constexpr unsigned kDepth = kLayout.extent.col;
  static constexpr int kElements = kLayout.extent.row * kDepth;

  static WEFT_DEVICE Coord CoordOf(int element) {
    return AddressMap::ToCoord(element / kDepth, element % kDepth);
  }

  Window window_;
  int thread_;
};

}  // namespace weft

#endif  // WEFT_MATMUL_GLOBAL_LOOP_JOB_H_
