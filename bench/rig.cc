#include "weft/bench/rig.h"

#include <string>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "weft/bench/timing/stream_clock.h"
#include "weft/runtime/simulator.h"
#include "weft/runtime/status.h"

namespace weft::bench {

absl::StatusOr<Rig> Rig::Open(absl::string_view name, std::ostream& notices) {
  if (name.empty()) {
    absl::StatusOr<Rig> rig = Open("gpu:0", notices);
    if (!absl::IsUnavailable(rig.status())) return rig;
    notices
        << rig.status().message()
        << "\nUsing sim:sm90 instead, which checks results but has no speed.\n";
    return Open("sim:sm90", notices);
  }
  Rig rig;
  absl::string_view rest = name;
  if (absl::ConsumePrefix(&rest, "sim:")) {
    WEFT_ASSIGN_OR_RETURN(rig.device, OpenSimulator(std::string(rest)));
    return rig;
  }
  const bool is_gpu = absl::ConsumePrefix(&rest, "gpu:");
  const std::pair<std::string, std::string> parts =
      absl::StrSplit(rest, absl::MaxSplits('/', 1));
  if (!is_gpu || !absl::SimpleAtoi(parts.first, &rig.gpu)) {
    return Invalid("the device \"%s\" is neither like gpu:0 nor like sim:sm90",
                   name);
  }
  WEFT_ASSIGN_OR_RETURN(rig.device,
                        OpenGpu(rig.gpu, {.architecture = parts.second}));
  return rig;
}

absl::Status Rig::PrepareToRun() {
  WEFT_ASSIGN_OR_RETURN(stream, device->CreateStream());
  WEFT_ASSIGN_OR_RETURN(workspace, device->Allocate(kWorkspaceBytes));
  return absl::OkStatus();
}

void Rig::PrepareToTime(std::ostream& notices) {
  if (device->info().simulated) return;
  rotated_bytes = BytesToRotate(device->info().l2_bytes);
  clock = std::make_unique<StreamClock>(*device, stream);
  absl::StatusOr<std::unique_ptr<Peer>> opened = OpenPeer(gpu);
  if (opened.ok()) {
    peer = *std::move(opened);
  } else {
    notices << "No peer (" << opened.status().message()
            << ").\nTiming Weft alone.\n";
  }
}

int Rig::CopiesOf(const Product& product) const {
  return clock ? CopiesToRotate(OperandBytes(product), rotated_bytes) : 1;
}

}  // namespace weft::bench
