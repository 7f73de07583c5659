#include "weft/platform/sim/global_shadow.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

#include "absl/strings/str_format.h"

namespace weft::sim {
namespace {

// Pages kept from launch to launch, so that a large one does not pin memory.
constexpr size_t kMaxIdlePages = 16384;

void JoinInto(SharedClock& into, const SharedClock& clock) {
  into = into == nullptr || into == clock ? clock : Joined(*into, *clock);
}

}  // namespace

void GlobalShadow::BeginLaunch(const Allocations& allocations,
                               int cluster_blocks) {
  allocations_ = &allocations;
  cluster_blocks_ = cluster_blocks;
  cache_.fill({});
  pages_ = decltype(pages_)();
  page_pool_.resize(std::min(page_pool_.size(), kMaxIdlePages));
  lists_.Clear();
  counters_.clear();
}

void GlobalShadow::BeginCluster(int cluster) {
  cluster_ = cluster;
  cluster_clock_ = EmptyClock();
  acquisitions_.clear();
}

GlobalShadow::Page& GlobalShadow::FindPage(uint64_t number) {
  Page*& page = pages_[number];
  if (page != nullptr) return *page;
  if (pages_.size() > page_pool_.size()) {
    page_pool_.push_back(std::make_unique<Page>());
  }
  page = page_pool_[pages_.size() - 1].get();
  page->fill({});
  const auto permit = [&](uintptr_t begin, uintptr_t end, Permission allowed) {
    ForEachCell(begin, end - begin, [&](uint64_t index, uint16_t mask) {
      Cell& cell = (*page)[index % kPageCells];
      if (allowed != Permission::kNone) cell.readable |= mask;
      if (allowed == Permission::kReadWrite) cell.writable |= mask;
    });
  };
  allocations_->ForEachSpan(number * kPageBytes, (number + 1) * kPageBytes,
                            permit);
  return *page;
}

inline GlobalShadow::Cell& GlobalShadow::CellAt(uint64_t index) {
  const uint64_t number = index / kPageCells;
  // Rows a power of two apart must not share an entry.
  CachedPage& cached =
      cache_[(number * 0x9E3779B97F4A7C15 >> 40) % cache_.size()];
  if (cached.number != number) cached = {number, &FindPage(number)};
  return (*cached.page)[index % kPageCells];
}

bool GlobalShadow::ComesAfter(const Knowledge& thread, int block,
                              const Record& earlier) const {
  if (earlier.block == block) return thread.Has(earlier.stamp());
  const int cluster = earlier.block / cluster_blocks_;
  if (cluster == cluster_ && cluster_clock_->Has(earlier.stamp())) return true;
  return std::any_of(acquisitions_.rbegin(), acquisitions_.rend(),
                     [&](const auto& acquired) {
                       if (!thread.Has(acquired.stamp)) return false;
                       const auto found = acquired.released.find(cluster);
                       return found != acquired.released.end() &&
                              found->second->Has(earlier.stamp());
                     });
}

void GlobalShadow::CheckOrder(const Actor& actor, int block,
                              const Record& earlier, bool wrote,
                              uint64_t cell) const {
  const bool ordered = ComesAfter(actor.knowledge, block, earlier);
  // No instruction here fences global memory between the proxies.
  const bool unfenced =
      wrote && actor.access.async_proxy && !earlier.async_proxy;
  if (ordered && !unfenced) return;
  throw Hazard{ordered ? Rule::kProxyFence : Rule::kGlobalRace,
               cell * kCellBytes,
               actor.access,
               earlier,
               wrote,
               earlier.block};
}

void GlobalShadow::ThrowForbidden(const Actor& actor, const char* verb,
                                  uint64_t cell, unsigned bytes) const {
  const uintptr_t address = cell * kCellBytes + __builtin_ctz(bytes);
  bool guarded = false;
  allocations_->ForEachSpan(address, address + 1,
                            [&](auto...) { guarded = true; });
  throw Fault{Rule::kOutOfBounds, actor.access.origin(),
              absl::StrFormat("%s %s%s", verb, allocations_->Describe(address),
                              guarded ? ", which is guarded" : "")};
}

void GlobalShadow::Read(const Actor& actor, int block, const void* address,
                        int bytes) {
  const int first_block = cluster_ * cluster_blocks_;
  const auto read = [&](uint64_t index, uint16_t mask) {
    Cell& cell = CellAt(index);
    if ((mask & ~cell.readable) != 0) {
      ThrowForbidden(actor, "reads", index, mask & ~cell.readable);
    }
    lists_.ForEach(cell.writes, [&](const Record& write) {
      if ((write.bytes & mask) != 0) {
        CheckOrder(actor, block, write, true, index);
      }
    });
    if (cell.read.bytes == 0 ||
        (cell.read.block >= first_block &&
         cell.read.block < first_block + cluster_blocks_)) {
      cell.read = {actor.access, block};
      cell.read.bytes = mask;
    }
  };
  ForEachCell(reinterpret_cast<uintptr_t>(address), bytes, read);
}

void GlobalShadow::Write(const Actor& actor, int block, const void* address,
                         int bytes) {
  const auto write = [&](uint64_t index, uint16_t mask) {
    Cell& cell = CellAt(index);
    if ((mask & ~cell.writable) != 0) {
      ThrowForbidden(actor, "writes", index, mask & ~cell.writable);
    }
    const auto supersede = [&](Record& earlier, bool wrote) {
      if ((earlier.bytes & mask) == 0) return;
      CheckOrder(actor, block, earlier, wrote, index);
      earlier.bytes &= ~mask;
    };
    supersede(cell.read, false);
    lists_.Filter(cell.writes,
                  [&](Record& record) { supersede(record, true); });
    Record record = {actor.access, block};
    record.bytes = mask;
    lists_.Push(cell.writes, record);
  };
  ForEachCell(reinterpret_cast<uintptr_t>(address), bytes, write);
}

void GlobalShadow::Acquire(Knowledge& thread, const void* counter) {
  const Counter& state = counters_[counter];
  const Stamp now = thread.Now();
  // A thread that polls learns nothing from itself.
  if (state.last_cluster == cluster_ && state.last_agent == now.agent) return;
  acquisitions_.push_back({now, state.released});
  if (const auto own = state.released.find(cluster_);
      own != state.released.end()) {
    Broadcast(own->second).Deliver(thread);
  }
}

void GlobalShadow::Release(Knowledge& thread, const void* counter) {
  Counter& state = counters_[counter];
  for (const Acquisition& acquired : acquisitions_) {
    if (!thread.Has(acquired.stamp)) continue;
    for (const auto& [cluster, clock] : acquired.released) {
      if (cluster != cluster_) JoinInto(state.released[cluster], clock);
    }
  }
  state.last_cluster = cluster_;
  state.last_agent = thread.Now().agent;
  Gathering own;
  own.Add(thread);
  JoinInto(state.released[cluster_], own.Take());
}

}  // namespace weft::sim
