// One box of a tensor map: where each of its rows lies in global and in shared
// memory.

#ifndef WEFT_PLATFORM_SIM_NVIDIA_BOX_H_
#define WEFT_PLATFORM_SIM_NVIDIA_BOX_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "weft/platform/sim/instruction.h"
#include "weft/platform/sim/nvidia_tensor_map.h"

namespace weft::sim {

// What bulk copies are aligned to, and what a swizzle moves.
inline constexpr int kChunkBytes = 16;

inline EncodedMap Decode(const Thread& thread, const TensorMap& map) {
  const Launch& launch = thread.machine->launch();
  const uintptr_t offset = reinterpret_cast<uintptr_t>(&map) -
                           reinterpret_cast<uintptr_t>(launch.params);
  if (offset >= static_cast<uintptr_t>(launch.kernel.params_bytes)) {
    Fail(thread, Rule::kIllegalOperand,
         "the tensor map is a copy, not the one in the kernel's parameters");
  }
  const auto decoded = BitCast<EncodedMap>(map);
  if (decoded.magic != EncodedMap::kMagic) {
    Fail(thread, Rule::kIllegalOperand,
         "the tensor map was not encoded by a simulator");
  }
  return decoded;
}

class Box {
 public:
  using BoxCoord = Array<int32_t, kMaxTensorMapRank>;

  // One row: bytes `begin` to `end` of it lie within the tensor.
  struct Row {
    uint32_t shared;
    std::byte* global;  // Of byte `begin`.
    int begin;
    int end;
  };

  Box(const Thread& thread, const TensorMap& map, const BoxCoord& at,
      uint32_t shared)
      : map_(Decode(thread, map)), at_(at), shared_(shared) {
    if (map_.rank != kMaxTensorMapRank) {
      Fail(thread, Rule::kIllegalOperand,
           "the tensor map has rank %d, and the instruction has %d", map_.rank,
           kMaxTensorMapRank);
    }
    CheckAligned(thread, "the box's shared address", shared, kBoxAlignment);
    CheckAligned(thread, "the innermost coordinate, in bytes,", first_byte(),
                 kChunkBytes);
    int64_t bytes = map_.element_bytes;
    for (const int side : map_.box) bytes *= side;
    if (bytes > thread.machine->launch().kernel.info.shared_bytes) {
      Fail(thread, Rule::kOutOfBounds,
           "a box of %d bytes is larger than the block's shared memory", bytes);
    }
    bytes_ = static_cast<int>(bytes);
  }

  int bytes() const { return bytes_; }
  int row_bytes() const { return map_.box[0] * map_.element_bytes; }
  uint16_t fill() const { return map_.fill_with_nan ? kNanFill : 0; }
  uint32_t ChunkAddress(const Row& row, int byte) const {
    return Swizzle(row.shared + byte, map_.swizzle_bytes);
  }

  // The tensor's rows count as rounded up to a multiple of `granule_bytes`.
  template <class Visitor>
  void ForEachRow(int granule_bytes, Visitor visit) const {
    const int64_t extent =
        RoundUp(map_.extents[0] * map_.element_bytes, granule_bytes);
    const auto clamp = [&](int64_t byte) {
      return static_cast<int>(std::clamp<int64_t>(byte, 0, row_bytes()));
    };
    const int begin = clamp(-first_byte());
    const int end = clamp(extent - first_byte());
    for (int row = 0; row < bytes_ / row_bytes(); ++row) {
      uintptr_t address = map_.base + first_byte() + begin;
      bool inside = true;
      for (int axis = 1, rest = row; axis < kMaxTensorMapRank; ++axis) {
        const int64_t index = int64_t{at_[axis]} + rest % map_.box[axis];
        rest /= map_.box[axis];
        inside &= index >= 0 && index < map_.extents[axis];
        address += static_cast<uintptr_t>(index) * map_.stride_bytes[axis];
      }
      visit(Row{shared_ + row * row_bytes(), BitCast<std::byte*>(address),
                begin, inside ? end : begin});
    }
  }

 private:
  static constexpr int kBoxAlignment = 128;
  static constexpr uint16_t kNanFill = 0x7FF7;  // Repeated, a NaN of any width.

  int64_t first_byte() const { return int64_t{at_[0]} * map_.element_bytes; }

  EncodedMap map_;
  BoxCoord at_;
  uint32_t shared_;
  int bytes_ = 0;
};

}  // namespace weft::sim

#endif  // WEFT_PLATFORM_SIM_NVIDIA_BOX_H_
