// Faults of ordinary loads, stores, atomics and cp.async.

#include <cstdint>
#include <vector>

#include "weft/tests/platform/sim/tiny_kernel.h"

namespace weft::sim {
namespace {

using Quad = Vector<int32_t, 4>;

// Writes a word for each thread, for all to see.
void Fill() {
  Arch::StoreShared(Stage() + 4 * Tid(), 0);
  Arch::SyncBlock();
}

void GlobalReadPastEnd(const Scene& scene) {
  Arch::LoadGlobal(scene.words + Scene::kWords - 32 + Tid() + scene.faulty);
}

void GlobalWriteBeforeStart(const Scene& scene) {
  Arch::StoreGlobal(scene.words + Tid() - scene.faulty, 1);
}

void GlobalMisaligned(const Scene& scene) {
  Arch::LoadGlobal(
      reinterpret_cast<Quad*>(scene.words + (scene.faulty ? 2 : 4)));
}

void SharedPastEnd(const Scene& scene) {
  Arch::StoreShared(Arch::SharedBase() + 4 * (Tid() + scene.faulty), 1);
}

void SharedBaseTakenAsAligned(const Scene& scene) {
  const SharedAddress base = AlignedSharedBase<Arch, 1024>();
  if (Tid() == 0) Arch::StoreShared(base + (scene.faulty ? 2016 : 1020), 1);
}

void SharedMisaligned(const Scene& scene) {
  Arch::StoreShared(Stage() + 32 * Tid() + (scene.faulty ? 8 : 16), Quad{});
}

void MatrixRowMisaligned(const Scene& scene) {
  Arch::StoreMatrices<false>(Stage() + 32 * Tid() + 8 * scene.faulty, {});
}

void SharedUnwritten(const Scene& scene) {
  Arch::StoreShared(Stage() + 4 * Tid(), int16_t{1});
  if (!scene.faulty) Arch::StoreShared(Stage() + 4 * Tid() + 2, int16_t{1});
  Arch::LoadShared<int>(Stage() + 4 * Tid());
}

void ReadBeforeBarrier(const Scene& scene) {
  Fill();
  Arch::StoreShared(Stage() + 4 * Tid(), 1);
  if (!scene.faulty) Arch::SyncBlock();
  Arch::LoadShared<int>(Stage() + 4 * (Tid() ^ 32));
}

// In the faulty form the writer comes after its own warp only.
void OverwriteBeforeBarrier(const Scene& scene) {
  Fill();
  Arch::LoadShared<int>(Stage());
  if (scene.faulty) {
    Arch::SyncWarp();
  } else {
    Arch::SyncBlock();
  }
  if (Tid() == 0) Arch::StoreShared(Stage(), 1);
}

void OldReaderOutlivesPruning(const Scene& scene) {
  Fill();
  if (Tid() == 32) Arch::LoadShared<int>(Stage());
  for (int i = 0; Tid() == 0 && i < 10000; ++i) Arch::LoadShared<int>(Stage());
  if (!scene.faulty) Arch::SyncBlock();
  if (Tid() == 0) Arch::StoreShared(Stage(), 1);
}

// Writing one half of a cell must not forget who read the other.
void HalfOverwrittenThenTheRest(const Scene& scene) {
  Fill();
  if (Tid() == 1) Arch::LoadShared<int>(Stage() + 8);
  Arch::Uniform(0);
  if (Tid() == 0) Arch::StoreShared(Stage(), 1.0);
  if (!scene.faulty) Arch::SyncWarp();
  if (Tid() == 0) Arch::StoreShared(Stage() + 8, 1.0);
}

// One read that is ordered must not vouch for a later write.
void WrittenAgainAfterARead(const Scene& scene) {
  Fill();
  if (Tid() == 1) Arch::LoadShared<int>(Stage() + 4);
  Arch::Uniform(0);
  if (Tid() == 0) Arch::StoreShared(Stage(), 1);
  Arch::Uniform(0);
  if (Tid() == 1) Arch::LoadShared<int>(Stage() + (scene.faulty ? 0 : 4));
}

void LanesShareAByte(const Scene& scene) {
  Arch::StoreShared(Stage() + (scene.faulty ? Tid() / 2 : Tid()), int8_t{1});
}

void ShuffleOrdersNoMemory(const Scene& scene) {
  Arch::StoreShared(Stage() + 4 * Tid(), 1);
  Arch::Uniform(0);
  if (!scene.faulty) Arch::SyncWarp();
  Arch::LoadShared<int>(Stage());
}

void CopyNotWaitedFor(const Scene& scene) {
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

void CopyNotCommitted(const Scene& scene) {
  Arch::CopyAsync<4>(Stage() + 4 * Tid(), scene.words, 4);
  if (!scene.faulty) Arch::CommitCopies();
  Arch::WaitCopies<0>();
  Arch::LoadShared<int>(Stage() + 4 * Tid());
}

void CopyWaitedForAfterBarrier(const Scene& scene) {
  Arch::CopyAsync<16>(Stage() + 16 * Tid(), scene.words, 16);
  Arch::CommitCopies();
  if (!scene.faulty) Arch::WaitCopies<0>();
  Arch::SyncBlock();
  Arch::WaitCopies<0>();
  Arch::LoadMatrices<false>(Stage() + 16 * (31 - Tid()));
}

void EmptyCopyFromNowhere(const Scene& scene) {
  Arch::CopyAsync<4>(Stage() + 4 * Tid(), scene.faulty ? nullptr : scene.words,
                     0);
}

void CopyLongerThanItsSize(const Scene& scene) {
  Arch::CopyAsync<4>(Stage() + 4 * Tid(), scene.words, 4 + scene.faulty);
}

void BlocksWriteOneWord(const Scene& scene) {
  Arch::StoreGlobal(scene.words + (scene.faulty ? 0 : Arch::BlockIndex()), 1);
}

void BlockReadsAnothersWord(const Scene& scene) {
  if (Arch::BlockIndex() == 0) {
    Arch::StoreGlobal(scene.words, 1);
  } else {
    Arch::LoadGlobal(scene.words + !scene.faulty);
  }
}

// The last block to arrive reads what all have written.
void ReleaseMissesOtherWarps(const Scene& scene) {
  Arch::StoreGlobal(scene.words + 64 * (1 + Arch::BlockIndex()) + Tid(), 1);
  if (scene.faulty) {
    Arch::SyncWarp();
  } else {
    Arch::SyncBlock();
  }
  if (Tid() == 0) Arch::StoreShared(Stage(), Arch::AtomicAdd(scene.words, 1));
  Arch::SyncBlock();
  if (Arch::LoadShared<int>(Stage()) != 2) return;
  for (int block = 1; block <= 3; ++block)
    Arch::LoadGlobal(scene.words + 64 * block + Tid());
}

void AcquireMissesOtherThreads(const Scene& scene) {
  Arch::StoreGlobal(scene.words + 32 * (1 + Arch::BlockIndex()) + Tid(), 1);
  Arch::SyncWarp();
  const int earlier =
      Arch::Uniform(Tid() == 0 ? Arch::AtomicAdd(scene.words, 1) : 0);
  if (!scene.faulty) Arch::SyncWarp();
  if (earlier == 1)
    Arch::LoadGlobal(scene.words + 32 * (2 - Arch::BlockIndex()) + Tid());
}

// One thread's wait serves all who come after it.
void ReadBeforeEarlierLaunchEnds(const Scene& scene) {
  if (Tid() == 0) Arch::WaitForEarlierLaunch();
  if (!scene.faulty) Arch::SyncBlock();
  Arch::LoadGlobal(scene.words);
}

// Nothing promises that two blocks are resident together.
void SpinOnAnotherBlock(const Scene& scene) {
  Arch::AtomicAdd(scene.words, 1);
  while (Arch::AtomicAdd(scene.words, 0) < (scene.faulty ? 2 : 1)) {
  }
}

}  // namespace

std::vector<FaultCase> MemoryCases() {
  return {
      {"GlobalReadPastEnd",
       Rule::kOutOfBounds,
       "LoadGlobal",
       {},
       GlobalReadPastEnd},
      {"GlobalWriteBeforeStart",
       Rule::kOutOfBounds,
       "StoreGlobal",
       {},
       GlobalWriteBeforeStart},
      {"GlobalMisaligned",
       Rule::kMisaligned,
       "LoadGlobal",
       {},
       GlobalMisaligned},
      {"SharedPastEnd",
       Rule::kOutOfBounds,
       "StoreShared",
       {.shared_bytes = 128},
       SharedPastEnd},
      {"SharedBaseTakenAsAligned",
       Rule::kOutOfBounds,
       "StoreShared",
       {.shared_bytes = 1024 + 1008},
       SharedBaseTakenAsAligned},
      {"SharedMisaligned",
       Rule::kMisaligned,
       "StoreShared",
       {},
       SharedMisaligned},
      {"MatrixRowMisaligned",
       Rule::kMisaligned,
       "StoreMatrices",
       {},
       MatrixRowMisaligned},
      {"SharedUnwritten", Rule::kUnwritten, "LoadShared", {}, SharedUnwritten},
      {"ReadBeforeBarrier",
       Rule::kSharedRace,
       "LoadShared",
       {.threads = 64},
       ReadBeforeBarrier},
      {"OverwriteBeforeBarrier",
       Rule::kSharedRace,
       "StoreShared",
       {.threads = 64},
       OverwriteBeforeBarrier},
      {"OldReaderOutlivesPruning",
       Rule::kSharedRace,
       "StoreShared",
       {.threads = 64},
       OldReaderOutlivesPruning},
      {"HalfOverwrittenThenTheRest",
       Rule::kSharedRace,
       "StoreShared",
       {},
       HalfOverwrittenThenTheRest},
      {"WrittenAgainAfterARead",
       Rule::kSharedRace,
       "LoadShared",
       {},
       WrittenAgainAfterARead},
      {"LanesShareAByte",
       Rule::kSharedRace,
       "StoreShared",
       {},
       LanesShareAByte},
      {"ShuffleOrdersNoMemory",
       Rule::kSharedRace,
       "LoadShared",
       {},
       ShuffleOrdersNoMemory},
      {"CopyNotWaitedFor",
       Rule::kSharedRace,
       "LoadShared",
       {},
       CopyNotWaitedFor},
      {"CopyNotCommitted",
       Rule::kSharedRace,
       "LoadShared",
       {},
       CopyNotCommitted},
      {"CopyWaitedForAfterBarrier",
       Rule::kSharedRace,
       "LoadMatrices",
       {},
       CopyWaitedForAfterBarrier},
      {"EmptyCopyFromNowhere",
       Rule::kOutOfBounds,
       "CopyAsync",
       {},
       EmptyCopyFromNowhere},
      {"CopyLongerThanItsSize",
       Rule::kIllegalOperand,
       "CopyAsync",
       {},
       CopyLongerThanItsSize},
      {"BlocksWriteOneWord",
       Rule::kGlobalRace,
       "StoreGlobal",
       {.threads = 1, .blocks = 2},
       BlocksWriteOneWord},
      {"BlockReadsAnothersWord",
       Rule::kGlobalRace,
       "LoadGlobal",
       {.threads = 1, .blocks = 2},
       BlockReadsAnothersWord},
      {"ReleaseMissesOtherWarps",
       Rule::kGlobalRace,
       "LoadGlobal",
       {.threads = 64, .blocks = 3},
       ReleaseMissesOtherWarps},
      {"AcquireMissesOtherThreads",
       Rule::kGlobalRace,
       "LoadGlobal",
       {.blocks = 2},
       AcquireMissesOtherThreads},
      {"ReadBeforeEarlierLaunchEnds",
       Rule::kEarlyGlobalAccess,
       "LoadGlobal",
       {.dependent = true},
       ReadBeforeEarlierLaunchEnds},
      {"SpinOnAnotherBlock",
       Rule::kInstructionBudget,
       "AtomicAdd",
       {.threads = 1, .blocks = 2},
       SpinOnAnotherBlock},
  };
}

}  // namespace weft::sim
