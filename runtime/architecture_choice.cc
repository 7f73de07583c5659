#include "weft/runtime/architecture_choice.h"

#include <string>

#include "absl/status/status.h"
#include "absl/strings/str_format.h"
#include "weft/runtime/status.h"

namespace weft {

absl::StatusOr<Architecture> ChooseArchitecture(
    const ArchitectureChoice& choice) {
  const bool forced = !choice.forced.empty();
  if (forced && choice.forced != choice.own && choice.forced != choice.older) {
    return Invalid("architecture is \"%s\", whose code does not run on %s",
                   choice.forced, choice.own);
  }
  const Architecture* left_out = nullptr;
  for (const std::string& name : {choice.own, choice.older}) {
    if (forced && name != choice.forced) continue;
    for (const Architecture* known : kArchitectures) {
      if (name != known->name) continue;
      if (choice.linked.empty() || choice.linked.contains(name)) return *known;
      if (left_out == nullptr) left_out = known;
    }
  }
  if (left_out == nullptr) {
    return absl::UnimplementedError(
        absl::StrFormat("Weft has no kernels that run on %s", choice.own));
  }
  return absl::FailedPreconditionError(
      absl::StrFormat("this build has no %s kernels: add --@weft//platform:%s, "
                      "or --config=full",
                      left_out->name, left_out->name));
}

}  // namespace weft
