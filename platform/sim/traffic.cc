#include "weft/platform/sim/traffic.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <numeric>
#include <span>

namespace weft::sim {
namespace {

constexpr int kBankBytes = 4;
constexpr int kMaxBanks = 64;

class Sectors {
 public:
  // A lane's bytes can straddle two sectors.
  void Add(const Touch& touch) {
    const uint64_t bytes = ((uint64_t{1} << touch.bytes) - 1)
                           << touch.address % kSectorBytes;
    Add(touch.address / kSectorBytes, static_cast<uint32_t>(bytes));
    Add(touch.address / kSectorBytes + 1, bytes >> kSectorBytes);
  }

  void AddTo(Counts& counts) const {
    counts.global_sectors += size_;
    for (int i = 0; i < size_; ++i) {
      counts.global_bytes += std::popcount(bytes_[i]);
    }
  }

 private:
  void Add(uint64_t number, uint32_t bytes) {
    if (bytes == 0) return;
    if (number <= highest_) {
      for (int i = size_ - 1; i >= 0; --i) {
        if (numbers_[i] != number) continue;
        bytes_[i] |= bytes;
        return;
      }
    }
    highest_ = std::max(highest_, number);
    numbers_[size_] = number;
    bytes_[size_++] = bytes;
  }

  int size_ = 0;
  uint64_t highest_ = 0;
  std::array<uint64_t, 2 * size_t{kMaxWarpSize}> numbers_;
  std::array<uint32_t, 2 * size_t{kMaxWarpSize}> bytes_;
};

// The most distinct units that fall in one of `slots`, less one. A unit is an
// aligned run of banks as wide as the access.
int ExtraPasses(std::span<uint32_t> units, uint32_t slots) {
  std::array<uint32_t, kMaxBanks> held;
  uint64_t taken = 0;
  bool clash = false;
  for (const uint32_t unit : units) {
    const uint32_t slot = unit & (slots - 1);
    clash |= (taken >> slot & 1) != 0 && held[slot] != unit;
    taken |= uint64_t{1} << slot;
    held[slot] = unit;
  }
  if (!clash) return 0;
  std::sort(units.begin(), units.end());
  held.fill(0);
  std::for_each(units.begin(), std::unique(units.begin(), units.end()),
                [&](uint32_t unit) { ++held[unit & (slots - 1)]; });
  return static_cast<int>(*std::max_element(held.begin(), held.end())) - 1;
}

}  // namespace

const TrafficCounter::LaneOrder& TrafficCounter::OrderFor(const Touch& touch,
                                                          int lanes) {
  LaneOrder& order = orders_[touch.kind][touch.bytes];
  if (order.known) return order;
  order.known = true;
  for (int lane = 0; lane < lanes; ++lane) {
    order.groups[lane] =
        lane_group_(lane, touch.bytes, touch.kind == Touch::kSharedStore);
  }
  const auto sorted = std::span(order.lanes).first(lanes);
  std::iota(sorted.begin(), sorted.end(), 0);
  std::sort(sorted.begin(), sorted.end(),
            [&](int a, int b) { return order.groups[a] < order.groups[b]; });
  return order;
}

int TrafficCounter::BankConflicts(const Request& request, const Touch& leader,
                                  int lanes) {
  const LaneOrder& order = OrderFor(leader, lanes);
  const int unit_shift =
      std::countr_zero(std::max<unsigned>(leader.bytes, kBankBytes));
  const uint32_t slots = banks_ * kBankBytes >> unit_shift;
  std::array<uint32_t, kMaxWarpSize> units;
  int conflicts = 0;
  for (int i = 0; i < lanes;) {
    const int group = order.groups[order.lanes[i]];
    size_t size = 0;
    for (; i < lanes && order.groups[order.lanes[i]] == group; ++i) {
      const Touch* touch = request[order.lanes[i]];
      if (touch != nullptr) units[size++] = touch->address >> unit_shift;
    }
    conflicts += ExtraPasses({units.data(), size}, slots);
  }
  return conflicts;
}

void TrafficCounter::Count(std::span<TouchLog> logs, Lines& lines) {
  const int lanes = static_cast<int>(logs.size());
  Request next;
  std::array<int, kMaxWarpSize> left = {};
  for (int lane = 0; lane < lanes; ++lane) {
    next[lane] = logs[lane].data();
    left[lane] = static_cast<int>(logs[lane].size());
  }
  // The lane with the most to do leads, so that those that skipped a branch
  // wait for it where the paths join.
  for (int lead = 0, taken = 0;;) {
    if (taken != lanes) {
      lead = static_cast<int>(std::max_element(left.begin(), left.end()) -
                              left.begin());
    }
    if (left[lead] == 0) break;
    const Touch leader = *next[lead];
    Request request;
    taken = 0;
    for (int lane = 0; lane < lanes; ++lane) {
      const bool joins = left[lane] != 0 && next[lane]->line == leader.line &&
                         next[lane]->kind == leader.kind;
      request[lane] = joins ? next[lane]++ : nullptr;
      left[lane] -= joins;
      taken += joins;
    }
    Counts& counts = lines[leader.line].counts;
    if (leader.kind == Touch::kGlobal) {
      Sectors sectors;
      for (int lane = 0; lane < lanes; ++lane) {
        if (request[lane] != nullptr) sectors.Add(*request[lane]);
      }
      sectors.AddTo(counts);
    } else {
      counts.bank_conflicts += BankConflicts(request, leader, lanes);
    }
  }
  for (TouchLog& log : logs) log.clear();
}

}  // namespace weft::sim
