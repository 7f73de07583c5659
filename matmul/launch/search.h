// The ways in which a request could be run: a kernel, an orientation and a cut
// of k, with a repack of each input that the kernel cannot take as it is.

#ifndef WEFT_MATMUL_LAUNCH_SEARCH_H_
#define WEFT_MATMUL_LAUNCH_SEARCH_H_

#include <array>
#include <cstdint>
#include <limits>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/types/span.h"
#include "weft/matmul/launch/catalogue.h"
#include "weft/matmul/launch/cost_model.h"
#include "weft/matmul/launch/objection.h"
#include "weft/matmul/launch/request.h"

namespace weft::launch {

inline constexpr float kNever = std::numeric_limits<float>::infinity();

struct Choice {
  Tactic tactic() const {
    return {swapped, parts.in_cluster(), parts.in_workspace};
  }

  const Candidate* candidate = nullptr;
  bool swapped = false;
  std::array<bool, 2> repacks = {};  // By the kernel's Role.
  Parts parts;
  float cycles = kNever;  // Modelled, from the first launch to the last store.
  int64_t workspace_bytes = 0;
};

enum class Origin : uint8_t { kModel, kForced, kTuned, kModelForStaleTuning };

struct Decision {
  Choice choice;
  Origin origin = Origin::kModel;
};

class Search {
 public:
  // Both must outlive the search.
  Search(const Catalogue& catalogue, const Request& request);

  // The fastest way with one of `candidates`; it has no candidate if there is
  // none. Ways that cannot beat the best so far are not worked out.
  Choice Best(absl::Span<const Candidate> candidates, const Tactic& tactic);
  // Every way worth a thought, the fastest first.
  std::vector<Choice> All(absl::Span<const Candidate> candidates,
                          const Tactic& tactic);

  // Why a kernel has no way in one orientation.
  Objection ObjectionOf(const Candidate& candidate, bool swapped) const;

 private:
  // What it takes to bring one input to a kernel. `cycles` is kNever if
  // nothing will.
  struct Supply {
    float cycles = 0;
    double workspace_bytes = 0;
  };
  // Which kernels are worth a look in one orientation, by the kernel's Role.
  struct Promise {
    bool Covers(const Candidate& candidate) const;

    std::array<int64_t, 2> most_rows = {INT64_MAX, INT64_MAX};
    std::array<bool, 2> is_along_k = {};
  };
  // A kernel in one orientation, with its inputs supplied.
  struct Start {
    const Candidate& candidate;
    bool swapped;
    std::array<bool, 2> repacks;
    Supply supply;
    const Work& work;
    Cover cover;
  };

  Supply CopyOf(Role input, const InputNeeds& needs, Access& copied) const;
  void FindSupplies(Role input);
  Promise PromiseOf(bool swapped, bool prunes) const;
  void Visit(absl::Span<const Candidate> candidates, const Tactic& tactic,
             bool prunes);
  void Visit(const Candidate& candidate, bool swapped);
  void Split(const Start& start);
  void SplitInWorkspace(const Start& start, int cluster_shift);
  void Offer(const Start& start, Parts parts);
  bool MaySplit(Parts parts, bool swapped) const;
  bool CanWin(float cycles) const {
    return cycles < (all_ == nullptr ? best_.cycles : kNever);
  }

  const Chip& chip_;
  const Shelf& shelf_;
  const Passes& passes_;
  const Request& request_;
  std::array<Work, 2> work_;  // Unswapped, and swapped.
  bool is_plain_;             // It has no block scales, gate or groups.
  double room_bytes_;  // What the workspace holds, however it is aligned.
  double part_bytes_;  // Of all of out's sums.
  // By the shelf's needs, then by the request's Role.
  absl::InlinedVector<std::array<Supply, 2>, 24> supplies_;

  Tactic tactic_;
  Choice best_;
  std::vector<Choice>* all_ = nullptr;
};

}  // namespace weft::launch

#endif  // WEFT_MATMUL_LAUNCH_SEARCH_H_
