// Drains take packed strips from a warp's scratch to out. The whole warp calls
// `Acquire(strip)` for a buffer to stage the block's strip of that number in,
// and then `Send(buffer, at)` to write it at `at` in the block. To a drain,
// out's lines are rows: whoever makes one gives it places in those terms.

#ifndef WEFT_MATMUL_GLOBAL_DRAINS_H_
#define WEFT_MATMUL_GLOBAL_DRAINS_H_

#include <cstdint>

#include "weft/matmul/global/block_order.h"
#include "weft/matmul/global/shift.h"
#include "weft/matmul/global/view.h"
#include "weft/matmul/stage/cursor.h"
#include "weft/matmul/stage/layout.h"
#include "weft/platform/language.h"
#include "weft/platform/shared_memory.h"

namespace weft {

// Each lane moves 16 bytes at a time, to an out whose rows are contiguous.
template <class Arch, StageLayout kStrip>
class VectorDrain {
  using T = uint16_t;

 public:
  WEFT_DEVICE VectorDrain(SharedAddress scratch, const PointerView& out,
                          Major lines, Place block, Coord extent,
                          bool is_aligned)
      : scratch_(scratch),
        first_(static_cast<T*>(out.data) + out.batch.OffsetOf(block.batch) +
               block.row * out.StrideAcross(lines) + block.col),
        row_stride_(out.StrideAcross(lines)),
        extent_(extent),
        is_aligned_(is_aligned) {}

  WEFT_DEVICE SharedAddress Acquire(int /*strip*/) const { return scratch_; }

  WEFT_DEVICE void Send(SharedAddress buffer, Coord at) const {
    const int lane = OpaqueLane<Arch>();
    const Coord mine = {lane / kLanesAcross, lane % kLanesAcross * kPiece};
    Arch::SyncWarp();
    is_aligned_ ? SendAligned(buffer, at, mine) : SendPeeled(buffer, at, mine);
    Arch::SyncWarp();
  }

 private:
  static constexpr int kPiece = sizeof(Words) / sizeof(T);
  static constexpr int kRows = kStrip.extent.row;
  static constexpr int kCols = kStrip.extent.col;
  static constexpr int kLanesAcross = kCols / kPiece;
  static constexpr int kLanesDown = Arch::kWarpSize / kLanesAcross;
  using Cursor = StageCursor<kStrip>;

  WEFT_DEVICE void SendAligned(SharedAddress buffer, Coord at,
                               Coord mine) const {
    if (kLanesDown > kRows && mine.row >= kRows) return;
    const Cursor cursor(mine);
    WEFT_UNROLL
    for (int row = 0; row < kRows; row += kLanesDown) {
      const auto piece =
          Arch::template LoadShared<Words>(cursor.At(buffer, {row, 0}));
      const Coord to = at + mine + Coord{row, 0};
      if (to.row < extent_.row && to.col < extent_.col) {
        Arch::StoreGlobal(reinterpret_cast<Words*>(Locate(to)), piece);
      }
    }
  }

  // A row is a head of single elements up to its first aligned address, whole
  // vectors shifted into place, and a tail of single elements.
  WEFT_DEVICE void SendPeeled(SharedAddress buffer, Coord at,
                              Coord mine) const {
    const int rows = Min(kRows, extent_.row - at.row);
    const int cols = Min(kCols, Max(0, extent_.col - at.col));
    WEFT_ROLLED
    for (int row = mine.row; row < rows; row += kLanesDown) {
      T* const line = Locate(at + Coord{row, 0});
      const int head = Min<int>(
          cols, -reinterpret_cast<uintptr_t>(line) % sizeof(Words) / sizeof(T));
      const int body = (cols - head) / kPiece * kPiece;
      const auto load = [&]<class Value>(Value /*type*/, int col) WEFT_INLINE {
        return Arch::template LoadShared<Value>(
            buffer + Cursor::OffsetOf({row, col % kCols}));
      };
      if (mine.col < body) {
        Arch::StoreGlobal(reinterpret_cast<Words*>(line + head + mine.col),
                          ShiftedBy<Arch>({load(Words{}, mine.col),
                                           load(Words{}, mine.col + kPiece)},
                                          head * sizeof(T)));
      }
      WEFT_ROLLED
      for (int i = mine.col / kPiece; i < cols - body; i += kLanesAcross) {
        const int col = i < head ? i : i + body;
        Arch::StoreGlobal(line + col, load(T{}, col));
      }
    }
  }

  WEFT_DEVICE T* Locate(Coord at) const {
    return first_ + at.row * row_stride_ + at.col;
  }

  SharedAddress scratch_;
  T* first_;
  int64_t row_stride_;
  Coord extent_;
  bool is_aligned_;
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

  // Before any other use of the scratch, and before the warp exits.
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
