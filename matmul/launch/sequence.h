// The launches that make up a plan, with their arguments: a pass over
// each input that needs one, the product, and perhaps a reduction.

#ifndef WEFT_MATMUL_LAUNCH_SEQUENCE_H_
#define WEFT_MATMUL_LAUNCH_SEQUENCE_H_

#include <array>
#include <cstdint>
#include <optional>

#include "absl/status/status.h"
#include "weft/matmul/global/arguments.h"
#include "weft/matmul/global/pass_arguments.h"
#include "weft/matmul/launch/catalogue.h"
#include "weft/matmul/launch/request.h"
#include "weft/matmul/launch/search.h"
#include "weft/matmul/problem.h"
#include "weft/runtime/device.h"

namespace weft::launch {

class Regions;

class Sequence {
 public:
  // With `dependent`, even the first launch may start before its turn.
  Sequence(const Catalogue& catalogue, const Problem& problem,
           const Request& request, const Choice& choice, bool dependent);

  const Choice& choice() const { return choice_; }
  const Schedule& schedule() const { return schedule_; }

  // Points the launches at checked memory. Fails if an input is less aligned,
  // or the workspace smaller, than the choice needs.
  absl::Status Bind(Device& device, const Pointers& pointers,
                    Workspace workspace);

  // After Bind, for a sequence that splits f32: makes `other` run in its place
  // if the inputs turn out to be unfit for that.
  void FallBackOn(Sequence& other) const;

  absl::Status Enqueue(Device& device, Stream stream) const;

 private:
  void TakeInputs();
  void TakeOutputs(const Problem& problem);
  EpilogueArguments& last_epilogue() {
    return reduce_ ? reduce_->epilogue : arguments_.epilogue;
  }
  // Those for the main loop, or else for the last epilogue.
  ScaleView& ScaleViewOf(Role input) {
    return (reduce_ && !product_.scale_blocks[input].is_by_step
                ? reduce_->scales
                : arguments_.scales)[input];
  }
  absl::Status BindInputs(Device& device, const Addresses& at,
                          Regions& regions);
  absl::Status CheckFit(const Addresses& at, Workspace workspace) const;
  int64_t PassBlocks(const LoadedKernel& pass, int64_t items) const;

  ScaledArguments arguments_;
  std::array<std::optional<RepackArguments>, 2> repacks_;
  std::optional<ReduceArguments> reduce_;
  std::array<int64_t, 2> repack_bytes_ = {};
  Product product_;  // As the kernel sees it.
  const Passes* passes_;
  Choice choice_;
  Schedule schedule_;
  int max_blocks_ = 0;    // Of any launch, or 0.
  bool alpha_on_device_;  // And read by a kernel.
  bool beta_on_device_;
  bool first_is_dependent_;
  bool rest_are_dependent_;
};

}  // namespace weft::launch

#endif  // WEFT_MATMUL_LAUNCH_SEQUENCE_H_
