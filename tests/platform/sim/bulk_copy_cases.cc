// Faults of bulk copies and their fences.

#include "weft/tests/platform/sim/tiny_kernel.h"

namespace weft::sim {
namespace {

void LoadOnce(SharedAddress to, const TensorMap& map, Arch::BoxCoord at) {
  InitBarriers(1);
  Arch::ArriveExpecting(Full(), Scene::kBoxBytes);
  Arch::LoadBox(to, map, at, Full());
  Arch::WaitBarrier(Full(), 0);
}

// Thread 1 reads a stage that thread 0 then loads again.
void ReadAndRefill(const Scene& scene, bool fence, bool release_after_read) {
  InitBarriers(1);
  if (Tid() == 0) StartLoad(scene);
  Arch::WaitBarrier(Full(), 0);
  if (Tid() == 1) {
    if (!release_after_read) Arch::Arrive(Empty());
    Arch::LoadShared<int>(Stage());
    if (fence) Arch::FenceAsyncProxy();
    if (release_after_read) Arch::Arrive(Empty());
    return;
  }
  Arch::WaitBarrier(Empty(), 0);
  StartLoad(scene);
  Arch::WaitBarrier(Full(), 1);
}

// A warp calls these two.
void WriteBox() {
  for (int i = 0; i < 2; ++i) {
    Arch::StoreShared(Stage() + 16 * (2 * Tid() + i), Vector<int, 4>{});
  }
}
void PublishBox() {
  WriteBox();
  Arch::FenceAsyncProxy();
  Arch::SyncWarp();
}

void StoreAndWait(const Scene& scene, Arch::BoxCoord at) {
  Arch::StoreBox(scene.map, at, Stage());
  Arch::CommitStores();
  Arch::WaitStoresRead<0>();
}

FAULT_CASE(StageReadBeforeItLands, kSharedRace, "LoadShared", .threads = 1) {
  InitBarriers(1);
  StartLoad(scene);
  Arch::WaitBarrier(Full(), 0);
  StartLoad(scene);
  if (!scene.faulty) Arch::WaitBarrier(Full(), 1);
  Arch::LoadShared<int>(Stage());
}

FAULT_CASE(TooManyBytesExpected, kDeadlock, "WaitBarrier", .threads = 1) {
  InitBarriers(1);
  StartLoad(scene, Scene::kBoxBytes + 16 * scene.faulty);
  Arch::WaitBarrier(Full(), 0);
}

FAULT_CASE(SecondBoxNotExpected, kSharedRace, "LoadShared", .threads = 1) {
  InitBarriers(1);
  const SharedAddress second = Stage() + Scene::kBoxBytes;
  StartLoad(scene, (scene.faulty ? 1 : 2) * Scene::kBoxBytes);
  Arch::LoadBox(second, scene.map, {}, Full());
  Arch::WaitBarrier(Full(), 0);
  Arch::LoadShared<int>(second);
}

FAULT_CASE(LoadOnUnfencedBarrier, kBarrierInitFence, "LoadBox", .threads = 1) {
  Arch::InitBarrier(Full(), 1);
  if (!scene.faulty) Arch::FenceBarrierInit();
  StartLoad(scene);
  Arch::WaitBarrier(Full(), 0);
}

FAULT_CASE(RefillWhileRead, kSharedRace, "LoadBox", .threads = 2) {
  ReadAndRefill(scene, true, !scene.faulty);
}

FAULT_CASE(RefillAfterUnfencedRead, kProxyFence, "LoadBox", .threads = 2) {
  ReadAndRefill(scene, !scene.faulty, true);
}

FAULT_CASE(MulticastIntoBusyPeer, kSharedRace, "MulticastBox", .threads = 1,
           .blocks = 2, .cluster_blocks = 2) {
  InitBarriers(1);
  Arch::StoreShared(Stage(), 1);
  Arch::FenceAsyncProxy();
  if (!scene.faulty) Arch::SyncCluster();
  Arch::ArriveExpecting(Full(), Scene::kBoxBytes);
  if (Arch::ClusterRank() == 0) {
    Arch::MulticastBox(Stage(), scene.map, {}, Full(), 0b11);
  }
  Arch::WaitBarrier(Full(), 0);
}

FAULT_CASE(ExitDuringLoad, kEarlyExit, "LoadBulk", .threads = 1) {
  InitBarriers(1);
  Arch::ArriveExpecting(Full(), 32);
  Arch::LoadBulk(Stage(), scene.words, 32, Full());
  if (!scene.faulty) Arch::WaitBarrier(Full(), 0);
}

FAULT_CASE(BulkSizeNotWhole, kMisaligned, "LoadBulk", .threads = 1) {
  InitBarriers(1);
  const int bytes = scene.faulty ? 24 : 32;
  Arch::ArriveExpecting(Full(), bytes);
  Arch::LoadBulk(Stage(), scene.words, bytes, Full());
  Arch::WaitBarrier(Full(), 0);
}

FAULT_CASE(InnerCoordinateNotWhole, kMisaligned, "LoadBox", .threads = 1) {
  LoadOnce(Stage(), scene.map, {scene.faulty ? 4 : 8});
}

FAULT_CASE(BoxAddressMisaligned, kMisaligned, "LoadBox", .threads = 1) {
  LoadOnce(Stage() + (scene.faulty ? 64 : 128), scene.map, {});
}

FAULT_CASE(MapIsACopy, kIllegalOperand, "LoadBox", .threads = 1) {
  const TensorMap copy = scene.map;
  LoadOnce(Stage(), scene.faulty ? copy : scene.map, {});
}

FAULT_CASE(LoadOfOwnGlobalWrite, kProxyFence, "LoadBox", .threads = 1) {
  Arch::StoreGlobal(scene.words + (scene.faulty ? 0 : Scene::kWords - 1), 1);
  LoadOnce(Stage(), scene.map, {});
}

// A fence by the issuer before the barrier covers only its own writes.
FAULT_CASE(StoreOfUnfencedWrites, kProxyFence, "StoreBox") {
  WriteBox();
  if (!scene.faulty || Tid() == 0) Arch::FenceAsyncProxy();
  Arch::SyncWarp();
  if (Tid() == 0) StoreAndWait(scene, {});
}

// After the barrier, the issuer's fence covers all that it has waited for.
FAULT_CASE(StoreOfUnfencedCopies, kProxyFence, "StoreBox") {
  for (int i = 0; i < 2; ++i) {
    Arch::CopyAsync<16>(Stage() + 16 * (2 * Tid() + i), scene.words, 0);
  }
  Arch::CommitCopies();
  Arch::WaitCopies<0>();
  Arch::SyncWarp();
  if (Tid() != 0) return;
  if (!scene.faulty) Arch::FenceAsyncProxy();
  StoreAndWait(scene, {});
}

FAULT_CASE(StoreSourceReusedEarly, kSharedRace, "StoreShared") {
  PublishBox();
  if (Tid() == 0) {
    Arch::StoreBox(scene.map, {}, Stage());
    Arch::CommitStores();
    if (scene.faulty) Arch::WaitStoresRead<1>();
    if (!scene.faulty) Arch::WaitStoresRead<0>();
  }
  Arch::SyncWarp();
  WriteBox();
}

// Another lane's wait covers nothing.
FAULT_CASE(ExitDuringStore, kEarlyExit, "StoreBox") {
  PublishBox();
  if (Tid() == 0) Arch::StoreBox(scene.map, {}, Stage());
  if (Tid() != (scene.faulty ? 1 : 0)) return;
  Arch::CommitStores();
  Arch::WaitStoresRead<0>();
}

FAULT_CASE(StoredBoxReadBack, kGlobalRace, "LoadGlobal") {
  PublishBox();
  if (Tid() != 0) return;
  StoreAndWait(scene, {});
  Arch::LoadGlobal(scene.words + (scene.faulty ? 0 : Scene::kWords - 1));
}

FAULT_CASE(StoreAtNegativeCoordinate, kIllegalOperand, "StoreBox") {
  PublishBox();
  if (Tid() == 0) StoreAndWait(scene, {0, scene.faulty ? -1 : 1});
}

}  // namespace
}  // namespace weft::sim
