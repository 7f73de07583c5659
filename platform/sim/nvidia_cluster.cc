#include "weft/platform/sim/nvidia_cluster.h"

#include <cstdint>
#include <cstring>
#include <map>
#include <span>

#include "absl/strings/str_format.h"
#include "weft/platform/sim/instruction.h"
#include "weft/platform/sim/nvidia_barrier.h"
#include "weft/platform/sim/nvidia_sm90.h"

namespace weft::sim {
namespace {

// A block must outlive each access that another block makes to it.
struct Visits final : Extension {
  void CheckExit(Thread& last) override {
    for (const auto& [thread, visit] : latest) {
      if (last.block->AnyThreadHas(visit.stamp())) continue;
      throw Fault{Rule::kAbsentBlock, visit.origin(),
                  absl::StrFormat("nothing keeps block %d from exiting first",
                                  last.block->index)};
    }
  }

  std::map<int, Access> latest;
};

Block& Visit(Thread& thread, int rank) {
  Block& block = BlockOfRank(thread, rank);
  if (&block != thread.block) {
    block.extensions.Get<Visits>().latest[thread.number] =
        ActorOf(thread).access;
  }
  return block;
}

}  // namespace

Block& BlockOfRank(Thread& thread, int rank) {
  const std::span<Block> blocks = thread.machine->blocks();
  if (rank < 0 || rank >= std::ssize(blocks)) {
    Fail(thread, Rule::kAbsentBlock, "rank %d in a cluster of %d", rank,
         blocks.size());
  }
  Block& block = blocks[rank];
  if (&block == thread.block) return block;
  if (thread.machine->global().cluster_clock() == EmptyClock()) {
    Fail(thread, Rule::kAbsentBlock,
         "block %d may not have started before the first SyncCluster",
         block.index);
  }
  if (block.live_threads == 0) {
    Fail(thread, Rule::kAbsentBlock, "block %d has exited", block.index);
  }
  return block;
}

namespace execute {

void SyncCluster(Site site) {
  Thread* thread = BeginSync("SyncCluster", site);
  if (thread == nullptr) return;
  ArriveAndWait(*thread, thread->machine->cluster_barrier(),
                ThreadBarrier::kAllThreads);
}

// A relaxed arrival releases only what a fence has.
void MeetCluster(Site site) {
  Thread* thread = BeginSync("MeetCluster", site);
  if (thread == nullptr) return;
  ArriveAndWait(
      *thread, thread->machine->cluster_barrier(), ThreadBarrier::kAllThreads,
      Mbarrier::HasFenced(*thread) ? Release::kAll : Release::kFenced);
}

void ArriveInCluster(uint32_t barrier, int rank, Site site) {
  Thread* thread = BeginSync("ArriveInCluster", site);
  if (thread == nullptr) return;
  Block& block = Visit(*thread, rank);
  Mbarrier::Find(*thread, block, barrier,
                 &block == thread->block ? Mbarrier::User::kLocalThread
                                         : Mbarrier::User::kBeyondFence)
      .Arrive(*thread);
}

void SendInCluster(uint32_t to, int rank, const Array<uint32_t, 4>& value,
                   uint32_t barrier, Site site) {
  Thread& thread = Begin("SendInCluster", site);
  CheckAligned(thread, "the shared address", to, sizeof(value));
  if (thread.machine->blocks().size() == 1) {
    Fail(thread, Rule::kAbsentBlock, "the launch has no clusters");
  }
  Block& block = BlockOfRank(thread, rank);
  const Stamp stamp =
      Mbarrier::Find(thread, block, barrier, Mbarrier::User::kBeyondFence)
          .StartCopy(thread, sizeof(value));
  std::memcpy(block.shared->Write(ActorOf(thread, stamp, Proxy::kGeneric), to,
                                  sizeof(value)),
              &value, sizeof(value));
}

}  // namespace execute
}  // namespace weft::sim
