// Probe kernels for the instructions that came with sm80.

#include <cstdint>

#include "weft/tests/probes/probe_source.h"

namespace weft::probes {
namespace {

// The input holds an image of 16-byte rows, then the row that each thread
// names.
template <bool kTransposed>
struct LoadMatrices : Base {
  static constexpr KernelInfo kInfo =
      ProbeInfo(kTransposed ? "ldmatrix_trans" : "ldmatrix");
  static WEFT_DEVICE void Run(const Params& params) {
    FillImage(params, 16 * kProbeThreads);
    const int row = Arch::LoadGlobal(
        params.In<int32_t>(4 * kProbeThreads + Arch::ThreadIndex()));
    auto registers = Arch::LoadMatrices<kTransposed>(Image() + 16 * row);
    StoreRegisters<4>(params.Out<uint32_t>(), registers);
  }
};

// Thread t overwrites item t of the image with the first t % (kBytes + 1) bytes
// of the like item that follows the image in the input.
template <int kBytes>
struct CopyAsync : Base {
  static constexpr KernelInfo kInfo =
      ProbeInfo(KernelName("cp_async_") << kBytes);
  static WEFT_DEVICE void Run(const Params& params) {
    const int thread = Arch::ThreadIndex();
    FillImage(params, kBytes * kProbeThreads);
    Arch::CopyAsync<kBytes>(Image() + kBytes * thread,
                            params.In<char>(kBytes * (kProbeThreads + thread)),
                            thread % (kBytes + 1));
    Arch::CommitCopies();
    Arch::WaitCopies<0>();
    Arch::SyncBlock();
    DumpImage(params, kBytes * kProbeThreads);
  }
};

struct ChunkMover : Base {
  static WEFT_DEVICE void Fetch(const Params& params, int chunk) {
    Arch::CopyAsync<16>(Image() + 16 * chunk, params.In<Chunk>(chunk), 16);
  }
  static WEFT_DEVICE void Put(const Params& params, int chunk) {
    Arch::StoreShared(Image() + 16 * chunk,
                      Arch::LoadGlobal(params.In<Chunk>(chunk)));
  }
  static WEFT_DEVICE void Emit(const Params& params, int chunk) {
    Arch::StoreGlobal(params.Out<Chunk>(chunk),
                      Arch::LoadShared<Chunk>(Image() + 16 * chunk));
  }
  // The chunk of a thread in the other half of the block.
  static WEFT_DEVICE int Opposite() {
    return Arch::ThreadIndex() ^ (kProbeThreads / 2);
  }
};

// The rest copy input to output, a chunk per thread and round, in ways that go
// wrong if a wait returns early.

// Two rounds, with an empty group between them.
struct CopyGroups : ChunkMover {
  static constexpr KernelInfo kInfo = ProbeInfo("cp_async_groups");
  static WEFT_DEVICE void Run(const Params& params) {
    const int thread = Arch::ThreadIndex();
    Fetch(params, thread);
    Arch::CommitCopies();
    Arch::CommitCopies();
    Fetch(params, kProbeThreads + thread);
    Arch::CommitCopies();
    Arch::WaitCopies<2>();
    Emit(params, thread);
    Arch::WaitCopies<0>();
    Emit(params, kProbeThreads + thread);
  }
};

// One round, in which each pair of warps meets at a barrier of its own.
struct NamedBarriers : ChunkMover {
  static constexpr KernelInfo kInfo = ProbeInfo("named_barriers");
  static WEFT_DEVICE void Run(const Params& params) {
    const int thread = Arch::ThreadIndex();
    Put(params, thread);
    Arch::SyncThreads(thread < 64 ? 1 : 15, 64);
    Emit(params, thread ^ 32);
  }
};

// (rounds) One phase of one barrier for each round.
template <bool kAsync>
struct Phases : ChunkMover {
  static constexpr KernelInfo kInfo =
      ProbeInfo(kAsync ? "cp_async_phases" : "phases");
  static WEFT_DEVICE void Run(const Params& params) {
    const int thread = Arch::ThreadIndex();
    if (thread == 0) Arch::InitBarrier(Barrier(), kProbeThreads);
    Arch::SyncBlock();
    Arch::WaitBarrier(Barrier(), 1);  // A fresh barrier lets this pass.
    Arch::SyncBlock();
    for (int round = 0; round < params.Argument(0); ++round) {
      if constexpr (kAsync) {
        Fetch(params, round * kProbeThreads + thread);
        Arch::ArriveAfterCopies(Barrier());
      } else {
        Put(params, round * kProbeThreads + thread);
        Arch::Arrive(Barrier());
      }
      Arch::WaitBarrier(Barrier(), round % 2);
      Emit(params, round * kProbeThreads + Opposite());
    }
  }
};

const ExportEach<LoadMatrices<false>, LoadMatrices<true>, CopyAsync<4>,
                 CopyAsync<8>, CopyAsync<16>, CopyGroups, NamedBarriers,
                 Phases<false>, Phases<true>>
    kernels;

}  // namespace
}  // namespace weft::probes
