#include "weft/platform/sim/shared_memory.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <ranges>
#include <span>
#include <unordered_map>
#include <utility>

#include "absl/strings/str_format.h"

namespace weft::sim {
namespace {

constexpr uint16_t kWholeCell = 0xFFFF;
// Bounds the record of a cell that is read over and over but never written.
constexpr size_t kReadsBetweenPrunings = 4096;

[[noreturn, gnu::cold]] void ThrowHazard(const Actor& actor,
                                         const Access& earlier, bool wrote,
                                         uint32_t address) {
  const bool ordered = actor.knowledge.Has(earlier.stamp());
  throw Hazard{ordered ? Rule::kProxyFence : Rule::kSharedRace, address,
               actor.access, earlier, wrote};
}

// What `actor` must come after.
inline Stamp Required(const Actor& actor, const Access& earlier) {
  return actor.access.async_proxy && !earlier.async_proxy
             ? earlier.stamp().Fenced()
             : earlier.stamp();
}

// Checks that `actor` comes after those of `earlier` that touch `mask`.
inline void CheckOrder(const Actor& actor, std::span<const Access> earlier,
                       uint32_t& known_to, uint16_t mask, bool wrote,
                       uint32_t address) {
  const Clock& clock = *actor.knowledge.others();
  if (known_to == clock.serial() && known_to != 0 &&
      !actor.access.async_proxy) {
    return;
  }
  bool has_all = true;
  for (const Access& access : earlier) {
    const Stamp stamp = Required(actor, access);
    if (clock.Has(stamp)) continue;
    has_all = false;
    if ((access.bytes & mask) != 0 && !actor.knowledge.Has(stamp)) {
      ThrowHazard(actor, access, wrote, address);
    }
  }
  if (has_all) known_to = clock.serial();
}

template <class List>
void ClearBytes(List& accesses, uint16_t mask) {
  if (mask == kWholeCell) return accesses.resize(0);
  auto kept = accesses.begin();
  for (Access access : accesses) {
    access.bytes &= ~mask;
    if (access.bytes != 0) *kept++ = access;
  }
  accesses.erase(kept, accesses.end());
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
  const size_t cells = (bytes_ + kCellBytes - 1) / kCellBytes;
  if (cells_.size() < cells) cells_.resize(cells);
  for (Cell& cell : std::span(cells_).first(cells)) {
    if (std::exchange(cell.written, 0) == 0) continue;
    ClearBytes(cell.writes, kWholeCell);
    cell.reads.clear();
  }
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
    CheckOrder(actor, cell.writes, cell.writes_known_to, mask, true, at);
    if (cell.overwritten != 0) {
      ClearBytes(cell.reads, std::exchange(cell.overwritten, 0));
    }
    cell.reads.emplace_back(actor.access).bytes = mask;
    cell.reads_known_to = 0;
    if (cell.reads.size() % kReadsBetweenPrunings == 0) PruneReads(cell);
  });
  return &data_[offset];
}

std::byte* SharedMemory::Write(const Actor& actor, uint32_t address,
                               int bytes) {
  const uint32_t offset = Offset(actor, address, bytes);
  ForEachCell(offset, bytes, [&](uint32_t index, uint16_t mask) {
    Cell& cell = cells_[index];
    const uint32_t at = base_ + index * kCellBytes;
    CheckOrder(actor, cell.reads, cell.reads_known_to, mask & ~cell.overwritten,
               false, at);
    cell.overwritten |= mask;
    if (cell.overwritten == kWholeCell) cell.reads.clear();
    // A stage is mostly written in the same pieces as the time before.
    Access* write = std::ranges::find(cell.writes, mask, &Access::bytes);
    if (write == cell.writes.end()) {
      CheckOrder(actor, cell.writes, cell.writes_known_to, mask, true, at);
      ClearBytes(cell.writes, mask);
      write = &cell.writes.emplace_back();
    } else if (!actor.knowledge.Has(Required(actor, *write))) {
      ThrowHazard(actor, *write, true, at);
    }
    *write = actor.access;
    write->bytes = mask;
    cell.writes_known_to = 0;
    cell.written |= mask;
  });
  return &data_[offset];
}

// Whatever comes after an agent's read comes after its older ones too.
void SharedMemory::PruneReads(Cell& cell) {
  std::unordered_map<Agent, uint16_t> newer;
  for (Access& read : std::views::reverse(cell.reads)) {
    uint16_t& covered = newer[read.agent];
    read.bytes &= ~std::exchange(covered, covered | read.bytes);
  }
  ClearBytes(cell.reads, 0);
}

}  // namespace weft::sim
