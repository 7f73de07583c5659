// The vendor's library, which Weft is measured against.

#ifndef WEFT_BENCH_PEER_PEER_H_
#define WEFT_BENCH_PEER_PEER_H_

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "weft/bench/input/product.h"
#include "weft/matmul/matmul.h"

namespace weft::bench {

// One of the library's kernels, with its descriptors made beforehand.
struct PeerChoice {
  std::string name;
  std::function<absl::Status(const Pointers&)> launch;
};

class Peer {
 public:
  virtual ~Peer() = default;

  // Such as "cuBLASLt 130100".
  virtual std::string name() const = 0;

  // Returns what the library's heuristic suggests, its favourite first, for
  // pointers aligned to 256 bytes. They must not outlive the peer.
  virtual absl::StatusOr<std::vector<PeerChoice>> Suggest(
      const Product& product, Stream stream, Workspace workspace) = 0;
};

// Loads the library, or says why it cannot. It makes `gpu` the calling thread's
// current device, so only that thread may use the peer.
absl::StatusOr<std::unique_ptr<Peer>> OpenPeer(int gpu);

}  // namespace weft::bench

#endif  // WEFT_BENCH_PEER_PEER_H_
