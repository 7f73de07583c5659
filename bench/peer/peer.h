// The vendor's library, which Weft is measured against.

#ifndef WEFT_BENCH_PEER_PEER_H_
#define WEFT_BENCH_PEER_PEER_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "weft/bench/input/product.h"
#include "weft/matmul/matmul.h"

namespace weft::bench {

// One of the library's kernels, with its descriptors made beforehand.
struct PeerChoice {
  std::string name;
  std::function<absl::Status(const Pointers&)> launch;
};

// One call of the library. Only the product's extents, layout, dtype and
// scaling count.
struct PeerCall {
  Product product;
  // In device memory, as ScaleLayout has them.
  const float* lhs_scale = nullptr;
  const float* rhs_scale = nullptr;
  int alignment_bytes = 256;  // Of lhs, rhs and out.
};

class Peer {
 public:
  virtual ~Peer() = default;

  // Such as "cuBLASLt 130100".
  virtual std::string name() const = 0;

  // The 8-bit type in which it takes both inputs, and scales for them.
  virtual DType scaled_type() const = 0;

  // Returns what the library's heuristic suggests, its favourite first. No
  // choice must outlive the peer.
  virtual absl::StatusOr<std::vector<PeerChoice>> Suggest(
      const PeerCall& call, Stream stream, Workspace workspace) = 0;

  // Returns one call for products that differ only in m. Its lhs, rhs and out
  // are arrays in device memory, with a pointer for each product.
  virtual absl::StatusOr<PeerChoice> Group(absl::Span<const PeerCall> calls,
                                           Stream stream,
                                           Workspace workspace) = 0;
};

// Loads the library, or says why it cannot. It makes `gpu` the calling thread's
// current device, so only that thread may use the peer.
absl::StatusOr<std::unique_ptr<Peer>> OpenPeer(int gpu);

}  // namespace weft::bench

#endif  // WEFT_BENCH_PEER_PEER_H_
