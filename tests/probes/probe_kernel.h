// What all probe kernels share: their parameters, and ways to move an image of
// shared memory in and out.

#ifndef WEFT_TESTS_PROBES_PROBE_KERNEL_H_
#define WEFT_TESTS_PROBES_PROBE_KERNEL_H_

#include <cstdint>

#include "weft/platform/kernel.h"
#include "weft/platform/language.h"
#include "weft/platform/shared_memory.h"
#include "weft/platform/tensor_map.h"

namespace weft::probes {

inline constexpr int kProbeThreads = 128;

// The most shared memory that a probe fills. Barriers lie just behind it.
inline constexpr int kImageBytes = 40 * 1024;

// Each kernel's comment names the arguments that it reads, in order.
using Arguments = Array<int64_t, 9>;

struct ProbeParams {
  TensorMap map;
  void* input = nullptr;
  void* output = nullptr;
  Arguments arguments = {};

  WEFT_HOST_DEVICE int Argument(int i) const {
    return static_cast<int>(arguments[i]);
  }
  template <class T>
  WEFT_HOST_DEVICE T* In(int index = 0) const {
    return static_cast<T*>(input) + index;
  }
  template <class T>
  WEFT_HOST_DEVICE T* Out(int index = 0) const {
    return static_cast<T*>(output) + index;
  }
};

constexpr KernelInfo ProbeInfo(KernelName name, int threads = kProbeThreads,
                               int cluster_blocks = 1) {
  return {.name = name,
          .threads = threads,
          .shared_bytes = kImageBytes + 2048,
          .cluster_blocks = cluster_blocks};
}

// The base of a probe kernel.
template <class Arch>
struct ProbeKernel {
  using Params = ProbeParams;
  using Chunk = Vector<uint32_t, 4>;

  // Aligned for the widest swizzle.
  static WEFT_DEVICE SharedAddress Image() {
    return AlignedSharedBase<Arch, 1024>();
  }
  static WEFT_DEVICE SharedAddress Barrier(int index = 0) {
    return Image() + kImageBytes + 8 * index;
  }

  // The input's first bytes become the image. All kProbeThreads call this.
  static WEFT_DEVICE void FillImage(const Params& params, int bytes) {
    WEFT_ROLLED
    for (int i = Arch::ThreadIndex(); i < bytes / 16; i += kProbeThreads) {
      Arch::StoreShared(Image() + 16 * i,
                        Arch::LoadGlobal(params.In<Chunk>(i)));
    }
    if constexpr (Arch::kFacts.has_bulk_copy) Arch::FenceAsyncProxy();
    Arch::SyncBlock();
  }

  // The image becomes the block's share of the output, with no barrier first.
  static WEFT_DEVICE void DumpImage(const Params& params, int bytes) {
    Chunk* const to = params.Out<Chunk>(Arch::BlockIndex() * bytes / 16);
    WEFT_ROLLED
    for (int i = Arch::ThreadIndex(); i < bytes / 16; i += kProbeThreads) {
      Arch::StoreGlobal(to + i,
                        Arch::template LoadShared<Chunk>(Image() + 16 * i));
    }
  }

  // Moves this thread's `kCount` registers from or to an array of everyone's.
  template <int kCount, class Registers, class T>
  static WEFT_DEVICE void LoadRegisters(Registers& to, const T* all) {
    WEFT_UNROLL
    for (int i = 0; i < kCount; ++i) {
      to[i] = Arch::LoadGlobal(all + Arch::ThreadIndex() * kCount + i);
    }
  }
  template <int kCount, class Registers, class T>
  static WEFT_DEVICE void StoreRegisters(T* all, Registers& from) {
    WEFT_UNROLL
    for (int i = 0; i < kCount; ++i) {
      const T value = from[i];
      Arch::StoreGlobal(all + Arch::ThreadIndex() * kCount + i, value);
    }
  }
};

}  // namespace weft::probes

#endif  // WEFT_TESTS_PROBES_PROBE_KERNEL_H_
