// Probe kernels for wgmma. Registers, descriptors and shared memory come as
// they are; the host arranges them.

#include <cstdint>

#include "weft/platform/numeric.h"
#include "weft/tests/probes/probe_source.h"

namespace weft::probes {
namespace {

// (image bytes, lhs descriptor, rhs descriptor, accumulate, repeats)
// Descriptors count from the image's start. The input holds the image, the lhs
// registers and the sums. kLhs and kRhs give each operand's contiguous axis, or
// 'r' for registers. Each repeat is a group, issued while the last still runs.
template <class T, int kColumns, char kLhs, char kRhs>
struct Multiply : Base {
  static constexpr char kForm[] = {'_', kLhs, kRhs, '\0'};
  static constexpr KernelInfo kInfo = ProbeInfo(
      KernelName("wgmma_") << NameOf(kDTypeOf<T>) << "_n" << kColumns << kForm);
  using Wgmma = Arch::Wgmma<T, kColumns>;

  static WEFT_DEVICE void Run(const Params& params) {
    const int words = params.Argument(0) / 4;
    FillImage(params, params.Argument(0));
    typename Wgmma::Sums sums;
    LoadRegisters<kColumns / 2>(sums,
                                params.In<SumOf<T>>(words + 4 * kProbeThreads));
    if constexpr (kLhs == 'r') {
      typename Wgmma::LhsRegisters lhs;
      LoadRegisters<4>(lhs, params.In<uint32_t>(words));
      Arch::Pin(lhs);
      Accumulate(params, lhs, sums);
    } else {
      Accumulate(params, Descriptor(params, 1), sums);
    }
    StoreRegisters<kColumns / 2>(params.Out<SumOf<T>>(), sums);
  }

  static WEFT_DEVICE uint64_t Descriptor(const Params& params, int argument) {
    return static_cast<uint64_t>(params.arguments[argument]) +
           Wgmma::DescriptorStart(Image().bytes);
  }

  template <class Lhs>
  static WEFT_DEVICE void Accumulate(const Params& params, const Lhs& lhs,
                                     typename Wgmma::Sums& sums) {
    Arch::Pin(sums);
    WEFT_ROLLED
    for (int i = 0; i < params.Argument(4); ++i) {
      Arch::FenceWgmma();
      Wgmma::template Multiply<kLhs == 'm', kRhs == 'n'>(
          lhs, Descriptor(params, 2), sums, i > 0 || params.Argument(3) != 0);
      Arch::CommitWgmma();
      Arch::WaitWgmma<1>();
    }
    Arch::WaitWgmma<0>();
    Arch::Pin(sums);
  }
};

const ExportEach<Multiply<Bf16, 64, 'k', 'k'>, Multiply<Bf16, 64, 'm', 'k'>,
                 Multiply<Bf16, 64, 'r', 'k'>, Multiply<Bf16, 128, 'k', 'n'>,
                 Multiply<Bf16, 128, 'm', 'n'>, Multiply<Bf16, 128, 'r', 'n'>>
    every_form;
const ExportEach<Multiply<Bf16, 8, 'k', 'k'>, Multiply<Bf16, 32, 'r', 'k'>,
                 Multiply<Bf16, 200, 'k', 'k'>, Multiply<Bf16, 256, 'k', 'k'>>
    other_widths;
const ExportEach<Multiply<F16, 64, 'k', 'k'>, Multiply<F16, 64, 'r', 'k'>>
    other_type;
const ExportEach<Multiply<E4m3, 64, 'k', 'k'>, Multiply<E4m3, 8, 'k', 'k'>,
                 Multiply<E4m3, 32, 'k', 'k'>, Multiply<E4m3, 256, 'k', 'k'>,
                 Multiply<E5m2, 64, 'k', 'k'>, Multiply<int8_t, 64, 'k', 'k'>,
                 Multiply<int8_t, 24, 'k', 'k'>, Multiply<int8_t, 32, 'k', 'k'>,
                 Multiply<int8_t, 256, 'k', 'k'>>
    byte_types;

}  // namespace
}  // namespace weft::probes
