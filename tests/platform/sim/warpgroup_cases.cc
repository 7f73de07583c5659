// Faults of wgmma and setmaxnreg.

#include <cstdint>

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
  for (int i = 0; i < 4; ++i) {
    Arch::StoreShared(Stage() + 16 * (4 * Tid() + i), Vector<int, 4>{});
  }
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

FAULT_CASE(OperandsNotFenced, kProxyFence, "Wgmma", .threads = 128) {
  WriteOperands(!scene.faulty);
  MultiplyOnce(Operand());
}

// Each warp's wait covers only its own part.
FAULT_CASE(OperandsOverwrittenInFlight, kSharedRace, "StoreShared",
           .threads = 128) {
  WriteOperands();
  MultiplyOnce(Operand());
  if (!scene.faulty) Arch::SyncBlock();
  if (Tid() == 0) Arch::StoreShared(Stage(), 1);
}

FAULT_CASE(StageRefilledInFlight, kSharedRace, "LoadBox", .threads = 128) {
  InitBarriers(1);
  WriteOperands();
  Wgmma::Sums sums;
  Start(sums, false);
  if (!scene.faulty) Arch::WaitWgmma<0>();
  Arch::SyncBlock();
  if (Tid() == 0) StartLoad(scene);
  Arch::WaitBarrier(Full(), 0);
}

FAULT_CASE(FirstWgmmaNotFenced, kWgmmaFence, "Wgmma", .threads = 128) {
  WriteOperands();
  Wgmma::Sums sums;
  if (!scene.faulty) Arch::FenceWgmma();
  Issue(sums, false);
  Arch::WaitWgmma<0>();
}

FAULT_CASE(SumsWrittenAfterFence, kWgmmaFence, "Wgmma", .threads = 128) {
  WriteOperands();
  Wgmma::Sums sums = {};
  Arch::FenceWgmma();
  sums[0] = 1;
  Arch::Pin(sums);
  if (!scene.faulty) Arch::FenceWgmma();
  Issue(sums, true);
  Arch::WaitWgmma<0>();
}

FAULT_CASE(SumsNotPinnedBeforeFence, kUnpinnedRegisters, "Wgmma",
           .threads = 128) {
  WriteOperands();
  Wgmma::Sums sums = {};
  if (!scene.faulty) Arch::Pin(sums);
  Start(sums, true);
  Arch::WaitWgmma<0>();
}

FAULT_CASE(SumsReadInFlight, kRegistersInFlight, "a register's use",
           .threads = 128) {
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

FAULT_CASE(SumsNotPinnedAfterWait, kUnpinnedRegisters, "a register's use",
           .threads = 128) {
  WriteOperands();
  Wgmma::Sums sums;
  Start(sums, false);
  Arch::Pin(sums);
  Arch::WaitWgmma<0>();
  if (!scene.faulty) Arch::Pin(sums);
  Arch::StoreGlobal(scene.words + Tid(), BitCast<int>(sums[0]));
}

FAULT_CASE(LhsWrittenInFlight, kRegistersInFlight, "a register's use",
           .threads = 128) {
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

FAULT_CASE(ExitDuringWgmma, kEarlyExit, "Wgmma", .threads = 128) {
  WriteOperands();
  Wgmma::Sums sums;
  Start(sums, false);
  if (!scene.faulty) Arch::WaitWgmma<0>();
}

FAULT_CASE(WarpSkipsWgmma, kDivergence, "Wgmma", .threads = 128) {
  WriteOperands();
  if (!scene.faulty || Tid() < 96) MultiplyOnce(Operand());
}

FAULT_CASE(DescriptorsDifferByWarp, kDivergence, "Wgmma", .threads = 128) {
  WriteOperands();
  MultiplyOnce(Operand() + (scene.faulty && Tid() >= 96 ? 2 : 0));
}

FAULT_CASE(DescriptorHasBaseOffset, kIllegalOperand, "Wgmma", .threads = 128) {
  WriteOperands();
  MultiplyOnce(Operand() | uint64_t{scene.faulty} << 49);
}

FAULT_CASE(SwizzlePatternMisaligned, kIllegalOperand, "Wgmma", .threads = 128) {
  WriteOperands();
  MultiplyOnce(Operand() + (scene.faulty ? 512 : 1024) / 16);
}

FAULT_CASE(DescriptorStepsPastRow, kIllegalOperand, "Wgmma", .threads = 128) {
  WriteOperands();
  MultiplyOnce(Operand() + (scene.faulty ? 112 : 96) / 16);
}

FAULT_CASE(DescriptorOutsideBlock, kOutOfBounds, "Wgmma", .threads = 128) {
  WriteOperands();
  MultiplyOnce(Operand() + (scene.faulty ? 32768 : 0) / 16);
}

// Three warpgroups start with 168 each.
FAULT_CASE(RegistersOverBudget, kRegisterBudget, "GrowRegisters",
           .threads = 384) {
  if (Tid() >= 128) return Arch::GrowRegisters<232>();
  if (scene.faulty) return Arch::ShrinkRegisters<48>();
  Arch::ShrinkRegisters<40>();
}

FAULT_CASE(ShrinkThatGrows, kRegisterBudget, "ShrinkRegisters",
           .threads = 384) {
  if (scene.faulty) return Arch::ShrinkRegisters<176>();
  Arch::ShrinkRegisters<168>();
}

FAULT_CASE(RegistersSetTwiceWithoutBarrier, kRegisterBudget, "GrowRegisters",
           .threads = 128) {
  Arch::ShrinkRegisters<40>();
  if (!scene.faulty) Arch::SyncBlock();
  Arch::GrowRegisters<48>();
}

}  // namespace
}  // namespace weft::sim
