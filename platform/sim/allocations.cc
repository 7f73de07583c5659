#include "weft/platform/sim/allocations.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <iterator>
#include <string>

#include "absl/strings/str_format.h"

namespace weft::sim {
namespace {

constexpr int64_t kAlignment = 256;
// Follows each allocation, so that a small overrun cannot land in the next.
constexpr int64_t kGapBytes = 4096;

}  // namespace

void* Allocations::Allocate(int64_t bytes) {
  void* memory = nullptr;
  if (bytes <= kMaxPoisonedBytes) {
    if (posix_memalign(&memory, kAlignment, bytes + kGapBytes) != 0) {
      return nullptr;
    }
    std::memset(memory, 0xFF, bytes);
  } else {
    memory = mmap(nullptr, static_cast<size_t>(bytes) + kGapBytes,
                  PROT_READ | PROT_WRITE,
                  MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED) return nullptr;
  }
  const auto address = reinterpret_cast<uintptr_t>(memory);
  allocations_[address] = {bytes,
                           {{address, Permission::kReadWrite},
                            {address + bytes, Permission::kNone}}};
  return memory;
}

void Allocations::Free(void* pointer) {
  const int64_t bytes =
      allocations_.extract(reinterpret_cast<uintptr_t>(pointer)).mapped().bytes;
  if (bytes <= kMaxPoisonedBytes) {
    std::free(pointer);
  } else {
    munmap(pointer, bytes + kGapBytes);
  }
}

Allocations::ByAddress::const_iterator Allocations::Near(
    uintptr_t address) const {
  const auto after = allocations_.upper_bound(address);
  return after == allocations_.begin() ? after : std::prev(after);
}

bool Allocations::Holds(const void* pointer, int64_t bytes) const {
  const auto address = reinterpret_cast<uintptr_t>(pointer);
  const auto near = Near(address);
  return near != allocations_.end() && address >= near->first && bytes >= 0 &&
         bytes <= near->second.bytes &&
         address - near->first <=
             static_cast<uint64_t>(near->second.bytes - bytes);
}

void Allocations::Permit(const void* pointer, int64_t bytes,
                         Permission permission) {
  const auto begin = reinterpret_cast<uintptr_t>(pointer);
  const uintptr_t end = begin + bytes;
  auto& permissions = allocations_.at(Near(begin)->first).permissions;
  const auto after = permissions.upper_bound(end);
  const Permission following = std::prev(after)->second;
  permissions.erase(permissions.lower_bound(begin), after);
  permissions[begin] = permission;
  permissions[end] = following;
}

void Allocations::ForEachSpan(
    uintptr_t begin, uintptr_t end,
    absl::FunctionRef<void(uintptr_t, uintptr_t, Permission)> visit) const {
  for (auto at = Near(begin); at != allocations_.end() && at->first < end;
       ++at) {
    const auto& permissions = at->second.permissions;
    auto to = permissions.upper_bound(std::max(begin, at->first));
    for (auto from = std::prev(to);
         to != permissions.end() && from->first < end; from = to++) {
      visit(std::max(begin, from->first), std::min(end, to->first),
            from->second);
    }
  }
}

std::string Allocations::Describe(uintptr_t address) const {
  constexpr int64_t kBefore = kGapBytes / 2;
  const auto near = Near(address + kBefore);
  if (near != allocations_.end()) {
    const auto offset = static_cast<int64_t>(address - near->first);
    if (offset >= -kBefore && offset - near->second.bytes < kGapBytes) {
      return absl::StrFormat("byte %d of an allocation of %d bytes", offset,
                             near->second.bytes);
    }
  }
  return absl::StrFormat("address %#x, which is in no allocation", address);
}

}  // namespace weft::sim
