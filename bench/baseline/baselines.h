// What a program would do in Weft's place, with the vendor's library: a call, a
// loop of calls or a grouped call, and then perhaps a pass for the gate.

#ifndef WEFT_BENCH_BASELINE_BASELINES_H_
#define WEFT_BENCH_BASELINE_BASELINES_H_

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "weft/bench/baseline/calls.h"
#include "weft/bench/baseline/gate_pass.h"
#include "weft/bench/check/workload.h"
#include "weft/bench/rig.h"

namespace weft::bench {

struct Baseline {
  std::string name;  // Such as "loop in bf16 + gate pass".
  // The library's choices that launch, its favourite first, and at least one.
  std::vector<Candidate> choices;
  std::vector<std::string> choice_names;
  int calls = 1;          // From the host, for each launch of a choice.
  bool is_plain = false;  // One call that computes the product as it is.
};

class Baselines {
 public:
  // The rig must have a peer. Both arguments must outlive this.
  Baselines(const Rig& rig, Workload& workload)
      : rig_(rig), workload_(&workload) {}
  Baselines(const Baselines&) = delete;
  Baselines& operator=(const Baselines&) = delete;

  // Returns a call, or for a grouped product a loop of them. Call it first, and
  // once.
  absl::StatusOr<Baseline> OfCalls();
  absl::StatusOr<Baseline> OfGroupedCall();

  absl::StatusOr<Verdict> Check(const Candidate& choice) {
    return workload_->Check(choice, rig_.stream, Gating::kSeparate);
  }

 private:
  absl::Status Prepare();
  // Returns where the library reads and writes.
  Pointers At(int copy) const;
  // Adds the gate and the name, and drops the choices that do not launch.
  absl::StatusOr<Baseline> Finish(const Baseline& bare) const;

  const Rig& rig_;
  Workload* workload_;  // Weft's, unless the library needs other data.
  std::optional<Workload> own_workload_;
  std::string type_;
  std::string remarks_;  // How else it differs from the product.
  Calls cut_;
  std::optional<GatePass> gate_;
  Buffer pointer_arrays_;
};

}  // namespace weft::bench

#endif  // WEFT_BENCH_BASELINE_BASELINES_H_
