#include "weft/tests/machine_code/listing.h"

#include <cstdlib>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "absl/strings/string_view.h"
#include "absl/strings/strip.h"
#include "weft/runtime/status.h"

namespace weft::machine_code {
namespace {

using absl::string_view;

// The text after `open` and before any next `close`; empty without an `open`.
string_view Between(string_view text, string_view open, string_view close) {
  const size_t start = text.find(open);
  if (start == string_view::npos) return {};
  text.remove_prefix(start + open.size());
  return absl::StripAsciiWhitespace(text.substr(0, text.find(close)));
}

Instruction Split(string_view text) {
  return {std::string(text.substr(0, text.find(' '))),
          std::string(Between(text, " ", "\n"))};
}

// A function as it is being read.
struct Draft {
  // Each figure is counted, since a missing one would read as a good zero.
  void Read(int Function::* field, string_view number) {
    int value = 0;
    if (!absl::SimpleAtoi(number, &value)) return;
    function.*field += value;
    ++figures;
  }
  void Jump(string_view label) {
    jumps[static_cast<int>(function.code.size())] = std::string(label);
  }
  void Label(string_view label) {
    labels[std::string(label)] = static_cast<int>(function.code.size());
  }

  Function function;
  int figures = 0;
  std::map<std::string, int> labels;
  std::map<int, std::string> jumps;
};

struct Reader {
  void Select(string_view symbol) { current = &drafts[std::string(symbol)]; }

