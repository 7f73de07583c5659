// Drains take packed strips from a warp's scratch to out. The whole warp calls
//
//   WaitUntilIdle()    before any other use of the scratch, and before it exits
//   Acquire(strip)     for a buffer to stage the block's strip of that number
//   in Send(buffer, at)   to write it at `at` in the block

#ifndef WEFT_MATMUL_GLOBAL_DRAINS_H_
#define WEFT_MATMUL_GLOBAL_DRAINS_H_

#include <cstdint>

#include "weft/matmul/global/block_order.h"
#include "weft/matmul/global/view.h"
#include "weft/matmul/stage/cursor.h"
#include "weft/matmul/stage/layout.h"
#include "weft/platform/language.h"
#include "weft/platform/shared_memory.h"

namespace weft {

// Each lane moves 16 bytes at a time.
template <class Arch, class T, StageLayout kStrip>
class VectorDrain {
 public:
  WEFT_DEVICE VectorDrain(SharedAddress scratch, const PointerView& out,
                          Place block)
      : scratch_(scratch),
        first_(static_cast<T*>(out.data) + out.batch.OffsetOf(block.batch) +
               block.row * out.row_stride + block.col),
        row_stride_(out.row_stride),
        rows_left_(out.rows - block.row),
        cols_left_(out.cols - block.col) {}

  WEFT_DEVICE SharedAddress scratch() const { return scratch_; }
  static WEFT_DEVICE void WaitUntilIdle() {}
  WEFT_DEVICE SharedAddress Acquire(int /*strip*/) const { return scratch_; }

  WEFT_DEVICE void Send(SharedAddress buffer, Coord at) const {
    const int lane = Opaque(Arch::LaneIndex()) & (Arch::kWarpSize - 1);
    const Coord mine = {lane / kLanesAcross, lane % kLanesAcross * 8};
    const StageCursor<kStrip> cursor(mine);
    Arch::SyncWarp();
    WEFT_UNROLL
    for (int row = 0; row < kRows; row += kLanesDown) {
      if (kLanesDown > kRows && mine.row >= kRows) break;
      const Piece piece =
          Arch::template LoadShared<Piece>(cursor.At(buffer, {row, 0}));
      const Coord to = at + mine + Coord{row, 0};
      if (to.row < rows_left_ && to.col < cols_left_) {
        Arch::StoreGlobal(
            reinterpret_cast<Piece*>(first_ + to.row * row_stride_ + to.col),
            piece);
      }
    }
    Arch::SyncWarp();
  }

 private:
  using Piece = Vector<uint32_t, 4>;
  static constexpr int kRows = kStrip.extent.row;
  static constexpr int kLanesAcross = kStrip.extent.col / 8;
  static constexpr int kLanesDown = Arch::kWarpSize / kLanesAcross;

  SharedAddress scratch_;
  T* first_;
  int64_t row_stride_;
  int64_t rows_left_;
  int64_t cols_left_;
};

// One lane starts a box store, which runs on while the warp stages the next
// strip in a second buffer, and then while it multiplies the next block.
template <class Arch, StageLayout kStrip>
class BoxDrain {
 public:
  WEFT_DEVICE BoxDrain(SharedAddress scratch, MappedView out, Place block)
      : scratch_(scratch),
        map_(out.map),
        batch_(out.view.batch.MapCoordOf(block.batch)),
        block_{static_cast<int>(block.row), static_cast<int>(block.col)} {}

  WEFT_DEVICE SharedAddress scratch() const { return scratch_; }
  static WEFT_DEVICE void WaitUntilIdle() { WaitForStores<0>(); }

  WEFT_DEVICE SharedAddress Acquire(int strip) const {
    if (strip >= kBuffers) WaitForStores<kBuffers - 1>();
    return scratch_ + strip % kBuffers * kBytes;
  }

  WEFT_DEVICE void Send(SharedAddress buffer, Coord at) const {
    const Coord to = block_ + at;
    Arch::FenceAsyncProxy();
    Arch::SyncWarp();
    if (Arch::ElectLane()) {
      Arch::StoreBox(map_, {to.col, to.row, batch_[0], batch_[1], batch_[2]},
                     buffer);
      Arch::CommitStores();
    }
  }

 private:
  static constexpr int kBuffers = 2;
  static constexpr int kBytes = kStrip.Bytes();

  template <int kPending>
  static WEFT_DEVICE void WaitForStores() {
    Arch::template WaitStoresRead<kPending>();
    Arch::SyncWarp();
  }

  SharedAddress scratch_;
  const TensorMap& map_;
  Array<int32_t, 3> batch_;
  Coord block_;
};

}  // namespace weft

#endif  // WEFT_MATMUL_GLOBAL_DRAINS_H_
