// What one launch has done to global memory: for each byte its last write, and
// for each 16 bytes one read. Pages of shadow are made when first touched.

#ifndef WEFT_PLATFORM_SIM_GLOBAL_SHADOW_H_
#define WEFT_PLATFORM_SIM_GLOBAL_SHADOW_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <unordered_map>
#include <vector>

#include "weft/platform/sim/access.h"
#include "weft/platform/sim/access_lists.h"
#include "weft/platform/sim/allocations.h"
#include "weft/platform/sim/clock.h"

namespace weft::sim {

class GlobalShadow {
 public:
  void BeginLaunch(const Allocations& allocations, int cluster_blocks);
  void BeginCluster(int cluster);

  // What the running cluster's last barrier ordered among its blocks.
  const SharedClock& cluster_clock() const { return cluster_clock_; }
  void set_cluster_clock(const SharedClock& clock) { cluster_clock_ = clock; }

  // Both throw a Fault or a Hazard, or record an access by a thread of `block`.
  void Read(const Actor& actor, int block, const void* address, int bytes);
  void Write(const Actor& actor, int block, const void* address, int bytes);

  // The halves of an atomic at device scope, on either side of its Write.
  void Acquire(Knowledge& thread, const void* counter);
  void Release(Knowledge& thread, const void* counter);

 private:
  static constexpr int kPageCells = 64;
  static constexpr int kPageBytes = kPageCells * kCellBytes;

  struct Record : Access {
    int block = 0;
  };
  struct Cell {
    Record read;  // The latest of the first cluster that read.
    uint32_t writes = 0;
    uint16_t readable = 0;
    uint16_t writable = 0;
  };
  using Page = std::array<Cell, kPageCells>;
  struct CachedPage {
    uint64_t number = UINT64_MAX;
    Page* page = nullptr;
  };

  // What each cluster has released, directly or through others.
  using Released = std::map<int, SharedClock>;
  struct Counter {
    Released released;
    int last_cluster = -1;
    Agent last_agent = 0;
  };
  // Whoever comes after `stamp` comes after all of `released`.
  struct Acquisition {
    Stamp stamp;
    Released released;
  };

  Cell& CellAt(uint64_t index);
  Page& FindPage(uint64_t number);
  bool ComesAfter(const Knowledge& thread, int block,
                  const Record& earlier) const;
  void CheckOrder(const Actor& actor, int block, const Record& earlier,
                  bool wrote, uint64_t cell) const;
  [[noreturn]] void ThrowForbidden(const Actor& actor, const char* verb,
                                   uint64_t cell, unsigned bytes) const;

  const Allocations* allocations_ = nullptr;
  int cluster_blocks_ = 1;
  int cluster_ = 0;
  SharedClock cluster_clock_;
  std::array<CachedPage, 1024> cache_;
  std::unordered_map<uint64_t, Page*> pages_;
  std::vector<std::unique_ptr<Page>> page_pool_;
  AccessLists<Record> lists_;
  std::unordered_map<const void*, Counter> counters_;
  std::vector<Acquisition> acquisitions_;  // By the running cluster.
};

}  // namespace weft::sim

#endif  // WEFT_PLATFORM_SIM_GLOBAL_SHADOW_H_
