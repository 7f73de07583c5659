#include "weft/bench/peer/peer.h"

#include "weft/bench/peer/vendor.h"

#ifdef WEFT_LT
#include "weft/bench/peer/lt_peer.h"
#endif

namespace weft::bench {

absl::StatusOr<std::unique_ptr<Peer>> OpenPeer([[maybe_unused]] int gpu) {
#ifdef WEFT_LT
  return lt::LtPeer::Open(gpu);
#else
  return absl::UnavailableError(
      "this build found neither cublasLt.h nor hipblaslt.h, which ./bazelw "
      "does not install: add the library's development package to the toolkit "
      "and build again");
#endif
}

}  // namespace weft::bench
