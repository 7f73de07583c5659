// Which architecture's kernels a GPU runs.

#ifndef WEFT_RUNTIME_ARCHITECTURE_CHOICE_H_
#define WEFT_RUNTIME_ARCHITECTURE_CHOICE_H_

#include <set>
#include <string>

#include "absl/status/statusor.h"
#include "weft/platform/architecture.h"

namespace weft {

struct ArchitectureChoice {
  std::string own;               // The chip's.
  std::string older;             // One whose code it also runs, or empty.
  std::string forced;            // The caller's wish, or empty.
  std::set<std::string> linked;  // Those that the program has kernels for.
};

// A program with no GPU kernels at all may still open a GPU for its memory.
absl::StatusOr<Architecture> ChooseArchitecture(
    const ArchitectureChoice& choice);

}  // namespace weft

#endif  // WEFT_RUNTIME_ARCHITECTURE_CHOICE_H_
