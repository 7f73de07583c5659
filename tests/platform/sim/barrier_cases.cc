// Faults of barriers, collectives and clusters.

#include <cstdint>
#include <vector>

#include "weft/tests/platform/sim/tiny_kernel.h"

namespace weft::sim {
namespace {

using Quad = Vector<int32_t, 4>;

int Peer() { return 1 - Arch::ClusterRank(); }

void LaneExitsBeforeCollective(const Scene& scene) {
  if (scene.faulty && Tid() == 5) return;
  Arch::Shuffle(1, 0);
}

void LanesAtDifferentCollectives(const Scene& scene) {
  using Mma = Arch::Mma<F16>;
  Mma::Sums sums = {};
  if (!scene.faulty || Tid() != 5) Mma::Multiply({}, {}, sums);
  Arch::SyncWarp();
}

void LanesAtDifferentBarriers(const Scene& scene) {
  const bool early = Tid() < (scene.faulty ? 16 : 32);
  if (early) Arch::SyncBlock();
  if (!early) Arch::SyncBlock();
}

void NamedBarrierNeverFills(const Scene& scene) {
  if (Tid() < 64) Arch::SyncThreads(1, scene.faulty ? 96 : 64);
}

void NamedBarrierOfPartWarps(const Scene& scene) {
  Arch::SyncThreads(1, scene.faulty ? 16 : 32);
}

void NamedBarrierCountsDiffer(const Scene& scene) {
  Arch::SyncThreads(1, scene.faulty && Tid() >= 32 ? 96 : 64);
}

void TooFewArrivals(const Scene& scene) {
  InitBarriers(32 + scene.faulty);
  Arch::Arrive(Full());
  Arch::WaitBarrier(Full(), 0);
}

void TooManyArrivals(const Scene& scene) {
  InitBarriers(32 - scene.faulty);
  Arch::Arrive(Full());
  Arch::SyncWarp();
  Arch::WaitBarrier(Full(), 0);
}

void ProducerStartsAtWrongPhase(const Scene& scene) {
  InitBarriers(1);
  Arch::WaitBarrier(Empty(), scene.faulty ? 0 : 1);
}

void WaiterTwoPhasesBehind(const Scene& scene) {
  InitBarriers(1);
  for (int phase = 0; Tid() == 0 && phase < 1 + scene.faulty; ++phase) {
    Arch::Arrive(Full());
    Arch::WaitBarrier(Full(), phase);
  }
  Arch::SyncWarp();
  Arch::WaitBarrier(Full(), 0);
}

void ParityIsAPhaseNumber(const Scene& scene) {
  InitBarriers(1);
  Arch::WaitBarrier(Full(), scene.faulty ? 3 : 1);
}

void BarrierNeverInitialised(const Scene& scene) {
  if (!scene.faulty) InitBarriers(32);
  Arch::Arrive(Full());
}

void BarrierUsedBeforeInitIsSeen(const Scene& scene) {
  if (Tid() == 0) Arch::InitBarrier(Full(), 32);
  Arch::Uniform(0);
  if (!scene.faulty) Arch::SyncBlock();
  Arch::Arrive(Full());
}

void StoreOverABarrier(const Scene& scene) {
  InitBarriers(1);
  if (Tid() == 0) Arch::StoreShared(Empty() + (scene.faulty ? 4 : 8), 1);
}

void ArrivalAheadOfItsCopies(const Scene& scene) {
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

void PeerMayNotHaveStarted(const Scene& scene) {
  Arch::InitBarrier(Full(), 1);
  Arch::FenceBarrierInit();
  if (!scene.faulty) Arch::SyncCluster();
  Arch::ArriveInCluster(Full(), Peer());
  Arch::SyncCluster();
}

void PeerSeesUnfencedBarrier(const Scene& scene) {
  Arch::InitBarrier(Full(), 1);
  if (!scene.faulty) Arch::FenceBarrierInit();
  Arch::SyncCluster();
  Arch::ArriveInCluster(Full(), Peer());
  Arch::SyncCluster();
}

// Whichever block runs first, nothing orders the arrival before the exit.
void PeerExitsBeforeArrival(const Scene& scene) {
  InitBarriers(1);
  if (Arch::ClusterRank() == 0) {
    Arch::ArriveInCluster(Full(), Peer());
  } else if (!scene.faulty) {
    Arch::WaitBarrier(Full(), 0);
  }
}

void PeerExitsBeforeLoad(const Scene& scene) {
  Arch::StoreShared(Stage(), Quad{});
  Arch::SyncCluster();
  Arch::LoadFromCluster<Quad>(Stage(), Peer());
  if (!scene.faulty) Arch::SyncCluster();
}

void RankOutsideCluster(const Scene& scene) {
  InitBarriers(1);
  Arch::ArriveInCluster(Full(), scene.faulty ? 1 : 0);
}

void DataHandedOverByRemoteArrival(const Scene& scene) {
  InitBarriers(1);
  Arch::StoreShared(Stage(), Quad{});
  Arch::ArriveInCluster(Full(), Peer());
  Arch::WaitBarrier(Full(), 0);
  if (!scene.faulty) Arch::SyncCluster();
  Arch::LoadFromCluster<Quad>(Stage(), Peer());
  Arch::SyncCluster();
}

}  // namespace

std::vector<FaultCase> BarrierCases() {
  return {
      {"LaneExitsBeforeCollective",
       Rule::kDivergence,
       "Shuffle",
       {},
       LaneExitsBeforeCollective},
      {"LanesAtDifferentCollectives",
       Rule::kDivergence,
       "Mma",
       {},
       LanesAtDifferentCollectives},
      {"LanesAtDifferentBarriers",
       Rule::kDivergence,
       "SyncBlock",
       {.threads = 64},
       LanesAtDifferentBarriers},
      {"NamedBarrierNeverFills",
       Rule::kDeadlock,
       "SyncThreads",
       {.threads = 96},
       NamedBarrierNeverFills},
      {"NamedBarrierOfPartWarps",
       Rule::kBarrierMisuse,
       "SyncThreads",
       {},
       NamedBarrierOfPartWarps},
      {"NamedBarrierCountsDiffer",
       Rule::kBarrierMisuse,
       "SyncThreads",
       {.threads = 64},
       NamedBarrierCountsDiffer},
      {"TooFewArrivals", Rule::kDeadlock, "WaitBarrier", {}, TooFewArrivals},
      {"TooManyArrivals", Rule::kOverArrival, "Arrive", {}, TooManyArrivals},
      {"ProducerStartsAtWrongPhase",
       Rule::kDeadlock,
       "WaitBarrier",
       {},
       ProducerStartsAtWrongPhase},
      {"WaiterTwoPhasesBehind",
       Rule::kDeadlock,
       "WaitBarrier",
       {},
       WaiterTwoPhasesBehind},
      {"ParityIsAPhaseNumber",
       Rule::kBarrierMisuse,
       "WaitBarrier",
       {},
       ParityIsAPhaseNumber},
      {"BarrierNeverInitialised",
       Rule::kBarrierMisuse,
       "Arrive",
       {},
       BarrierNeverInitialised},
      {"BarrierUsedBeforeInitIsSeen",
       Rule::kSharedRace,
       "Arrive",
       {},
       BarrierUsedBeforeInitIsSeen},
      {"StoreOverABarrier",
       Rule::kBarrierMisuse,
       "StoreShared",
       {},
       StoreOverABarrier},
      {"ArrivalAheadOfItsCopies",
       Rule::kSharedRace,
       "LoadShared",
       {},
       ArrivalAheadOfItsCopies},
      {"PeerMayNotHaveStarted",
       Rule::kAbsentBlock,
       "ArriveInCluster",
       {.threads = 1, .blocks = 2, .cluster_blocks = 2},
       PeerMayNotHaveStarted},
      {"PeerSeesUnfencedBarrier",
       Rule::kBarrierInitFence,
       "ArriveInCluster",
       {.threads = 1, .blocks = 2, .cluster_blocks = 2},
       PeerSeesUnfencedBarrier},
      {"PeerExitsBeforeArrival",
       Rule::kAbsentBlock,
       "ArriveInCluster",
       {.threads = 1, .blocks = 2, .cluster_blocks = 2},
       PeerExitsBeforeArrival},
      {"PeerExitsBeforeLoad",
       Rule::kAbsentBlock,
       "LoadFromCluster",
       {.threads = 1, .blocks = 2, .cluster_blocks = 2},
       PeerExitsBeforeLoad},
      {"RankOutsideCluster",
       Rule::kAbsentBlock,
       "ArriveInCluster",
       {.threads = 1},
       RankOutsideCluster},
      {"DataHandedOverByRemoteArrival",
       Rule::kSharedRace,
       "LoadFromCluster",
       {.threads = 1, .blocks = 2, .cluster_blocks = 2},
       DataHandedOverByRemoteArrival},
  };
}

}  // namespace weft::sim
