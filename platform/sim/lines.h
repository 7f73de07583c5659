// Numbers the source lines that a launch runs, and keeps each one's counts.

#ifndef WEFT_PLATFORM_SIM_LINES_H_
#define WEFT_PLATFORM_SIM_LINES_H_

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "weft/platform/sim/report.h"
#include "weft/platform/sim/site.h"

namespace weft::sim {

// In place of the groups that a wait leaves pending.
inline constexpr int kNotCounted = -1;

struct Line {
  const char* instruction;
  Site site;
  int pending = kNotCounted;
  bool omitted = false;
  bool synchronises = false;
  Counts counts;
};

class Lines {
 public:
  // Forgets all lines but number 0, which stands for the kernel's entry.
  void Reset(const SourceLine& omit);

  // `instruction` is a literal: lines are told apart by address.
  uint16_t Find(const char* instruction, Site site, int pending) {
    const uint16_t cached = cache_[Slot(instruction, site, pending)];
    return Matches(lines_[cached], instruction, site, pending)
               ? cached
               : Search(instruction, site, pending);
  }

  Line& operator[](uint16_t line) { return lines_[line]; }

  // "SyncBlock at weft/matmul/global/ring.h:40".
  std::string Describe(uint16_t line) const;
  // Fills in the lines and their total.
  void Report(LaunchReport& report) const;

 private:
  static constexpr int kSlots = 4096;

  static uint32_t Slot(const char* instruction, Site site, int pending) {
    const uint64_t key = reinterpret_cast<uintptr_t>(instruction) + pending +
                         (reinterpret_cast<uintptr_t>(site.file) << 12) +
                         (static_cast<uint64_t>(site.line) << 24);
    return (key * 0x9E3779B97F4A7C15 >> 52) % kSlots;
  }
  static bool Matches(const Line& line, const char* instruction, Site site,
                      int pending) {
    return line.site.line == site.line && line.site.file == site.file &&
           line.instruction == instruction && line.pending == pending;
  }
  uint16_t Search(const char* instruction, Site site, int pending);

  SourceLine omit_;
  std::vector<Line> lines_;
  std::array<uint16_t, kSlots> cache_ = {};
};

}  // namespace weft::sim

#endif  // WEFT_PLATFORM_SIM_LINES_H_
