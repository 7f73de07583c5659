// The jobs that fill a stage with packed weights. A slab is one run of bytes
// that needs no edge check and no rearranging.

#ifndef WEFT_MATMUL_GLOBAL_SLAB_JOBS_H_
#define WEFT_MATMUL_GLOBAL_SLAB_JOBS_H_

#include <cstdint>

#include "weft/matmul/global/job.h"
#include "weft/matmul/global/packing.h"
#include "weft/matmul/global/shift.h"
#include "weft/matmul/global/view.h"
#include "weft/matmul/global/window.h"
#include "weft/matmul/stage/layout.h"
#include "weft/matmul/tile/slab_layout.h"
#include "weft/platform/language.h"

namespace weft {

// Where a block's slabs are, step after step. One that lies past the matrix
// repeats the last, into sums that nobody writes.
template <StageLayout kLayout, bool kBackwards>
class SlabWindow {
 public:
  static constexpr int kSlabs = kLayout.extent.row / SlabLayout::kRows;
  static constexpr int kPitch = kLayout.Bytes() / kSlabs;  // In the stage.

  // The matrix that a batch multiplies by.
  static WEFT_DEVICE const char* MatrixOf(const PointerView& view,
                                          int64_t batch) {
    return static_cast<const char*>(view.data) + 2 * view.batch.OffsetOf(batch);
  }

  WEFT_DEVICE SlabWindow(const PointerView& view, const Packing& packing,
                         BlockRows block)
      : bytes_(SlabLayout{kFormat}.Bytes(packing.group)),
        line_bytes_(packing.depth / SlabLayout::kDepth * bytes_),
        steps_left_(block.steps) {
    const int64_t first = block.first_row / SlabLayout::kRows;
    const int step = block.first_step + (kBackwards ? block.steps - 1 : 0);
    at_ = MatrixOf(view, block.batch) + first * line_bytes_ +
          int64_t{step} * bytes_;
    last_ = static_cast<int>(
        Min<int64_t>(kSlabs - 1, (view.rows - 1) / SlabLayout::kRows - first));
  }

  WEFT_DEVICE const char* At(int slab) const {
    return at_ + Min(slab, last_) * line_bytes_;
  }
  WEFT_DEVICE int steps_left() const { return steps_left_; }
  // Of each slab, or 0 past the final step.
  WEFT_DEVICE int bytes() const { return steps_left_ > 0 ? bytes_ : 0; }

  WEFT_DEVICE void Advance() {
    at_ += kBackwards ? -bytes_ : bytes_;
    --steps_left_;
  }

 private:
  static constexpr WeightFormat kFormat = kLayout.weights;

  int bytes_;
  int64_t line_bytes_;
  int steps_left_;
  const char* at_;
  int last_;
};

// Thread 0 copies each slab whole. Like the boxes beside it, it walks k
// forwards.
template <class Arch, StageLayout kLayout>
class BulkSlabJob {
 public:
  using Window = SlabWindow<kLayout, /*kBackwards=*/false>;
  static constexpr int kStarts = Window::kSlabs;
  static constexpr int kLands = 0;

  WEFT_DEVICE BulkSlabJob(const PointerView& view, const Packing& packing,
                          BlockRows block, int thread)
      : window_(view, packing, block),
        is_filler_(thread == 0),
        read_once_(view.is_read_once) {}

  template <int kTask>
  WEFT_DEVICE void Start(Destination to) const {
    if (!is_filler_ || window_.bytes() == 0) return;
    const SharedAddress slab = to.stage + kTask * Window::kPitch;
    read_once_
        ? Arch::template LoadBulk</*kEvictFirst=*/true>(
              slab, window_.At(kTask), window_.bytes(), to.barrier)
        : Arch::LoadBulk(slab, window_.At(kTask), window_.bytes(), to.barrier);
  }
  WEFT_DEVICE void FillFirst(Destination to) const {
    Repeat<kStarts>([&](auto task) WEFT_INLINE { Start<task>(to); });
  }

  WEFT_DEVICE void Prefetch(int steps) const {
    const int bytes = Min(steps, window_.steps_left()) * window_.bytes();
    if (!is_filler_ || !read_once_ || bytes == 0) return;
    Repeat<kStarts>([&](auto slab) WEFT_INLINE {
      Arch::PrefetchBulk(window_.At(slab), bytes);
    });
  }

  WEFT_DEVICE int CountedBytes() const { return kStarts * window_.bytes(); }
  WEFT_DEVICE void Advance() { window_.Advance(); }

 private:
  Window window_;
  bool is_filler_;
  bool read_once_;
};

// The threads share each slab, and copy it asynchronously or through registers.
// Like the pointer window beside it, it walks k backwards.
template <class Arch, StageLayout kLayout, int kThreads, bool kIsAsync>
class VectorSlabJob {
 public:
  using Window = SlabWindow<kLayout, /*kBackwards=*/true>;
  static constexpr int kTaskBytes = kThreads * sizeof(Words);
  static constexpr int kTasksEach = CeilDiv(Window::kPitch, kTaskBytes);
  static constexpr int kStarts = Window::kSlabs * kTasksEach;
  static constexpr int kLands = kIsAsync ? 0 : kStarts;

  WEFT_DEVICE VectorSlabJob(const PointerView& view, const Packing& packing,
                            BlockRows block, int thread)
      : window_(view, packing, block), thread_bytes_(thread * sizeof(Words)) {}

  template <int kTask>
  WEFT_DEVICE void Start(Destination to) {
    if (OffsetOf(kTask) >= window_.bytes()) return;
    const char* from = window_.At(kTask / kTasksEach) + OffsetOf(kTask);
    if constexpr (kIsAsync) {
      Arch::template CopyAsync<sizeof(Words)>(PlaceOf(kTask, to), from,
                                              sizeof(Words));
    } else {
      held_[kTask] = Arch::LoadGlobal(reinterpret_cast<const Words*>(from));
    }
  }
  template <int kTask>
  WEFT_DEVICE void Land(Destination to) const {
    if (OffsetOf(kTask) >= window_.bytes()) return;
    Arch::StoreShared(PlaceOf(kTask, to), held_[kTask]);
  }
  WEFT_DEVICE void FillFirst(Destination to) {
    Repeat<kStarts>([&](auto task) WEFT_INLINE { Start<task>(to); });
    Repeat<kLands>([&](auto task) WEFT_INLINE { Land<task>(to); });
  }

  WEFT_DEVICE void Advance() { window_.Advance(); }

 private:
  WEFT_DEVICE int OffsetOf(int task) const {
    return task % kTasksEach * kTaskBytes + thread_bytes_;
  }
  WEFT_DEVICE SharedAddress PlaceOf(int task, Destination to) const {
    return to.stage + task / kTasksEach * Window::kPitch + OffsetOf(task);
  }

  Window window_;
  int thread_bytes_;
  Array<Words, kStarts> held_ = {};
};

}  // namespace weft

#endif  // WEFT_MATMUL_GLOBAL_SLAB_JOBS_H_
