// How a kernel with warpgroup tiles shares out its registers.

#ifndef WEFT_MATMUL_GLOBAL_REGISTER_PLAN_H_
#define WEFT_MATMUL_GLOBAL_REGISTER_PLAN_H_

#include "weft/matmul/global/blueprint.h"
#include "weft/matmul/global/spec.h"
#include "weft/platform/architecture.h"
#include "weft/platform/language.h"

namespace weft {

// For each thread.
struct RegisterPlan {
  int producer = 0;
  int consumer = 0;
  bool moves = false;  // Whether those differ from what the launch gives.
  bool fits = true;    // Otherwise the consumers would wait for ever.
};

// A launch gives all threads equal shares of the 64K registers, a quarter of
// which serve each fourth warp. Where one thread does all the loading, its
// warpgroup hands most of them on.
constexpr RegisterPlan RegisterPlanOf(const Spec& spec) {
  const int blocks = spec.blueprint.resident_blocks;
  const int threads = RoundUp(spec.Threads() * blocks, kWarpgroupThreads);
  const int launch = Min(255, 65536 / threads / 8 * 8);
  const int consumers = spec.Threads() / kWarpgroupThreads - 1;
  if (spec.ProducerThreads() < kWarpgroupThreads || !spec.IsWarpgroup() ||
      !spec.Uses(Copy::kTensorMap) || blocks > 1 || consumers < 2 ||
      consumers > 3) {
    return {launch, launch};
  }
  RegisterPlan plan = consumers == 2 ? RegisterPlan{40, 232, true}
                                     : RegisterPlan{32, 160, true};
  plan.fits =
      plan.producer + consumers * plan.consumer <= (consumers + 1) * launch;
  return plan;
}

}  // namespace weft

#endif  // WEFT_MATMUL_GLOBAL_REGISTER_PLAN_H_
