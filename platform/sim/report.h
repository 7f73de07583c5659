// What a simulated launch is given, and what it counts.

#ifndef WEFT_PLATFORM_SIM_REPORT_H_
#define WEFT_PLATFORM_SIM_REPORT_H_

#include <cstdint>
#include <string>
#include <vector>

namespace weft::sim {

// When a copy signals its mbarrier: at once, only when every thread is stuck,
// or at a seeded moment from the one to the other.
enum class Completion : uint8_t { kSeeded, kEarliest, kLatest };

// What kernels may do with a byte of global memory.
enum class Permission : uint8_t { kNone, kRead, kReadWrite };

// All the instructions of one name on one source line.
struct SourceLine {
  std::string file;  // From `weft/` on for one of Weft's headers.
  int line = 0;
  // The architecture's member, such as "SyncBlock" or "WaitWgmma<1>".
  std::string instruction;

  friend bool operator==(const SourceLine&, const SourceLine&) = default;
};

struct Options {
  // Decides the order of blocks, warps, lanes and completions.
  uint64_t seed = 0;
  Completion completion = Completion::kSeeded;
  // For all the threads of one cluster together.
  int64_t instruction_budget = 1'000'000'000;
  // A wait, barrier or fence to leave out, to see whether a test notices.
  SourceLine omit;
};

// A request is one instruction of one warp, or one row of a bulk copy.
struct Counts {
  int64_t matrix_instructions = 0;  // One for each warp or warpgroup.
  // The distinct bytes, and 32-byte sectors, of each global request.
  int64_t global_bytes = 0;
  int64_t global_sectors = 0;
  // Extra passes that shared requests take because lanes meet in a bank.
  int64_t bank_conflicts = 0;

  Counts& operator+=(const Counts& other) {
    matrix_instructions += other.matrix_instructions;
    global_bytes += other.global_bytes;
    global_sectors += other.global_sectors;
    bank_conflicts += other.bank_conflicts;
    return *this;
  }
};

inline constexpr int kSectorBytes = 32;

struct LineReport {
  SourceLine source;
  bool synchronises = false;  // Options::omit can name it.
  Counts counts;
};

struct LaunchReport {
  std::string kernel;
  Counts counts;
  std::vector<LineReport> lines;  // Each one that ran.
};

}  // namespace weft::sim

#endif  // WEFT_PLATFORM_SIM_REPORT_H_
