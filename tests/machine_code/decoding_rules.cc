#include "weft/tests/machine_code/decoding_rules.h"

#include <algorithm>
#include <bitset>
#include <cctype>
#include <cstdlib>
#include <string>
#include <vector>

#include "absl/strings/str_format.h"
#include "weft/tests/machine_code/loops.h"

namespace weft::machine_code {
namespace {

// The vector registers in text such as `R4, -R5.H0_H0, UR6, [R7+0x10]`.
std::vector<int> RegistersIn(const std::string& operands) {
  std::vector<int> registers;
  for (size_t at = 0; at + 1 < operands.size(); ++at) {
    if (operands[at] == 'R' && std::isdigit(operands[at + 1]) != 0 &&
        (at == 0 || operands[at - 1] != 'U')) {
      registers.push_back(
          static_cast<int>(std::strtol(&operands[at + 1], nullptr, 10)));
    }
  }
  return registers;
}

bool ConvertsAnInteger(const Instruction& instruction) {
  return instruction.Has("I2F") ||
         (instruction.Is("v_cvt") &&
          (instruction.Has("_u") || instruction.Has("_i")));
}

}  // namespace

double DecodingInstructions(const Subject& subject) {
  std::bitset<256> loaded;  // Or worked out from what was.
  int count = 0;
  // The first pass finds what one step leaves for the next.
  for (int pass = 0; pass < 2; ++pass) {
    count = 0;
    for (const Instruction& instruction : subject.loop) {
      const std::vector<int> named = RegistersIn(instruction.operands);
      if (named.empty() || instruction.operands[0] != 'R' ||
          instruction.Has("MMA")) {
        continue;
      }
      const bool loads = instruction.Is("LDS") || instruction.Is("LDSM");
      const bool works =
          !loads && std::any_of(named.begin() + 1, named.end(),
                                [&](int source) { return loaded[source]; });
      const int words = instruction.Is("LDSM") || instruction.Has(".128") ? 4
                        : instruction.Has(".64") || instruction.Has(".WIDE")
                            ? 2
                            : 1;
      for (int word = 0; word < words; ++word) {
        loaded[named[0] + word] = loads || works;
      }
      count += works ? 1 : 0;
    }
  }
  const Shape partition = subject.spec.PartitionShape();
  return static_cast<double>(count) * subject.spec.PartitionThreads() /
         (subject.steps * partition.m * partition.k);
}

void ReviewDecoding(const Subject& subject, Findings& findings) {
  if (!subject.spec.Decodes()) return;
  if (const int count = Total(subject.loop, ConvertsAnInteger); count > 0) {
    findings.push_back(
        absl::StrFormat("decoding: %d integer conversions", count));
  }
  if (!subject.is_nvidia ||
      subject.spec.blueprint.weights != WeightFormat::kInt4) {
    return;
  }
  // Each pair takes at least a mask and a multiplication.
  if (const double each = DecodingInstructions(subject); each > 2 || each < 1) {
    findings.push_back(absl::StrFormat(
        "decoding: %.3f instructions a weight, and not from 1 to 2", each));
  }
}

}  // namespace weft::machine_code
