// Faults of wgmma and setmaxnreg.

#include <cstdint>
#include <vector>

#include "weft/tests/platform/sim/tiny_kernel.h"

namespace weft::sim {
namespace {

using Wgmma = Arch::Wgmma<Bf16, 8>;

// 64 swizzled rows at Stage(), which serve as both operands.
uint64_t Operand() {
  return Wgmma::Descriptor(128, 1024, 16) +
         Wgmma::DescriptorStart(Stage().bytes);
}

void WriteOperands(bool fence = true) {
  for (int i = 0; i < 4; ++i)
    Arch::StoreShared(Stage() + 16 * (4 * Tid() + i), Vector<int, 4>{});
  if (fence) Arch::FenceAsyncProxy();
  Arch::SyncBlock();
}

void Issue(Wgmma::Sums& sums, bool accumulate, uint64_t rhs = Operand()) {
  Wgmma::Multiply<false, false>(Operand(), rhs, sums, accumulate);
  Arch::CommitWgmma();
}

void Start(Wgmma::Sums& sums, bool accumulate, uint64_t rhs = Operand()) {
  Arch::FenceWgmma();
  Issue(sums, accumulate, rhs);
}

void MultiplyOnce(uint64_t rhs) {
  Wgmma::Sums sums;
  Start(sums, false, rhs);
  Arch::WaitWgmma<0>();
}

void OperandsNotFenced(const Scene& scene) {
  WriteOperands(!scene.faulty);
  MultiplyOnce(Operand());
}

// Each warp's wait covers only its own part.
void OperandsOverwrittenInFlight(const Scene& scene) {
  WriteOperands();
  MultiplyOnce(Operand());
  if (!scene.faulty) Arch::SyncBlock();
  if (Tid() == 0) Arch::StoreShared(Stage(), 1);
}

void StageRefilledInFlight(const Scene& scene) {
  InitBarriers(1);
  WriteOperands();
  Wgmma::Sums sums;
  Start(sums, false);
  if (!scene.faulty) Arch::WaitWgmma<0>();
  Arch::SyncBlock();
  if (Tid() == 0) StartLoad(scene);
  Arch::WaitBarrier(Full(), 0);
}

void FirstWgmmaNotFenced(const Scene& scene) {
  WriteOperands();
  Wgmma::Sums sums;
  if (!scene.faulty) Arch::FenceWgmma();
  Issue(sums, false);
  Arch::WaitWgmma<0>();
}

void SumsWrittenAfterFence(const Scene& scene) {
  WriteOperands();
  Wgmma::Sums sums = {};
  Arch::FenceWgmma();
  sums[0] = 1;
  Arch::Pin(sums);
  if (!scene.faulty) Arch::FenceWgmma();
  Issue(sums, true);
  Arch::WaitWgmma<0>();
}

void SumsNotPinnedBeforeFence(const Scene& scene) {
  WriteOperands();
  Wgmma::Sums sums = {};
  if (!scene.faulty) Arch::Pin(sums);
  Start(sums, true);
  Arch::WaitWgmma<0>();
}

void SumsReadInFlight(const Scene& scene) {
  WriteOperands();
  Wgmma::Sums sums;
  Start(sums, false);
  Issue(sums, true);
  if (scene.faulty) {
    Arch::WaitWgmma<1>();
  } else {
    Arch::WaitWgmma<0>();
  }
  Arch::Pin(sums);
  Arch::StoreGlobal(scene.words + Tid(), BitCast<int>(sums[0]));
}

void SumsNotPinnedAfterWait(const Scene& scene) {
  WriteOperands();
  Wgmma::Sums sums;
  Start(sums, false);
  Arch::Pin(sums);
  Arch::WaitWgmma<0>();
  if (!scene.faulty) Arch::Pin(sums);
  Arch::StoreGlobal(scene.words + Tid(), BitCast<int>(sums[0]));
}

void LhsWrittenInFlight(const Scene& scene) {
  WriteOperands();
  Wgmma::Sums sums;
  Wgmma::LhsRegisters lhs = {};
  Arch::Pin(lhs);
  Arch::FenceWgmma();
  Wgmma::Multiply<false, false>(lhs, Operand(), sums, false);
  Arch::CommitWgmma();
  if (!scene.faulty) Arch::WaitWgmma<0>();
  Arch::Pin(lhs);
  lhs[0] = 1;
}

void ExitDuringWgmma(const Scene& scene) {
  WriteOperands();
  Wgmma::Sums sums;
  Start(sums, false);
  if (!scene.faulty) Arch::WaitWgmma<0>();
}

void WarpSkipsWgmma(const Scene& scene) {
  WriteOperands();
  if (!scene.faulty || Tid() < 96) MultiplyOnce(Operand());
}

void DescriptorsDifferByWarp(const Scene& scene) {
  WriteOperands();
  MultiplyOnce(Operand() + (scene.faulty && Tid() >= 96 ? 2 : 0));
}

void DescriptorHasBaseOffset(const Scene& scene) {
  WriteOperands();
  MultiplyOnce(Operand() | uint64_t{scene.faulty} << 49);
}

void SwizzlePatternMisaligned(const Scene& scene) {
  WriteOperands();
  MultiplyOnce(Operand() + (scene.faulty ? 512 : 1024) / 16);
}

void DescriptorStepsPastRow(const Scene& scene) {
  WriteOperands();
  MultiplyOnce(Operand() + (scene.faulty ? 112 : 96) / 16);
}

void DescriptorOutsideBlock(const Scene& scene) {
  WriteOperands();
  MultiplyOnce(Operand() + (scene.faulty ? 32768 : 0) / 16);
}

// Three warpgroups start with 168 each.
void RegistersOverBudget(const Scene& scene) {
  if (Tid() >= 128) return Arch::GrowRegisters<232>();
  if (scene.faulty) return Arch::ShrinkRegisters<48>();
  Arch::ShrinkRegisters<40>();
}

void ShrinkThatGrows(const Scene& scene) {
  if (scene.faulty) return Arch::ShrinkRegisters<176>();
  Arch::ShrinkRegisters<168>();
}

void RegistersSetTwiceWithoutBarrier(const Scene& scene) {
  Arch::ShrinkRegisters<40>();
  if (!scene.faulty) Arch::SyncBlock();
  Arch::GrowRegisters<48>();
}

}  // namespace

std::vector<FaultCase> WarpgroupCases() {
  return {
      {"OperandsNotFenced",
       Rule::kProxyFence,
       "Wgmma",
       {.threads = 128},
       OperandsNotFenced},
      {"OperandsOverwrittenInFlight",
       Rule::kSharedRace,
       "StoreShared",
       {.threads = 128},
       OperandsOverwrittenInFlight},
      {"StageRefilledInFlight",
       Rule::kSharedRace,
       "LoadBox",
       {.threads = 128},
       StageRefilledInFlight},
      {"FirstWgmmaNotFenced",
       Rule::kWgmmaFence,
       "Wgmma",
       {.threads = 128},
       FirstWgmmaNotFenced},
      {"SumsWrittenAfterFence",
       Rule::kWgmmaFence,
       "Wgmma",
       {.threads = 128},
       SumsWrittenAfterFence},
      {"SumsNotPinnedBeforeFence",
       Rule::kUnpinnedRegisters,
       "Wgmma",
       {.threads = 128},
       SumsNotPinnedBeforeFence},
      {"SumsReadInFlight",
       Rule::kRegistersInFlight,
       "a register's use",
       {.threads = 128},
       SumsReadInFlight},
      {"SumsNotPinnedAfterWait",
       Rule::kUnpinnedRegisters,
       "a register's use",
       {.threads = 128},
       SumsNotPinnedAfterWait},
      {"LhsWrittenInFlight",
       Rule::kRegistersInFlight,
       "a register's use",
       {.threads = 128},
       LhsWrittenInFlight},
      {"ExitDuringWgmma",
       Rule::kEarlyExit,
       "Wgmma",
       {.threads = 128},
       ExitDuringWgmma},
      {"WarpSkipsWgmma",
       Rule::kDivergence,
       "Wgmma",
       {.threads = 128},
       WarpSkipsWgmma},
      {"DescriptorsDifferByWarp",
       Rule::kDivergence,
       "Wgmma",
       {.threads = 128},
       DescriptorsDifferByWarp},
      {"DescriptorHasBaseOffset",
       Rule::kIllegalOperand,
       "Wgmma",
       {.threads = 128},
       DescriptorHasBaseOffset},
      {"SwizzlePatternMisaligned",
       Rule::kIllegalOperand,
       "Wgmma",
       {.threads = 128},
       SwizzlePatternMisaligned},
      {"DescriptorStepsPastRow",
       Rule::kIllegalOperand,
       "Wgmma",
       {.threads = 128},
       DescriptorStepsPastRow},
      {"DescriptorOutsideBlock",
       Rule::kOutOfBounds,
       "Wgmma",
       {.threads = 128},
       DescriptorOutsideBlock},
      {"RegistersOverBudget",
       Rule::kRegisterBudget,
       "GrowRegisters",
       {.threads = 384},
       RegistersOverBudget},
      {"ShrinkThatGrows",
       Rule::kRegisterBudget,
       "ShrinkRegisters",
       {.threads = 384},
       ShrinkThatGrows},
      {"RegistersSetTwiceWithoutBarrier",
       Rule::kRegisterBudget,
       "GrowRegisters",
       {.threads = 128},
       RegistersSetTwiceWithoutBarrier},
  };
}

}  // namespace weft::sim
