// Barriers, fences and waits among threads, blocks and launches.

#include <cstdint>
#include <optional>

#include "weft/platform/sim/instruction.h"
#include "weft/platform/sim/nvidia_barrier.h"
#include "weft/platform/sim/nvidia_sm80.h"
#include "weft/platform/sim/nvidia_sm90.h"

namespace weft::sim::execute {
namespace {

struct WarpFences final : Extension {
  Fencer proxy;
};

struct EarlierLaunch final : Extension {
  std::optional<Broadcast> end;
};

}  // namespace

void SyncThreads(int id, int threads, Site site) {
  Thread* thread = BeginSync("SyncThreads", site);
  if (thread == nullptr) return;
  if (id < 0 || id >= Block::kBarriers) {
    Fail(*thread, Rule::kBarrierMisuse, "barrier %d, not from 0 to %d", id,
         Block::kBarriers - 1);
  }
  if (threads <= 0 || threads % thread->warp->team.size != 0) {
    Fail(*thread, Rule::kBarrierMisuse, "%d threads are not whole warps",
         threads);
  }
  ArriveAndWait(*thread, thread->block->barriers[id], threads);
}

void InitBarrier(uint32_t barrier, int arrivals, Site site) {
  Mbarrier::Initialise(Begin("InitBarrier", site), barrier, arrivals);
}

void FenceBarrierInit(Site site) {
  Thread* thread = BeginSync("FenceBarrierInit", site);
  if (thread != nullptr) Mbarrier::FenceInitialised(*thread);
}

void Arrive(uint32_t barrier, Site site) {
  Thread* thread = BeginSync("Arrive", site);
  if (thread == nullptr) return;
  Mbarrier::Find(*thread, *thread->block, barrier).Arrive(*thread);
}

void ArriveExpecting(uint32_t barrier, int bytes, Site site) {
  Thread* thread = BeginSync("ArriveExpecting", site);
  if (thread == nullptr) return;
  if (bytes < 0) Fail(*thread, Rule::kBarrierMisuse, "expects %d bytes", bytes);
  Mbarrier::Find(*thread, *thread->block, barrier).Arrive(*thread, bytes);
}

void ArriveAfterCopies(uint32_t barrier, Site site) {
  Thread* thread = BeginSync("ArriveAfterCopies", site);
  if (thread == nullptr) return;
  Mbarrier::Find(*thread, *thread->block, barrier).ArriveAfterCopies(*thread);
}

void WaitBarrier(uint32_t barrier, int parity, Site site) {
  Thread* thread = BeginSync("WaitBarrier", site);
  if (thread == nullptr) return;
  if (parity != 0 && parity != 1) {
    Fail(*thread, Rule::kBarrierMisuse, "parity %d, not 0 or 1", parity);
  }
  Mbarrier::Find(*thread, *thread->block, barrier).Wait(*thread, parity);
}

void FenceAsyncProxy(Site site) {
  Thread* thread = BeginSync("FenceAsyncProxy", site);
  if (thread == nullptr) return;
  thread->warp->extensions.Get<WarpFences>().proxy.Fence(thread->knowledge);
}

void WaitForEarlierLaunch(Site site) {
  Thread* thread = BeginSync("WaitForEarlierLaunch", site);
  if (thread == nullptr || !thread->machine->launch().dependent) return;
  auto& end = thread->block->extensions.Get<EarlierLaunch>().end;
  if (!end) end.emplace(thread->machine->earlier_launch_end());
  end->Deliver(thread->knowledge);
}

}  // namespace weft::sim::execute