  std::string architecture;
  std::vector<std::string> messages;
  std::map<std::string, Draft> drafts;
  Draft* current = nullptr;
};

// As in `/*0b40*/ @!P0 BRA 0x5f0 ;`.
void ReadSassInstruction(string_view line, Draft& draft) {
  const std::string address(Between(line, "/*", "*/"));
  draft.Label(std::to_string(std::strtol(address.c_str(), nullptr, 16)));
  string_view text = Between(line, "*/", ";");
  const bool predicated = absl::StartsWith(text, "@");
  if (predicated) text = Between(text, " ", ";");
  Instruction instruction = Split(text);
  // ptxas also leaves long loops by a call that never returns.
  if (instruction.Is("BRA") || instruction.Is("CALL.REL")) {
    draft.Jump(std::to_string(instruction.Immediate().value_or(-1)));
  }
  const bool leaves = instruction.Is("BRA") || instruction.Is("BRX") ||
                      instruction.Is("EXIT") || instruction.Is("RET");
  // A branch's second operand is a condition too.
  instruction.falls_through = !leaves || predicated || instruction.Has(",");
  draft.function.code.push_back(std::move(instruction));
}

void ReadNvidiaLine(string_view line, Reader& reader) {
  if (absl::StrContains(line, "(C75")) {
    reader.messages.emplace_back(line);
  } else if (absl::ConsumePrefix(&line, "code for sm_")) {
    reader.architecture = "sm" + std::string(absl::StripSuffix(line, "a"));
  } else if (absl::ConsumePrefix(&line, "Function : ")) {
    reader.Select(line);
  } else if (absl::StrContains(line, "Compiling entry function")) {
    reader.Select(Between(line, "'", "'"));
  } else if (reader.current == nullptr) {
    return;
  } else if (absl::StrContains(line, "bytes stack frame")) {
    reader.current->Read(&Function::local_bytes, Between(line, "", " "));
    reader.current->Read(&Function::spills, Between(line, "frame,", "bytes"));
    reader.current->Read(&Function::spills, Between(line, "stores,", "bytes"));
  } else if (absl::StartsWith(line, "ptxas")) {
    reader.current->Read(&Function::registers,
                         Between(line, "Used", "registers"));
  } else if (absl::StartsWith(line, "/*") && absl::StrContains(line, ";")) {
    ReadSassInstruction(line, *reader.current);
  }
}

void ReadAmdInstruction(string_view line, Draft& draft) {
  Instruction instruction = Split(line);
  if (instruction.Is("s_branch") || instruction.Is("s_cbranch")) {
    draft.Jump(instruction.operands);
  }
  // A jump too far for a branch adds `(.LBB0_1-.Lpost_getpc0)` to the counter.
  if (instruction.Has("-.Lpost_getpc")) draft.Jump(Between(line, "(", "-"));
  instruction.falls_through = !instruction.Is("s_branch") &&
                              !instruction.Is("s_endpgm") &&
                              !instruction.Is("s_setpc");
  draft.function.code.push_back(std::move(instruction));
}

void ReadAmdLine(string_view line, Reader& reader) {
  if (absl::StrContains(line, "-- Begin function")) {
    reader.Select(Between(line, "Begin function", "\n"));
    return;
  }
  line = Between(line, "", ";");
  if (absl::StartsWith(line, ".amdgcn_target")) {
    reader.architecture = std::string(Between(line, "--", "\""));
  } else if (absl::StartsWith(line, ".name:")) {
    reader.Select(Between(line, ":", "\n"));
  } else if (absl::StartsWith(line, ".Lfunc_end")) {
    reader.current = nullptr;
  } else if (reader.current == nullptr || line.empty()) {
    return;
  } else if (absl::ConsumeSuffix(&line, ":")) {
    reader.current->Label(line);
  } else if (absl::ascii_islower(line[0]) &&
             !absl::StartsWith(line, "amdhsa")) {
    ReadAmdInstruction(line, *reader.current);
  } else {
    for (const auto& [key, field] :
         {std::pair(".private_segment_fixed_size:", &Function::local_bytes),
          std::pair(".sgpr_spill_count:", &Function::parked_scalars),
          std::pair(".vgpr_spill_count:", &Function::spills),
          std::pair(".vgpr_count:", &Function::registers)}) {
      reader.current->Read(field, Between(line, key, "\n"));
    }
  }
}

absl::StatusOr<Function> Finish(const std::string& symbol, Draft draft) {
  constexpr int kFigures = 4;
  if (draft.function.code.empty() || draft.figures < kFigures) {
    return Invalid("%s lacks its code or its resource figures", symbol);
  }
  for (const auto& [index, label] : draft.jumps) {
    const auto found = draft.labels.find(label);
    if (found == draft.labels.end()) {
      return Invalid("%s jumps to %s, which it lacks", symbol, label);
    }
    draft.function.code[index].target = found->second;
  }
  draft.function.symbol = symbol;
  return std::move(draft.function);
}

}  // namespace

bool Instruction::Is(string_view stem) const {
  string_view rest = opcode;
  return absl::ConsumePrefix(&rest, stem) &&
         (rest.empty() || rest[0] == '.' || rest[0] == '_');
}

bool Instruction::Has(string_view text) const {
  return absl::StrContains(opcode, text) || absl::StrContains(operands, text);
}

std::optional<int> Instruction::Immediate() const {
  const std::string last = operands.substr(operands.rfind(' ') + 1);
  if (!absl::StartsWith(last, "0x")) return std::nullopt;
  return static_cast<int>(std::strtol(last.c_str(), nullptr, 16));
}

absl::StatusOr<std::vector<Function>> ParseListing(string_view listing) {
  const bool is_amd = absl::StrContains(listing, ".amdgcn_target");
  Reader reader;
  for (const string_view line : absl::StrSplit(listing, '\n')) {
    (is_amd ? ReadAmdLine : ReadNvidiaLine)(absl::StripAsciiWhitespace(line),
                                            reader);
  }
  std::vector<Function> functions;
  for (auto& [symbol, draft] : reader.drafts) {
    draft.function.architecture = reader.architecture;
    draft.function.messages = reader.messages;
    WEFT_ASSIGN_OR_RETURN(functions.emplace_back(),
                          Finish(symbol, std::move(draft)));
  }
  return functions;
}

}  // namespace weft::machine_code
