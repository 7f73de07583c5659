// A block's shared memory, with every access that a later one could race with:
// for each byte its last write, and all the reads since.

#ifndef WEFT_PLATFORM_SIM_SHARED_MEMORY_H_
#define WEFT_PLATFORM_SIM_SHARED_MEMORY_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "weft/platform/sim/access.h"

namespace weft::sim {

class SharedMemory {
 public:
  // Makes it fresh, with nothing written. `base` is a multiple of 16.
  void Reset(uint32_t base, int bytes);

  uint32_t base() const { return base_; }

  // Both throw a Fault or a Hazard, or record the access and return its bytes.
  const std::byte* Read(const Actor& actor, uint32_t address, int bytes);
  std::byte* Write(const Actor& actor, uint32_t address, int bytes);

 private:
  struct Cell {
    absl::InlinedVector<Access, 1> writes;
    std::vector<Access> reads;
    // The serial of a clock that has all of each list, or 0. The threads that
    // share it, as they do after a barrier, then need not check again.
    uint32_t writes_known_to = 0;
    uint32_t reads_known_to = 0;
    uint16_t written = 0;
    // Bytes written since the last read, and not yet cleared from `reads`.
    uint16_t overwritten = 0;
  };

  uint32_t Offset(const Actor& actor, uint32_t address, int bytes) const;
  static void PruneReads(Cell& cell);

  uint32_t base_ = 0;
  uint32_t bytes_ = 0;
  std::vector<std::byte> data_;
  std::vector<Cell> cells_;
};

}  // namespace weft::sim

#endif  // WEFT_PLATFORM_SIM_SHARED_MEMORY_H_
