// Probe kernels for AMD's own instructions.

#include <cstdint>
#include <type_traits>

#include "weft/platform/global_range.h"
#include "weft/tests/probes/probe_source.h"

namespace weft::probes {
namespace {

// The input's first bytes, as many as the first argument says.
WEFT_DEVICE GlobalRange RangeOf(const ProbeParams& params) {
  return {params.input, static_cast<uint32_t>(params.Argument(0))};
}

// (bytes of range, offset) Thread t loads item t from that offset on.
template <int kBytes>
struct LoadRange : Base {
  static constexpr KernelInfo kInfo =
      ProbeInfo(KernelName("load_range_") << kBytes);
  static WEFT_DEVICE void Run(const Params& params) {
    using Item = Vector<uint32_t, kBytes / 4>;
    const int thread = Arch::ThreadIndex();
    const auto offset = static_cast<uint32_t>(params.arguments[1]);
    Arch::StoreGlobal(
        params.Out<Item>(thread),
        Arch::LoadRange<Item>(RangeOf(params), offset + kBytes * thread));
  }
};

// Each thread passes a chunk to one in another warp.
struct Rendezvous : Base {
  static constexpr KernelInfo kInfo = ProbeInfo("rendezvous");
  static WEFT_DEVICE void Run(const Params& params) {
    const int other = Arch::ThreadIndex() ^ (kProbeThreads / 2);
    Arch::StoreShared(Image() + 16 * other,
                      Arch::LoadGlobal(params.In<Chunk>(other)));
    Arch::SetPriority<1>();
    Arch::WaitShared();
    Arch::Rendezvous();
    DumpImage(params, 16 * kProbeThreads);
  }
};

// (bytes of range, offset) As LoadRange, but over an image of other bytes, and
// with each pair of lanes swapped. A second copy is left pending behind it.
template <class Cdna, int kBytes>
struct CopyInLaneOrder : Base {
  static constexpr KernelInfo kInfo =
      ProbeInfo(KernelName("copy_in_lane_order_") << kBytes);
  static WEFT_DEVICE void Run(const Params& params) {
    constexpr int kAll = kBytes * kProbeThreads;
    const int thread = Cdna::ThreadIndex();
    const SharedAddress to = Image() + Cdna::Uniform(thread) * kBytes;
    const uint32_t offset =
        static_cast<uint32_t>(params.arguments[1]) + kBytes * (thread ^ 1);
    FillImage(params, kAll);
    Cdna::template CopyInLaneOrder<kBytes>(to, RangeOf(params), offset);
    Cdna::template CopyInLaneOrder<kBytes>(to + kAll, RangeOf(params), offset);
    Cdna::template WaitGlobal<1>();
    Cdna::Rendezvous();
    DumpImage(params, kAll);
    Cdna::template WaitGlobal<0>();
  }
};

// The input holds an image of 8-byte runs, then the run that each thread names.
template <class Cdna>
struct LoadTransposed : Base {
  static constexpr KernelInfo kInfo = ProbeInfo("load_transposed");
  static WEFT_DEVICE void Run(const Params& params) {
    const int thread = Cdna::ThreadIndex();
    FillImage(params, 8 * kProbeThreads);
    const int run =
        Cdna::LoadGlobal(params.In<int32_t>(2 * kProbeThreads + thread));
    Cdna::StoreGlobal(params.Out<Vector<F16, 4>>(thread),
                      Cdna::template LoadTransposed<F16>(Image() + 8 * run));
  }
};

template <bool kWanted, class K>
using ExportIf = std::conditional_t<kWanted, Export<K>, int>;
constexpr int kCopyBytes = Arch::kFacts.async_copy_bytes;

const ExportEach<LoadRange<8>, LoadRange<16>, Rendezvous> kKernels;
[[maybe_unused]] const ExportIf<kCopyBytes >= 4, CopyInLaneOrder<Arch, 4>>
    kNarrow{};
[[maybe_unused]] const ExportIf<kCopyBytes == 16, CopyInLaneOrder<Arch, 16>>
    kWide{};
[[maybe_unused]] const ExportIf<Arch::kFacts.has_transposing_load,
                                LoadTransposed<Arch>> kTransposed{};

}  // namespace
}  // namespace weft::probes
