#include "weft/platform/sim/amd_matrix.h"

#include <array>
#include <cstdint>
#include <cstring>
#include <span>

#include "weft/platform/sim/instruction.h"
#include "weft/platform/sim/matrix_unit.h"

namespace weft::sim::amd {
namespace {

constexpr int kSide = 16;
constexpr int kMaxDepth = 64;

struct Registers {
  const void* a;
  const void* b;
  void* c;
};

bool IsMfma(MatrixUnit unit) {
  return unit == MatrixUnit::kCdna2 || unit == MatrixUnit::kCdna3;
}

bool FlushesSubnormals(const MatrixInstruction& form) {
  return form.unit == MatrixUnit::kCdna2 && BytesOf(form.dtype) == 2;
}

Inputs InputsOf(const MatrixInstruction& form) {
  if (form.tf32) return Inputs::kTruncatedToTf32;
  return FlushesSubnormals(form) ? Inputs::kSubnormalsFlushed : Inputs::kExact;
}

Summation SummationOf(const MatrixInstruction& form) {
  if (form.dtype == DType::kI8) return Summation::kWrapped;
  if (form.dtype == DType::kF64) return Summation::kFusedF64;
  if (form.dtype == DType::kF32 && !form.tf32) return Summation::kFusedF32;
  return FlushesSubnormals(form) ? Summation::kFlushed : Summation::kNearest;
}

void CheckHalvesAgree(std::span<Thread> lanes, int bytes) {
  for (int lane = 0; lane < kSide; ++lane) {
    const auto& lower = OperandsOf<Registers>(lanes[lane]);
    const auto& upper = OperandsOf<Registers>(lanes[lane + kSide]);
    if (std::memcmp(lower.a, upper.a, bytes) != 0 ||
        std::memcmp(lower.b, upper.b, bytes) != 0) {
      Fail(lanes[lane + kSide], Rule::kIllegalOperand,
           "on RDNA3 lane %d must hold the same operands as lane %d",
           lane + kSide, lane);
    }
  }
}

template <class Sum>
void Multiply(const MatrixInstruction& form, std::span<Thread> lanes) {
  static thread_local std::array<double, size_t{kSide} * kMaxDepth> a;
  static thread_local std::array<double, size_t{kSide} * kMaxDepth> b;
  static thread_local std::array<double, size_t{kSide} * kSide> c;
  const int elements = form.OperandElements();
  const auto for_each_sum = [&](auto visit) {
    for (const Thread& lane : lanes) {
      auto* sums = static_cast<Sum*>(OperandsOf<Registers>(lane).c);
      for (int i = 0; i < form.SumElements(); ++i) {
        const Coord at = form.SumAt(lane.place.lane, i);
        visit(sums[i], c[at.row * kSide + at.col]);
      }
    }
  };

  for (const Thread& lane : lanes) {
    std::array<double, kSide> own_a;
    std::array<double, kSide> own_b;
    const auto& registers = OperandsOf<Registers>(lane);
    Widen(form.dtype, InputsOf(form), registers.a, elements, own_a.data());
    Widen(form.dtype, InputsOf(form), registers.b, elements, own_b.data());
    for (int i = 0; i < elements; ++i) {
      const Coord at = form.OperandAt(lane.place.lane, i);
      a[at.row * form.depth + at.col] = own_a[i];
      b[at.col * kSide + at.row] = own_b[i];
    }
  }
  for_each_sum([](Sum held, double& sum) { sum = held; });
  MultiplyAccumulate({kSide, kSide, form.depth}, SummationOf(form), a.data(),
                     b.data(), c.data());
  for_each_sum([](Sum& held, double sum) { held = static_cast<Sum>(sum); });
}

}  // namespace

int MatrixInstruction::Lanes() const { return IsMfma(unit) ? 64 : 32; }

int MatrixInstruction::OperandElements() const {
  return unit == MatrixUnit::kRdna3 ? depth : kSide * depth / Lanes();
}

Coord MatrixInstruction::OperandAt(int lane, int element) const {
  const int group = lane / kSide;
  if (unit == MatrixUnit::kRdna3) return {lane % kSide, element};
  if (unit == MatrixUnit::kRdna4 && BytesOf(dtype) == 2) {
    return {lane % kSide, 8 * (element / 4) + 4 * group + element % 4};
  }
  return {lane % kSide, OperandElements() * group + element};
}

Coord MatrixInstruction::SumAt(int lane, int element) const {
  const int group = lane / kSide;
  if (unit == MatrixUnit::kRdna3) return {2 * element + group, lane % kSide};
  if (unit == MatrixUnit::kRdna4) return {8 * group + element, lane % kSide};
  if (dtype == DType::kF64) return {group + 4 * element, lane % kSide};
  return {4 * group + element, lane % kSide};
}

void MatrixInstruction::Execute(const void* a, const void* b, void* c,
                                Site site) const {
  Thread& thread = Begin("Multiply", site);
  Registers own = {a, b, c};
  Collective(thread, thread.warp->team, own, [&](std::span<Thread> lanes) {
    ++CountsOf(thread).matrix_instructions;
    if (unit == MatrixUnit::kRdna3) {
      CheckHalvesAgree(lanes, depth * BytesOf(dtype));
    }
    if (dtype == DType::kI8) return Multiply<int32_t>(*this, lanes);
    if (dtype == DType::kF64) return Multiply<double>(*this, lanes);
    Multiply<float>(*this, lanes);
  });
}

}  // namespace weft::sim::amd
