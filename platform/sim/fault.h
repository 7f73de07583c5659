// The rules that a simulated kernel can break. A fault is thrown on the stack
// of the simulated thread and caught at its base, so none leaves a launch.

#ifndef WEFT_PLATFORM_SIM_FAULT_H_
#define WEFT_PLATFORM_SIM_FAULT_H_

#include <cstdint>
#include <string>

namespace weft::sim {

enum class Rule : uint8_t {
  kOutOfBounds,
  kMisaligned,
  kUnwritten,
  kSharedRace,
  kGlobalRace,
  kEarlyGlobalAccess,
  kProxyFence,
  kWgmmaFence,
  kRegistersInFlight,
  kUnpinnedRegisters,
  kBarrierMisuse,
  kOverArrival,
  kBarrierInitFence,
  kDeadlock,
  kInstructionBudget,
  kDivergence,
  kAbsentBlock,
  kEarlyExit,
  kRegisterBudget,
  kIllegalOperand,
};

inline constexpr const char* kRuleNames[] = {
    "out of bounds",
    "misaligned access",
    "read of unwritten shared memory",
    "shared-memory race",
    "global-memory race",
    "global access before the earlier launch has ended",
    "missing proxy fence",
    "missing wgmma fence",
    "registers in flight",
    "unpinned registers",
    "barrier misuse",
    "over-arrival",
    "missing fence after barrier initialisation",
    "deadlock",
    "instruction budget spent",
    "divergent collective",
    "access to an absent block",
    "exit with work in flight",
    "register split over budget",
    "illegal operand",
};

// An instruction of one thread.
struct Origin {
  uint16_t thread = 0;  // Within its cluster.
  uint16_t line = 0;    // An index into the launch's Lines.
};

struct Fault {
  Rule rule;
  Origin origin;
  std::string detail;
};

}  // namespace weft::sim

#endif  // WEFT_PLATFORM_SIM_FAULT_H_
