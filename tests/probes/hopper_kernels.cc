// Probe kernels for the instructions that came with sm90, but for wgmma.

#include <cstdint>

#include "weft/tests/probes/probe_source.h"

namespace weft::probes {
namespace {

// The input holds each thread's four registers, then the row that each names.
template <bool kTransposed>
struct StoreMatrices : Base {
  static constexpr KernelInfo kInfo =
      ProbeInfo(kTransposed ? "stmatrix_trans" : "stmatrix");
  static WEFT_DEVICE void Run(const Params& params) {
    Array<uint32_t, 4> registers;
    LoadRegisters<4>(registers, params.In<uint32_t>());
    const int row = Arch::LoadGlobal(
        params.In<int32_t>(4 * kProbeThreads + Arch::ThreadIndex()));
    Arch::StoreMatrices<kTransposed>(Image() + 16 * row, registers);
    Arch::SyncBlock();
    DumpImage(params, 16 * kProbeThreads);
  }
};

// Each warp reports how many lanes won the first of two elections, and both.
struct Elect : Base {
  static constexpr KernelInfo kInfo = ProbeInfo("elect");
  static WEFT_DEVICE void Run(const Params& params) {
    const int first = Arch::ElectLane() ? 1 : 0;
    const int both = Arch::ElectLane() ? first : 0;
    Array<int32_t, 2> winners = {};
    for (int lane = 0; lane < Arch::kWarpSize; ++lane) {
      winners[0] += Arch::Shuffle(first, lane);
      winners[1] += Arch::Shuffle(both, lane);
    }
    StoreRegisters<2>(params.Out<int32_t>(), winners);
  }
};

// Carries a word per thread across the register split of a tuned kernel.
struct SplitRegisters : Base {
  static constexpr KernelInfo kInfo = ProbeInfo("setmaxnreg", 384);
  static WEFT_DEVICE void Run(const Params& params) {
    const int thread = Arch::ThreadIndex();
    const int32_t word = Arch::LoadGlobal(params.In<int32_t>(thread));
    if (Arch::Uniform(thread / kWarpgroupThreads) == 0) {
      Arch::ShrinkRegisters<40>();
    } else {
      Arch::GrowRegisters<232>();
    }
    Arch::StoreGlobal(params.Out<int32_t>(thread), word);
  }
};

// Adds one to each word of the output, having let the next launch start.
struct Dependent : Base {
  static constexpr KernelInfo kInfo = ProbeInfo("dependent");
  static WEFT_DEVICE void Run(const Params& params) {
    Arch::AllowLaterLaunch();
    Arch::WaitForEarlierLaunch();
    auto* const word = params.Out<int32_t>(Arch::BlockIndex() * kProbeThreads +
                                           Arch::ThreadIndex());
    Arch::StoreGlobal(word, Arch::LoadGlobal(word) + 1);
  }
};

// Gives every block of the cluster a barrier that all may use.
WEFT_DEVICE void InitClusterBarrier(int arrivals) {
  if (Arch::ThreadIndex() == 0) {
    Arch::InitBarrier(Base::Barrier(), arrivals);
    Arch::FenceBarrierInit();
  }
  Arch::MeetCluster();
}

// Each block emits the chunks that the next block in its cluster of four sends.
struct ReadNeighbour : Base {
  static constexpr KernelInfo kInfo =
      ProbeInfo("read_neighbour", kProbeThreads, 4);
  static WEFT_DEVICE void Run(const Params& params) {
    const int chunk = Arch::BlockIndex() * kProbeThreads + Arch::ThreadIndex();
    const SharedAddress mine = Image() + 16 * Arch::ThreadIndex();
    InitClusterBarrier(kProbeThreads);
    Arch::SendInCluster(mine, (Arch::ClusterRank() + 3) % 4,
                        Arch::LoadGlobal(params.In<Chunk>(chunk)), Barrier());
    Arch::ArriveExpecting(Barrier(), 16);
    Arch::WaitForSent(Barrier(), 0);
    Arch::StoreGlobal(params.Out<Chunk>(chunk), Arch::LoadShared<Chunk>(mine));
  }
};

// Block r of a cluster of four needs r + 1 arrivals from the block before it,
// and then reports its rank. An arrival at the wrong block leaves one waiting.
struct SignalNeighbour : Base {
  static constexpr KernelInfo kInfo =
      ProbeInfo("signal_neighbour", kProbeThreads, 4);
  static WEFT_DEVICE void Run(const Params& params) {
    const int rank = Arch::ClusterRank();
    const int next = (rank + 1) % 4;
    InitClusterBarrier(rank + 1);
    if (Arch::ThreadIndex() <= next) Arch::ArriveInCluster(Barrier(), next);
    Arch::WaitBarrier(Barrier(), 0);
    if (Arch::ThreadIndex() == 0) {
      Arch::StoreGlobal(params.Out<int32_t>(Arch::BlockIndex()), rank);
    }
    Arch::SyncCluster();
  }
};

// The bulk copies all take (image bytes, offset in it, bytes copied, ...).
struct BulkProbe : Base {
  static WEFT_DEVICE SharedAddress Place(const Params& params) {
    return Image() + params.Argument(1);
  }
  // (..., five coordinates)
  static WEFT_DEVICE Arch::BoxCoord At(const Params& params) {
    return {{params.Argument(3), params.Argument(4), params.Argument(5),
             params.Argument(6), params.Argument(7)}};
  }

