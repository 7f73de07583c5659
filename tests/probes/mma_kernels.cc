// Probe kernels for each `Mma<T>` that an architecture has. Registers come and
// go as they are; the host arranges them.

#include <cstdint>
#include <type_traits>

#include "weft/platform/numeric.h"
#include "weft/tests/probes/probe_source.h"

namespace weft::probes {
namespace {

template <class T>
constexpr KernelInfo MmaInfo(KernelName stem) {
  return ProbeInfo(
      stem << (std::is_same_v<T, Tf32> ? "tf32" : NameOf(kDTypeOf<T>)),
      Arch::kWarpSize);
}

// The input holds every lane's lhs registers, then the rhs's, then the sums.
template <class T>
struct Multiply : Base {
  static constexpr KernelInfo kInfo = MmaInfo<T>("mma_");
  static WEFT_DEVICE void Run(const Params& params) {
    using Mma = Arch::Mma<T>;
    constexpr int kRhsStart = Arch::kWarpSize * Mma::Lhs::kSize;
    constexpr int kRhsEnd = kRhsStart + Arch::kWarpSize * Mma::Rhs::kSize;
    constexpr int kSumsStart = kRhsEnd * sizeof(T) / sizeof(SumOf<T>);
    typename Mma::Lhs lhs;
    typename Mma::Rhs rhs;
    typename Mma::Sums sums;
    LoadRegisters<Mma::Lhs::kSize>(lhs, params.In<T>());
    LoadRegisters<Mma::Rhs::kSize>(rhs, params.In<T>(kRhsStart));
    LoadRegisters<Mma::Sums::kSize>(sums, params.In<SumOf<T>>(kSumsStart));
    Mma::Multiply(lhs, rhs, sums);
    StoreRegisters<Mma::Sums::kSize>(params.Out<SumOf<T>>(), sums);
  }
};

// (operand) Reports where kernels believe each register of the lhs, the rhs or
// the sums to lie.
template <class T>
struct Describe : Base {
  static constexpr KernelInfo kInfo = MmaInfo<T>("describe_mma_");
  static WEFT_DEVICE void Run(const Params& params) {
    using Mma = Arch::Mma<T>;
    const int lane = Arch::LaneIndex();
    const int operand = params.Argument(0);
    const int count = operand == 0   ? Mma::Lhs::kSize
                      : operand == 1 ? Mma::Rhs::kSize
                                     : Mma::Sums::kSize;
    for (int i = 0; i < count; ++i) {
      const Coord at = operand == 0   ? Mma::LhsCoord(lane, i)
                       : operand == 1 ? Mma::RhsCoord(lane, i)
                                      : Mma::SumCoord(lane, i);
      Arch::StoreGlobal(params.Out<Vector<int32_t, 2>>(lane * count + i),
                        Vector<int32_t, 2>{{{at.row, at.col}}});
    }
  }
};

template <class T, int kDepth>
struct ExportMma : ExportEach<Multiply<T>, Describe<T>> {};
template <class T>
struct ExportMma<T, 0> {};

constexpr WarpMatrixShapes kShapes = Arch::kFacts.warp_matrix;

struct Kernels : ExportMma<F16, kShapes.half.k>,
                 ExportMma<Bf16, kShapes.half.k>,
                 ExportMma<Tf32, kShapes.tf32.k>,
                 ExportMma<float, kShapes.f32.k>,
                 ExportMma<double, kShapes.f64.k>,
                 ExportMma<int8_t, kShapes.i8.k>,
                 ExportMma<FineFp8, kShapes.fp8.k>,
                 ExportMma<CoarseFp8, kShapes.fp8.k> {};
const Kernels kernels;

}  // namespace
}  // namespace weft::probes
