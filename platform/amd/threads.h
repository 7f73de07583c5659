// What every AMD thread can do: know its place, reach memory, meet others.
// The members and their contracts are those of nvidia/threads.h.

#ifndef WEFT_PLATFORM_AMD_THREADS_H_
#define WEFT_PLATFORM_AMD_THREADS_H_

#include <cstddef>
#include <cstdint>

#include "weft/platform/amd/registers.h"
#include "weft/platform/language.h"
#include "weft/platform/shared_memory.h"

// From ROCm's device library, which knows where each code object version keeps
// the size of the grid.
extern "C" __attribute__((device, const)) size_t
__ockl_get_num_groups(uint32_t axis);

namespace weft::amd {

template <int kLanes>
struct Threads {
  static constexpr int kWarpSize = kLanes;

  static WEFT_DEVICE int ThreadIndex() {
    return __builtin_amdgcn_workitem_id_x();
  }
  static WEFT_DEVICE int LaneIndex() { return ThreadIndex() % kWarpSize; }
  static WEFT_DEVICE int BlockIndex() {
    return __builtin_amdgcn_workgroup_id_x();
  }
  static WEFT_DEVICE int BlockCount() { return __ockl_get_num_groups(0); }

  static WEFT_DEVICE SharedAddress SharedBase() {
    extern __attribute__((shared, aligned(1024))) char weft_shared[];
    return {static_cast<uint32_t>(
        reinterpret_cast<uintptr_t>((WEFT_AMD_SHARED char*)weft_shared))};
  }

  template <class T>
  static WEFT_DEVICE T LoadShared(SharedAddress from) {
    const Word<T> bits = *Shared<Word<T>>(from);
    return BitCast<T>(bits);
  }
  template <class T>
  static WEFT_DEVICE void StoreShared(SharedAddress to, T value) {
    *Shared<Word<T>>(to) = BitCast<Word<T>>(value);
  }
  template <class T>
  static WEFT_DEVICE T LoadGlobal(const T* from) {
    const Word<T> bits = *(const WEFT_AMD_GLOBAL Word<T>*)from;
    return BitCast<T>(bits);
  }
  template <class T>
  static WEFT_DEVICE void StoreGlobal(T* to, T value) {
    *(WEFT_AMD_GLOBAL Word<T>*)to = BitCast<Word<T>>(value);
  }

  static WEFT_DEVICE int32_t AtomicAdd(int32_t* counter, int32_t value) {
    return __hip_atomic_fetch_add(counter, value, __ATOMIC_ACQ_REL,
                                  __HIP_MEMORY_SCOPE_AGENT);
  }

  static WEFT_DEVICE void SyncBlock() {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    __builtin_amdgcn_s_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
  }
  static WEFT_DEVICE void SyncWarp() {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
    __builtin_amdgcn_wave_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
  }

  template <class T>
  static WEFT_DEVICE T Shuffle(T value, int from_lane) {
    auto words = BitCast<Array<int, sizeof(T) / 4>>(value);
    for (int& word : words.items) {
      word = __builtin_amdgcn_ds_bpermute(4 * from_lane, word);
    }
    return BitCast<T>(words);
  }
  static WEFT_DEVICE int Uniform(int value) {
    return __builtin_amdgcn_readfirstlane(value);
  }

  static WEFT_DEVICE void PinSchedule() { __builtin_amdgcn_sched_barrier(0); }

 protected:
  template <class T>
  static WEFT_DEVICE WEFT_AMD_SHARED T* Shared(SharedAddress at) {
    return (WEFT_AMD_SHARED T*)uintptr_t{at.bytes};
  }
};

}  // namespace weft::amd

#endif  // WEFT_PLATFORM_AMD_THREADS_H_
