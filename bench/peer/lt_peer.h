// The peer, written once for cuBLASLt and hipBLASLt.

#ifndef WEFT_BENCH_PEER_LT_PEER_H_
#define WEFT_BENCH_PEER_LT_PEER_H_

#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "weft/bench/peer/lt_api.h"
#include "weft/bench/peer/lt_descriptors.h"
#include "weft/bench/peer/peer.h"
#include "weft/runtime/status.h"

namespace weft::bench::lt {

inline constexpr int kMostSuggestions = 16;

class LtPeer final : public Peer {
 public:
  static absl::StatusOr<std::unique_ptr<Peer>> Open(int gpu) {
    WEFT_ASSIGN_OR_RETURN(Api api, Api::Load());
    if (!MakeCurrent(gpu)) return absl::UnavailableError("no such GPU");
    WEFT_LT(Handle_t) handle = nullptr;
    WEFT_RETURN_IF_ERROR(StatusOf(api.create(&handle), "starting"));
    return std::make_unique<LtPeer>(std::move(api), handle);
  }

  LtPeer(Api api, WEFT_LT(Handle_t) handle)
      : api_(std::move(api)), handle_(handle) {}
  LtPeer(const LtPeer&) = delete;
  LtPeer& operator=(const LtPeer&) = delete;
  ~LtPeer() override { api_.destroy(handle_); }

  std::string name() const override {
    return absl::StrCat(kName, " ", Version(api_, handle_));
  }

  DType scaled_type() const override { return kScaledType; }

  absl::StatusOr<std::vector<PeerChoice>> Suggest(
      const PeerCall& wanted, Stream stream, Workspace workspace) override {
    const auto call = std::make_shared<Descriptors>(api_);
    WEFT_RETURN_IF_ERROR(call->Create(wanted, workspace.bytes));
    std::vector<WEFT_LT(MatmulHeuristicResult_t)> results(kMostSuggestions);
    int count = 0;
    WEFT_RETURN_IF_ERROR(
        StatusOf(api_.suggest(handle_, call->operation, call->a, call->b,
                              call->c, call->c, call->preference,
                              kMostSuggestions, results.data(), &count),
                 "asked for kernels"));
    std::vector<PeerChoice> choices;
    for (int rank = 0; rank < count; ++rank) {
      if (results[rank].state != WEFT_BLAS_CONSTANT(STATUS_SUCCESS)) continue;
      const auto algorithm = results[rank].algo;
      choices.push_back(
          {absl::StrCat("choice ", rank + 1, Describe(api_, algorithm)),
           [=, this](const Pointers& at) {
             return StatusOf(
                 api_.matmul(handle_, call->operation, &call->alpha, at.rhs,
                             call->a, at.lhs, call->b, &call->beta, at.out,
                             call->c, at.out, call->c, &algorithm,
                             workspace.data, workspace.bytes,
                             static_cast<NativeStream>(stream.native())),
                 "multiplying");
           }});
    }
    return choices;
  }

  absl::StatusOr<PeerChoice> Group(absl::Span<const PeerCall> calls,
                                   Stream stream,
                                   Workspace workspace) override {
    return GroupedCall(calls, stream, workspace);
  }

 private:
  Api api_;
  WEFT_LT(Handle_t) handle_;
};

}  // namespace weft::bench::lt

#endif  // WEFT_BENCH_PEER_LT_PEER_H_
