// A device with all that measuring on it takes.

#ifndef WEFT_BENCH_RIG_H_
#define WEFT_BENCH_RIG_H_

#include <cstdint>
#include <memory>
#include <ostream>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "weft/bench/peer/peer.h"
#include "weft/bench/timing/protocol.h"
#include "weft/runtime/device.h"

namespace weft::bench {

// Weft and the peer are offered the same, unless fast f32 wants more.
inline constexpr int64_t kWorkspaceBytes = 256 << 20;

struct Rig {
  // Opens "gpu:N", "gpu:N/ARCHITECTURE" or "sim:ARCHITECTURE". An empty name is
  // the first GPU, or without one sim:sm90, which `notices` is told.
  static absl::StatusOr<Rig> Open(absl::string_view name,
                                  std::ostream& notices);

  // Makes the stream and workspace. Until then the rig can only plan.
  absl::Status PrepareToRun();

  // On a GPU, adds the clock and the peer, or tells `notices` why there is
  // none.
  void PrepareToTime(std::ostream& notices);

  // Returns how many copies of the operands a product is run on.
  int CopiesOf(const Product& product) const;

  std::unique_ptr<Device> device;
  int gpu = 0;
  OwnedStream stream;
  Buffer workspace;
  int64_t rotated_bytes = 0;
  std::unique_ptr<Clock> clock;  // Null on a simulator.
  std::unique_ptr<Peer> peer;    // Null there, or if it is not installed.
};

}  // namespace weft::bench

#endif  // WEFT_BENCH_RIG_H_
