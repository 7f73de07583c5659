#include "weft/tests/machine_code/amd_rules.h"

#include <algorithm>
#include <bitset>
#include <cstdlib>
#include <deque>
#include <optional>
#include <string>

#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "weft/tests/machine_code/loops.h"
#include "weft/tests/machine_code/opcodes.h"

namespace weft::machine_code {
namespace {

using absl::StrFormat;
using Registers = std::bitset<512>;

// The vector registers in text such as `v1, v[4:7], s[0:3]`.
Registers RegistersIn(const std::string& operands) {
  Registers registers;
  for (const absl::string_view word :
       absl::StrSplit(operands, absl::ByAnyChar(", "))) {
    if (word.size() < 2 || word[0] != 'v' || word[1] > '[') continue;
    const std::string numbers(word.substr(word[1] == '[' ? 2 : 1));
    char* end = nullptr;
    const auto first = std::strtoul(numbers.c_str(), &end, 10);
    const auto last = *end == ':' ? std::strtoul(end + 1, nullptr, 10) : first;
    for (auto number = first; number <= last; ++number) registers.set(number);
  }
  return registers;
}

// How many loads a wait leaves pending, if it waits for loads at all.
std::optional<int> LoadsLeftPending(const Instruction& instruction) {
  const std::string& text = instruction.operands;
  if (const size_t at = text.find("vmcnt("); at != std::string::npos) {
    return std::strtol(&text[at + 6], nullptr, 10);
  }
  if (!instruction.Is("s_wait_loadcnt")) return std::nullopt;
  // The form that waits for shared memory too keeps this count in bits 8 to 13.
  return std::strtol(text.c_str(), nullptr, 0) >>
         (instruction.Has("dscnt") ? 8 : 0);
}

bool IsMatrix(const Instruction& instruction) {
  return instruction.Is("v_mfma") || instruction.Is("v_wmma");
}

// Replays the counter of pending loads, for long enough to reach a steady
// state.
void GivesLoadsTime(const Subject& subject, Findings& findings) {
  struct Pending {
    Registers destination;
    int multiplies_before;
  };
  const int step = Total(subject.loop, IsMatrix) / subject.steps;
  std::deque<Pending> pending;
  int multiplies = 0;
  int shortest = step;
  for (int pass = 0; pass <= subject.spec.blueprint.stages; ++pass) {
    for (const Instruction& instruction : subject.loop) {
      const Registers named = RegistersIn(instruction.operands);
      if (std::ranges::any_of(pending, [&](const Pending& load) {
            return (load.destination & named).any();
          })) {
        findings.push_back("weak wait: a pending load writes a register of " +
                           instruction.opcode);
        return;
      }
      multiplies += IsMatrix(instruction) ? 1 : 0;
      if (AsyncCopyBytes(instruction) > 0) pending.push_back({{}, multiplies});
      if (LoadBytes(instruction) > 0) {
        const std::string& text = instruction.operands;
        pending.push_back(
            {RegistersIn(text.substr(0, text.find(','))), multiplies});
      }
      const std::optional<int> left = LoadsLeftPending(instruction);
      for (; left && std::ssize(pending) > *left; pending.pop_front()) {
        shortest = Min(shortest, multiplies - pending[0].multiplies_before);
      }
    }
  }
  if (2 * shortest < step) {
    findings.push_back(StrFormat(
        "early wait: only %d of a step's %d matrix instructions follow a load",
        shortest, step));
  }
}

// The source counts copies, and the compiler does not check that it emits
// those.
void CountsItsCopies(const Subject& subject, Findings& findings) {
  const Spec& spec = subject.spec;
  if (spec.LaneOrderCopies() == 0) return;
  const int emitted = Total(subject.loop,
                            [](const Instruction& instruction) {
                              return AsyncCopyBytes(instruction) > 0;
                            }) /
                      subject.steps;
  // The fills that a pipeline starts after the one that it waits for.
  const int newer_fills = spec.blueprint.pipeline == Pipeline::kPingPong
                              ? 1
                              : Max(0, spec.blueprint.stages - 2);
  int waits = 0;
  bool unpublished = false;
  for (const Instruction& instruction : subject.loop) {
    if (const std::optional<int> left = LoadsLeftPending(instruction)) {
      waits += *left <= newer_fills * emitted ? 1 : 0;
      unpublished = true;
    }
    if (instruction.Is("s_barrier")) unpublished = false;
    if (unpublished && instruction.Is("ds_read")) waits = -subject.steps;
  }
  if (waits < subject.steps) {
    findings.push_back(StrFormat(
        "weak wait: each step must wait for all but %d copies, then meet at a "
        "barrier, before it reads",
        newer_fills * emitted));
  }
}

// On CDNA a vector instruction takes an issue slot from the matrix unit.
void LeavesVectorUnitIdle(const Subject& subject, Findings& findings) {
  const Spec& spec = subject.spec;
  if (spec.architecture.warp_size != 64 || spec.ElementBytes() != 2 ||
      spec.Promotes()) {
    return;
  }
  const bool transposes = spec.blueprint.lhs.major == Major::kMn ||
                          spec.blueprint.rhs.major == Major::kMn;
  const int matrix = Total(subject.loop, IsMatrix);
  const int vector = Total(subject.loop, Named("v")) - matrix;
  if (vector * (transposes ? 2 : 4) > matrix) {
    findings.push_back(
        StrFormat("vector instructions: %d beside %d MFMA", vector, matrix));
  }
}

void ReadsWideFragments(const Subject& subject, Findings& findings) {
  const Spec& spec = subject.spec;
  if (spec.ElementBytes() > 2) return;
  const int narrow = Total(subject.loop, [](const Instruction& instruction) {
    return instruction.Is("ds") &&
           (instruction.Has("read") || instruction.Has("load")) &&
           !instruction.Has("b128") && !instruction.Has("_tr_");
  });
  if (narrow > 0) {
    findings.push_back(StrFormat(
        "narrow fragments: %d loads neither move 16 bytes nor transpose",
        narrow));
  }
}

// Between two barriers a warp multiplies or moves data, and never both.
void KeepsTurnsApart(const Subject& subject, Findings& findings) {
  if (subject.spec.blueprint.pipeline != Pipeline::kPingPong) return;
  bool multiplies = false;
  bool moves = false;
  for (int pass = 0; pass < 2; ++pass) {
    for (const Instruction& instruction : subject.loop) {
      if (instruction.Is("s_barrier")) multiplies = moves = false;
      multiplies |= IsMatrix(instruction);
      moves |= instruction.Is("ds") || instruction.Is("buffer");
      if (multiplies && moves) {
        findings.push_back("mixed turns: no barrier comes before " +
                           instruction.opcode);
        return;
      }
    }
  }
}

}  // namespace

void ReviewAmdLoop(const Subject& subject, Findings& findings) {
  const Spec& spec = subject.spec;
  if (spec.blueprint.tile != TileKind::kWarpMatrix ||
      spec.blueprint.loop.depth_splits > 1 || spec.ScalesSteps() ||
      !spec.ReadsByRange(Side::kLhs) || !spec.ReadsByRange(Side::kRhs)) {
    return;
  }
  for (const auto rule : {GivesLoadsTime, CountsItsCopies, LeavesVectorUnitIdle,
                          ReadsWideFragments, KeepsTurnsApart}) {
    rule(subject, findings);
  }
}

}  // namespace weft::machine_code
