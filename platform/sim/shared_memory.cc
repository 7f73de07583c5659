#include "weft/platform/sim/shared_memory.h"

#include <cstddef>
#include <cstdint>
#include <unordered_map>
#include <utility>

#include "absl/strings/str_format.h"

namespace weft::sim {
namespace {

// Bounds the record of a cell that is read over and over but never written.
constexpr int kReadsBetweenPrunings = 4096;

[[noreturn, gnu::cold]] void ThrowHazard(const Actor& actor,
                                         const Access& earlier, bool wrote,
                                         uint32_t address) {
  const bool ordered = actor.knowledge.Has(earlier.stamp());
  throw Hazard{ordered ? Rule::kProxyFence : Rule::kSharedRace, address,
               actor.access, earlier, wrote};
}

inline void CheckOrder(const Actor& actor, const Access& earlier, bool wrote,
                       uint32_t address) {
  const bool needs_fence = actor.access.async_proxy && !earlier.async_proxy;
  const Stamp stamp = earlier.stamp();
  if (!actor.knowledge.Has(needs_fence ? stamp.Fenced() : stamp)) {
    ThrowHazard(actor, earlier, wrote, address);
  }
}

[[noreturn, gnu::cold]] void ThrowOutside(Origin origin, uint32_t address,
                                          int bytes, uint32_t base,
                                          uint32_t size) {
  throw Fault{Rule::kOutOfBounds, origin,
              absl::StrFormat("%d bytes at shared address %d, and the block "
                              "has %d bytes from address %d",
                              bytes, address, size, base)};
}

[[noreturn, gnu::cold]] void ThrowUnwritten(Origin origin, uint32_t address) {
  throw Fault{Rule::kUnwritten, origin,
              absl::StrFormat("nothing has written shared address %d, or a "
                              "wait or barrier for that write is missing",
                              address)};
}

}  // namespace

void SharedMemory::Reset(uint32_t base, int bytes) {
  base_ = base;
  bytes_ = bytes;
  if (data_.size() < bytes_) data_.resize(bytes_);
  cells_.assign((bytes_ + kCellBytes - 1) / kCellBytes, {});
  lists_.Clear();
}

inline uint32_t SharedMemory::Offset(const Actor& actor, uint32_t address,
                                     int bytes) const {
  const uint32_t offset = address - base_;
  if (uint64_t{offset} + bytes > bytes_) {
    ThrowOutside(actor.access.origin(), address, bytes, base_, bytes_);
  }
  return offset;
}

const std::byte* SharedMemory::Read(const Actor& actor, uint32_t address,
                                    int bytes) {
  const uint32_t offset = Offset(actor, address, bytes);
  ForEachCell(offset, bytes, [&](uint32_t index, uint16_t mask) {
    Cell& cell = cells_[index];
    const uint32_t at = base_ + index * kCellBytes;
    if (const unsigned missing = mask & ~cell.written; missing != 0) {
      ThrowUnwritten(actor.access.origin(), at + __builtin_ctz(missing));
    }
    lists_.ForEach(cell.writes, [&](const Access& write) {
      if ((write.bytes & mask) != 0) CheckOrder(actor, write, true, at);
    });
    Access read = actor.access;
    read.bytes = mask;
    lists_.Push(cell.reads, read);
    if (++cell.reads_since_pruning == kReadsBetweenPrunings) PruneReads(cell);
  });
  return &data_[offset];
}

std::byte* SharedMemory::Write(const Actor& actor, uint32_t address,
                               int bytes) {
  const uint32_t offset = Offset(actor, address, bytes);
  ForEachCell(offset, bytes, [&](uint32_t index, uint16_t mask) {
    Cell& cell = cells_[index];
    const auto supersede = [&](uint32_t& list, bool wrote) {
      lists_.Filter(list, [&](Access& earlier) {
        if ((earlier.bytes & mask) == 0) return;
        CheckOrder(actor, earlier, wrote, base_ + index * kCellBytes);
        earlier.bytes &= ~mask;
      });
    };
    supersede(cell.reads, false);
    supersede(cell.writes, true);
    if (cell.reads == 0) cell.reads_since_pruning = 0;
    Access write = actor.access;
    write.bytes = mask;
    lists_.Push(cell.writes, write);
    cell.written |= mask;
  });
  return &data_[offset];
}

// Whatever comes after an agent's read comes after its older ones too.
void SharedMemory::PruneReads(Cell& cell) {
  std::unordered_map<Agent, uint16_t> newer;
  lists_.Filter(cell.reads, [&](Access& read) {
    uint16_t& covered = newer[read.agent];
    read.bytes &= ~std::exchange(covered, covered | read.bytes);
  });
  cell.reads_since_pruning = 0;
}

}  // namespace weft::sim
