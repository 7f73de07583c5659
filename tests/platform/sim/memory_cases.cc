// Faults of ordinary loads, stores, atomics and cp.async.

#include <cstdint>

#include "weft/tests/platform/sim/tiny_kernel.h"

namespace weft::sim {
namespace {

using Quad = Vector<int32_t, 4>;

// Writes a word for each thread, for all to see.
void Fill() {
  Arch::StoreShared(Stage() + 4 * Tid(), 0);
  Arch::SyncBlock();
}

FAULT_CASE(GlobalReadPastEnd, kOutOfBounds, "LoadGlobal") {
  Arch::LoadGlobal(scene.words + Scene::kWords - 32 + Tid() + scene.faulty);
}

FAULT_CASE(GlobalWriteBeforeStart, kOutOfBounds, "StoreGlobal") {
  Arch::StoreGlobal(scene.words + Tid() - scene.faulty, 1);
}

FAULT_CASE(GlobalMisaligned, kMisaligned, "LoadGlobal") {
  Arch::LoadGlobal(
      reinterpret_cast<Quad*>(scene.words + (scene.faulty ? 2 : 4)));
}

FAULT_CASE(SharedPastEnd, kOutOfBounds, "StoreShared", .shared_bytes = 128) {
  Arch::StoreShared(Arch::SharedBase() + 4 * (Tid() + scene.faulty), 1);
}

FAULT_CASE(SharedBaseTakenAsAligned, kOutOfBounds, "StoreShared",
           .shared_bytes = 1024 + 1008) {
  const SharedAddress base = AlignedSharedBase<Arch, 1024>();
  if (Tid() == 0) Arch::StoreShared(base + (scene.faulty ? 2016 : 1020), 1);
}

FAULT_CASE(SharedMisaligned, kMisaligned, "StoreShared") {
  Arch::StoreShared(Stage() + 32 * Tid() + (scene.faulty ? 8 : 16), Quad{});
}

FAULT_CASE(MatrixRowMisaligned, kMisaligned, "StoreMatrices") {
  Arch::StoreMatrices<false>(Stage() + 32 * Tid() + 8 * scene.faulty, {});
}

FAULT_CASE(SharedUnwritten, kUnwritten, "LoadShared") {
  Arch::StoreShared(Stage() + 4 * Tid(), int16_t{1});
  if (!scene.faulty) Arch::StoreShared(Stage() + 4 * Tid() + 2, int16_t{1});
  Arch::LoadShared<int>(Stage() + 4 * Tid());
}

FAULT_CASE(ReadBeforeBarrier, kSharedRace, "LoadShared", .threads = 64) {
  Fill();
  Arch::StoreShared(Stage() + 4 * Tid(), 1);
  if (!scene.faulty) Arch::SyncBlock();
  Arch::LoadShared<int>(Stage() + 4 * (Tid() ^ 32));
}

// In the faulty form the writer comes after its own warp only.
FAULT_CASE(OverwriteBeforeBarrier, kSharedRace, "StoreShared", .threads = 64) {
  Fill();
  Arch::LoadShared<int>(Stage());
  if (scene.faulty) {
    Arch::SyncWarp();
  } else {
    Arch::SyncBlock();
  }
  if (Tid() == 0) Arch::StoreShared(Stage(), 1);
}

FAULT_CASE(OldReaderOutlivesPruning, kSharedRace, "StoreShared",
           .threads = 64) {
  Fill();
  if (Tid() == 32) Arch::LoadShared<int>(Stage());
  for (int i = 0; Tid() == 0 && i < 10000; ++i) Arch::LoadShared<int>(Stage());
  if (!scene.faulty) Arch::SyncBlock();
  if (Tid() == 0) Arch::StoreShared(Stage(), 1);
}

// Writing one half of a cell must not forget who read the other.
FAULT_CASE(HalfOverwrittenThenTheRest, kSharedRace, "StoreShared") {
  Fill();
  if (Tid() == 1) Arch::LoadShared<int>(Stage() + 8);
  Arch::Uniform(0);
  if (Tid() == 0) Arch::StoreShared(Stage(), 1.0);
  if (!scene.faulty) Arch::SyncWarp();
  if (Tid() == 0) Arch::StoreShared(Stage() + 8, 1.0);
}

// One read that is ordered must not vouch for a later write.
FAULT_CASE(WrittenAgainAfterARead, kSharedRace, "LoadShared") {
  Fill();
  if (Tid() == 1) Arch::LoadShared<int>(Stage() + 4);
  Arch::Uniform(0);
  if (Tid() == 0) Arch::StoreShared(Stage(), 1);
  Arch::Uniform(0);
  if (Tid() == 1) Arch::LoadShared<int>(Stage() + (scene.faulty ? 0 : 4));
}

FAULT_CASE(LanesShareAByte, kSharedRace, "StoreShared") {
  Arch::StoreShared(Stage() + (scene.faulty ? Tid() / 2 : Tid()), int8_t{1});
}

FAULT_CASE(ShuffleOrdersNoMemory, kSharedRace, "LoadShared") {
  Arch::StoreShared(Stage() + 4 * Tid(), 1);
  Arch::Uniform(0);
  if (!scene.faulty) Arch::SyncWarp();
  Arch::LoadShared<int>(Stage());
}

FAULT_CASE(CopyNotWaitedFor, kSharedRace, "LoadShared") {
  Arch::CopyAsync<4>(Stage() + 4 * Tid(), scene.words, 4);
  Arch::CommitCopies();
  if (scene.faulty) {
    Arch::WaitCopies<1>();
  } else {
    Arch::WaitCopies<0>();
  }
  Arch::SyncBlock();
  Arch::LoadShared<int>(Stage() + 4 * Tid());
}

FAULT_CASE(CopyNotCommitted, kSharedRace, "LoadShared") {
  Arch::CopyAsync<4>(Stage() + 4 * Tid(), scene.words, 4);
  if (!scene.faulty) Arch::CommitCopies();
  Arch::WaitCopies<0>();
  Arch::LoadShared<int>(Stage() + 4 * Tid());
}

FAULT_CASE(CopyWaitedForAfterBarrier, kSharedRace, "LoadMatrices") {
  Arch::CopyAsync<16>(Stage() + 16 * Tid(), scene.words, 16);
  Arch::CommitCopies();
  if (!scene.faulty) Arch::WaitCopies<0>();
  Arch::SyncBlock();
  Arch::WaitCopies<0>();
  Arch::LoadMatrices<false>(Stage() + 16 * (31 - Tid()));
}

FAULT_CASE(EmptyCopyFromNowhere, kOutOfBounds, "CopyAsync") {
  Arch::CopyAsync<4>(Stage() + 4 * Tid(), scene.faulty ? nullptr : scene.words,
                     0);
}

FAULT_CASE(CopyLongerThanItsSize, kIllegalOperand, "CopyAsync") {
  Arch::CopyAsync<4>(Stage() + 4 * Tid(), scene.words, 4 + scene.faulty);
}

FAULT_CASE(BlocksWriteOneWord, kGlobalRace, "StoreGlobal", .threads = 1,
           .blocks = 2) {
  Arch::StoreGlobal(scene.words + (scene.faulty ? 0 : Arch::BlockIndex()), 1);
}

FAULT_CASE(BlockReadsAnothersWord, kGlobalRace, "LoadGlobal", .threads = 1,
           .blocks = 2) {
  if (Arch::BlockIndex() == 0) {
    Arch::StoreGlobal(scene.words, 1);
  } else {
    Arch::LoadGlobal(scene.words + !scene.faulty);
  }
}

// The last block to arrive reads what all have written.
FAULT_CASE(ReleaseMissesOtherWarps, kGlobalRace, "LoadGlobal", .threads = 64,
           .blocks = 3) {
  Arch::StoreGlobal(scene.words + 64 * (1 + Arch::BlockIndex()) + Tid(), 1);
  if (scene.faulty) {
    Arch::SyncWarp();
  } else {
    Arch::SyncBlock();
  }
  if (Tid() == 0) Arch::StoreShared(Stage(), Arch::AtomicAdd(scene.words, 1));
  Arch::SyncBlock();
  if (Arch::LoadShared<int>(Stage()) != 2) return;
  for (int block = 1; block <= 3; ++block) {
    Arch::LoadGlobal(scene.words + 64 * block + Tid());
  }
}

FAULT_CASE(AcquireMissesOtherThreads, kGlobalRace, "LoadGlobal", .blocks = 2) {
  Arch::StoreGlobal(scene.words + 32 * (1 + Arch::BlockIndex()) + Tid(), 1);
  Arch::SyncWarp();
  const int earlier =
      Arch::Uniform(Tid() == 0 ? Arch::AtomicAdd(scene.words, 1) : 0);
  if (!scene.faulty) Arch::SyncWarp();
  if (earlier == 1) {
    Arch::LoadGlobal(scene.words + 32 * (2 - Arch::BlockIndex()) + Tid());
  }
}

// One thread's wait serves all who come after it.
FAULT_CASE(ReadBeforeEarlierLaunchEnds, kEarlyGlobalAccess, "LoadGlobal",
           .dependent = true) {
  if (Tid() == 0) Arch::WaitForEarlierLaunch();
  if (!scene.faulty) Arch::SyncBlock();
  Arch::LoadGlobal(scene.words);
}

// Nothing promises that two blocks are resident together.
FAULT_CASE(SpinOnAnotherBlock, kInstructionBudget, "AtomicAdd", .threads = 1,
           .blocks = 2) {
  Arch::AtomicAdd(scene.words, 1);
  while (Arch::AtomicAdd(scene.words, 0) < (scene.faulty ? 2 : 1)) {
  }
}

}  // namespace
}  // namespace weft::sim
