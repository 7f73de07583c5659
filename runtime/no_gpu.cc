// OpenGpu in a build without a GPU toolkit.

#include <memory>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "weft/runtime/device.h"

namespace weft {

absl::StatusOr<std::unique_ptr<Device>> OpenGpu(int /*ordinal*/,
                                                const GpuOptions& /*options*/) {
  return absl::UnavailableError(
      "no GPU: this program was built without a toolkit; build it with "
      "--config=cuda or --config=rocm");
}

}  // namespace weft
