// Reads the listings that `weft_kernel` leaves in `<name>_machine_code`:
// ptxas's log followed by SASS, or AMD's assembly followed by its metadata.

#ifndef WEFT_TESTS_MACHINE_CODE_LISTING_H_
#define WEFT_TESTS_MACHINE_CODE_LISTING_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace weft::machine_code {

struct Instruction {
  // Whether the opcode is `stem`, or that with modifiers after a `.` or `_`.
  bool Is(absl::string_view stem) const;
  // Whether the opcode or the operands contain `text`.
  bool Has(absl::string_view text) const;
  // The last operand, if it is a hexadecimal number.
  std::optional<int> Immediate() const;

  std::string opcode;
  std::string operands;
  int index = 0;  // In its function; set for the members of a loop.
  bool falls_through = true;
  std::optional<int> target;  // The index of an instruction it may jump to.
};

using Code = std::vector<Instruction>;

struct Function {
  std::string symbol;
  std::string architecture;  // As Weft names it: "sm90", "gfx942".
  Code code;
  int registers = 0;       // Of each thread at launch.
  int spills = 0;          // Bytes on NVIDIA, and registers on AMD.
  int parked_scalars = 0;  // AMD's, kept in lanes of a vector register.
  int local_bytes = 0;     // Each thread's stack or scratch memory.
  std::vector<std::string> messages;  // ptxas's C75xx, for the whole listing.
};

// The listing's entry points. It fails on one that lacks its code or its
// resource figures, so that a change of format cannot pass unseen.
absl::StatusOr<std::vector<Function>> ParseListing(absl::string_view listing);

}  // namespace weft::machine_code

#endif  // WEFT_TESTS_MACHINE_CODE_LISTING_H_
