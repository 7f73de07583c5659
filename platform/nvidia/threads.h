// What every NVIDIA thread can do: know its place, reach memory, meet others.
// Every architecture of every vendor has these same members, but for PinLoads.

#ifndef WEFT_PLATFORM_NVIDIA_THREADS_H_
#define WEFT_PLATFORM_NVIDIA_THREADS_H_

#include <cstdint>
#include <type_traits>

#include "weft/platform/language.h"
#include "weft/platform/shared_memory.h"

namespace weft::nvidia {

struct Threads {
  static constexpr int kWarpSize = 32;

  static WEFT_DEVICE int ThreadIndex() { return threadIdx.x; }
  static WEFT_DEVICE int LaneIndex() { return threadIdx.x % kWarpSize; }
  static WEFT_DEVICE int BlockIndex() { return blockIdx.x; }
  static WEFT_DEVICE int BlockCount() { return gridDim.x; }

  static WEFT_DEVICE SharedAddress SharedBase() {
    extern __shared__ __align__(16) char shared[];
    return {static_cast<uint32_t>(__cvta_generic_to_shared(shared))};
  }

  // One access each: T has 1, 2, 4, 8 or 16 bytes, and the address is a
  // multiple of that.
  template <class T>
  static WEFT_DEVICE T LoadShared(SharedAddress from) {
    return Load<T>(__cvta_shared_to_generic(from.bytes));
  }
  template <class T>
  static WEFT_DEVICE void StoreShared(SharedAddress to, T value) {
    Store(__cvta_shared_to_generic(to.bytes), value);
  }
  template <class T>
  static WEFT_DEVICE T LoadGlobal(const T* from) {
    __builtin_assume(__isGlobal(from));
    return Load<T>(from);
  }
  template <class T>
  static WEFT_DEVICE void StoreGlobal(T* to, T value) {
    __builtin_assume(__isGlobal(to));
    Store(to, value);
  }

  // Returns the old value. Releases and acquires at device scope, so it can
  // pass data between blocks.
  static WEFT_DEVICE int32_t AtomicAdd(int32_t* counter, int32_t value) {
    int32_t old;
    asm volatile("atom.acq_rel.gpu.global.add.s32 %0, [%1], %2;"
                 : "=r"(old)
                 : "l"(__cvta_generic_to_global(counter)), "r"(value)
                 : "memory");
    return old;
  }

  // Barriers. They order loads and stores, but complete no asynchronous copy.
  static WEFT_DEVICE void SyncBlock() { __syncthreads(); }
  static WEFT_DEVICE void SyncWarp() { __syncwarp(); }

  // The whole warp calls these. T is a built-in number of 4 or 8 bytes.
  template <class T>
  static WEFT_DEVICE T Shuffle(T value, int from_lane) {
    return __shfl_sync(kAllLanes, value, from_lane);
  }
  // Lane 0's value, which the compiler then knows to be the same in all lanes.
  static WEFT_DEVICE int Uniform(int value) { return Shuffle(value, 0); }

  // Asks the compiler to move no instruction across this point. PTX has no such
  // request: nvcc emits volatile assembly in order, and then ptxas schedules
  // whatever is independent as it likes.
  static WEFT_DEVICE void PinSchedule() {}
  // Keeps the next load from being hoisted to the top of its loop, at the price
  // of an instruction. It signals a profiler event, and ptxas moves nothing
  // across that.
  static WEFT_DEVICE void PinLoads() {
    asm volatile("pmevent 0;" ::: "memory");
  }

 private:
  static constexpr uint32_t kAllLanes = ~0U;

  // nvcc splits the copy of a struct into its members, but not these.
  template <class T>
  using Bits = std::conditional_t<
      sizeof(T) == 16, uint4,
      std::conditional_t<
          std::is_class_v<T> && sizeof(T) == 8, uint2,
          std::conditional_t<std::is_class_v<T> && sizeof(T) == 4, uint32_t,
                             T>>>;

  template <class T>
  static WEFT_DEVICE T Load(const void* from) {
    const Bits<T> bits = *static_cast<const Bits<T>*>(from);
    return BitCast<T>(bits);
  }
  template <class T>
  static WEFT_DEVICE void Store(void* to, T value) {
    // Even a uint4 is sometimes stored word by word.
    using Whole = std::conditional_t<sizeof(T) == 16, __uint128_t, Bits<T>>;
    *static_cast<Whole*>(to) = BitCast<Whole>(value);
  }
};

}  // namespace weft::nvidia

#endif  // WEFT_PLATFORM_NVIDIA_THREADS_H_