  // Fills the image, lets one thread `issue` a load, and dumps the result.
  template <class Issue>
  static WEFT_DEVICE void Load(const Params& params, bool receives,
                               Issue issue) {
    FillImage(params, params.Argument(0));
    InitClusterBarrier(1);
    if (Arch::ThreadIndex() == 0) {
      Arch::ArriveExpecting(Barrier(), receives ? params.Argument(2) : 0);
      issue();
    }
    Arch::WaitBarrier(Barrier(), 0);
    DumpImage(params, params.Argument(0));
    Arch::SyncCluster();
  }
};

// The bytes come from behind the image in the input.
template <bool kEvictFirst>
struct LoadBulk : BulkProbe {
  static constexpr KernelInfo kInfo =
      ProbeInfo(kEvictFirst ? "load_bulk_evict_first" : "load_bulk");
  static WEFT_DEVICE void Run(const Params& params) {
    Load(params, true, [&] {
      Arch::PrefetchBulk(params.In<char>(params.Argument(0)),
                         params.Argument(2));
      Arch::LoadBulk<kEvictFirst>(Place(params),
                                  params.In<char>(params.Argument(0)),
                                  params.Argument(2), Barrier());
    });
  }
};

template <bool kEvictFirst>
struct LoadBox : BulkProbe {
  static constexpr KernelInfo kInfo =
      ProbeInfo(kEvictFirst ? "load_box_evict_first" : "load_box");
  static WEFT_DEVICE void Run(const Params& params) {
    Load(params, true, [&] {
      Arch::PrefetchTensorMap(params.map);
      Arch::PrefetchBox(params.map, At(params));
      Arch::LoadBox<kEvictFirst>(Place(params), params.map, At(params),
                                 Barrier());
    });
  }
};

// (..., mask) The last block of a cluster of four sends to those in the mask.
struct MulticastBox : BulkProbe {
  static constexpr KernelInfo kInfo =
      ProbeInfo("multicast_box", kProbeThreads, 4);
  static WEFT_DEVICE void Run(const Params& params) {
    const auto mask = static_cast<uint16_t>(params.Argument(8));
    Load(params, (mask >> Arch::ClusterRank() & 1) != 0, [&] {
      if (Arch::ClusterRank() != 3) return;
      Arch::MulticastBox(Place(params), params.map, At(params), Barrier(),
                         mask);
    });
  }
};

// Spoils the box as soon as the wait allows it.
struct StoreBox : BulkProbe {
  static constexpr KernelInfo kInfo = ProbeInfo("store_box");
  static WEFT_DEVICE void Run(const Params& params) {
    FillImage(params, params.Argument(0));
    if (Arch::ThreadIndex() != 0) return;
    Arch::StoreBox(params.map, At(params), Place(params));
    Arch::CommitStores();
    Arch::CommitStores();
    Arch::WaitStoresRead<1>();
    Arch::StoreShared(Place(params), Chunk{});
  }
};

const ExportEach<StoreMatrices<false>, StoreMatrices<true>, Elect,
                 SplitRegisters, Dependent, ReadNeighbour, SignalNeighbour,
                 LoadBulk<false>, LoadBulk<true>, LoadBox<false>, LoadBox<true>,
                 MulticastBox, StoreBox>
    kernels;

}  // namespace
}  // namespace weft::probes
