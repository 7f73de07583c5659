// Faults of barriers, collectives and clusters.

#include <cstdint>

#include "weft/tests/platform/sim/tiny_kernel.h"

namespace weft::sim {
namespace {

using Quad = Vector<int32_t, 4>;

int Peer() { return 1 - Arch::ClusterRank(); }

FAULT_CASE(LaneExitsBeforeCollective, kDivergence, "Shuffle") {
  if (scene.faulty && Tid() == 5) return;
  Arch::Shuffle(1, 0);
}

FAULT_CASE(LanesAtDifferentCollectives, kDivergence, "Mma") {
  using Mma = Arch::Mma<F16>;
  Mma::Sums sums = {};
  if (!scene.faulty || Tid() != 5) Mma::Multiply({}, {}, sums);
  Arch::SyncWarp();
}

FAULT_CASE(LanesAtDifferentBarriers, kDivergence, "SyncBlock", .threads = 64) {
  const bool early = Tid() < (scene.faulty ? 16 : 32);
  if (early) Arch::SyncBlock();
  if (!early) Arch::SyncBlock();
}

FAULT_CASE(NamedBarrierNeverFills, kDeadlock, "SyncThreads", .threads = 96) {
  if (Tid() < 64) Arch::SyncThreads(1, scene.faulty ? 96 : 64);
}

FAULT_CASE(NamedBarrierOfPartWarps, kBarrierMisuse, "SyncThreads") {
  Arch::SyncThreads(1, scene.faulty ? 16 : 32);
}

FAULT_CASE(NamedBarrierCountsDiffer, kBarrierMisuse, "SyncThreads",
           .threads = 64) {
  Arch::SyncThreads(1, scene.faulty && Tid() >= 32 ? 96 : 64);
}

FAULT_CASE(TooFewArrivals, kDeadlock, "WaitBarrier") {
  InitBarriers(32 + scene.faulty);
  Arch::Arrive(Full());
  Arch::WaitBarrier(Full(), 0);
}

FAULT_CASE(TooManyArrivals, kOverArrival, "Arrive") {
  InitBarriers(32 - scene.faulty);
  Arch::Arrive(Full());
  Arch::SyncWarp();
  Arch::WaitBarrier(Full(), 0);
}

FAULT_CASE(ProducerStartsAtWrongPhase, kDeadlock, "WaitBarrier") {
  InitBarriers(1);
  Arch::WaitBarrier(Empty(), scene.faulty ? 0 : 1);
}

FAULT_CASE(WaiterTwoPhasesBehind, kDeadlock, "WaitBarrier") {
  InitBarriers(1);
  for (int phase = 0; Tid() == 0 && phase < 1 + scene.faulty; ++phase) {
    Arch::Arrive(Full());
    Arch::WaitBarrier(Full(), phase);
  }
  Arch::SyncWarp();
  Arch::WaitBarrier(Full(), 0);
}

FAULT_CASE(ParityIsAPhaseNumber, kBarrierMisuse, "WaitBarrier") {
  InitBarriers(1);
  Arch::WaitBarrier(Full(), scene.faulty ? 3 : 1);
}

FAULT_CASE(BarrierNeverInitialised, kBarrierMisuse, "Arrive") {
  if (!scene.faulty) InitBarriers(32);
  Arch::Arrive(Full());
}

FAULT_CASE(BarrierUsedBeforeInitIsSeen, kSharedRace, "Arrive") {
  if (Tid() == 0) Arch::InitBarrier(Full(), 32);
  Arch::Uniform(0);
  if (!scene.faulty) Arch::SyncBlock();
  Arch::Arrive(Full());
}

FAULT_CASE(StoreOverABarrier, kBarrierMisuse, "StoreShared") {
  InitBarriers(1);
  if (Tid() == 0) Arch::StoreShared(Empty() + (scene.faulty ? 4 : 8), 1);
}

FAULT_CASE(ArrivalAheadOfItsCopies, kSharedRace, "LoadShared") {
  InitBarriers(32);
  Arch::CopyAsync<4>(Stage() + 4 * Tid(), scene.words, 4);
  if (scene.faulty) {
    Arch::Arrive(Full());
  } else {
    Arch::ArriveAfterCopies(Full());
  }
  Arch::WaitBarrier(Full(), 0);
  Arch::LoadShared<int>(Stage());
}

FAULT_CASE(PeerMayNotHaveStarted, kAbsentBlock, "ArriveInCluster", .threads = 1,
           .blocks = 2, .cluster_blocks = 2) {
  Arch::InitBarrier(Full(), 1);
  Arch::FenceBarrierInit();
  if (!scene.faulty) Arch::SyncCluster();
  Arch::ArriveInCluster(Full(), Peer());
  Arch::SyncCluster();
}

FAULT_CASE(PeerSeesUnfencedBarrier, kBarrierInitFence, "ArriveInCluster",
           .threads = 1, .blocks = 2, .cluster_blocks = 2) {
  Arch::InitBarrier(Full(), 1);
  if (!scene.faulty) Arch::FenceBarrierInit();
  Arch::SyncCluster();
  Arch::ArriveInCluster(Full(), Peer());
  Arch::SyncCluster();
}

// Whichever block runs first, nothing orders the arrival before the exit.
FAULT_CASE(PeerExitsBeforeArrival, kAbsentBlock, "ArriveInCluster",
           .threads = 1, .blocks = 2, .cluster_blocks = 2) {
  InitBarriers(1);
  if (Arch::ClusterRank() == 0) {
    Arch::ArriveInCluster(Full(), Peer());
  } else if (!scene.faulty) {
    Arch::WaitBarrier(Full(), 0);
  }
}

// The block that is sent to must stay until the bytes have landed.
FAULT_CASE(PeerExitsBeforeBytesLand, kEarlyExit, "SendInCluster", .threads = 1,
           .blocks = 2, .cluster_blocks = 2) {
  InitBarriers(1);
  Arch::ArriveExpecting(Full(), sizeof(Quad));
  Arch::SendInCluster(Stage(), Peer(), Quad{}, Full());
  Arch::SyncCluster();
  if (!scene.faulty) Arch::WaitBarrier(Full(), 0);
}

FAULT_CASE(PlaceGivenBackByMeeting, kSharedRace, "SendInCluster", .threads = 2,
           .blocks = 2, .cluster_blocks = 2) {
  InitBarriers(1);
  if (Tid() == 1) Arch::StoreShared(Stage(), Quad{});
  scene.faulty ? Arch::MeetCluster() : Arch::SyncCluster();
  if (Tid() == 1) return;
  Arch::ArriveExpecting(Full(), sizeof(Quad));
  Arch::SendInCluster(Stage(), Peer(), Quad{}, Full());
  Arch::WaitBarrier(Full(), 0);
}

FAULT_CASE(RankOutsideCluster, kAbsentBlock, "ArriveInCluster", .threads = 1) {
  InitBarriers(1);
  Arch::ArriveInCluster(Full(), scene.faulty ? 1 : 0);
}

FAULT_CASE(SentBytesReadAfterClusterBarrier, kSharedRace, "LoadShared",
           .threads = 1, .blocks = 2, .cluster_blocks = 2) {
  InitBarriers(1);
  Arch::ArriveExpecting(Full(), sizeof(Quad));
  Arch::SendInCluster(Stage(), Peer(), Quad{}, Full());
  Arch::SyncCluster();
  if (!scene.faulty) Arch::WaitBarrier(Full(), 0);
  Arch::LoadShared<Quad>(Stage());
  if (scene.faulty) Arch::WaitBarrier(Full(), 0);
}

}  // namespace
}  // namespace weft::sim
