// What every simulated thread can do. The members and their contracts are those
// of nvidia/threads.h.

#ifndef WEFT_PLATFORM_SIM_THREADS_H_
#define WEFT_PLATFORM_SIM_THREADS_H_

#include <cstdint>

#include "weft/platform/kernel.h"
#include "weft/platform/language.h"
#include "weft/platform/shared_memory.h"
#include "weft/platform/sim/banks.h"
#include "weft/platform/sim/place.h"
#include "weft/platform/sim/site.h"

namespace weft::sim {

// Kernels make only these calls, so they compile quickly. The four accesses are
// checked and return where the bytes are.
namespace execute {
const void* LoadShared(uint32_t address, int bytes, Site site);
void* StoreShared(uint32_t address, int bytes, Site site);
const void* LoadGlobal(const void* address, int bytes, Site site);
void* StoreGlobal(void* address, int bytes, Site site);
int32_t AtomicAdd(int32_t* counter, int32_t value, Site site);
void SyncBlock(Site site);
void SyncWarp(Site site);
uint64_t Shuffle(uint64_t bits, int from_lane, Site site);
}  // namespace execute

template <int kLanes>
struct Threads {
  static constexpr int kWarpSize = kLanes;
  // An architecture hides this if it groups lanes otherwise.
  static constexpr LaneGroup kLaneGroup = &ConsecutiveLanes;

  static int ThreadIndex() { return Here().thread; }
  static int LaneIndex() { return Here().lane; }
  static int BlockIndex() { return Here().block; }
  static int BlockCount() { return Here().blocks; }
  static SharedAddress SharedBase() { return {Here().shared_base}; }

  template <class T>
  static T LoadShared(SharedAddress from, Site site = {}) {
    return Load<T>(execute::LoadShared(from.bytes, AccessBytes<T>(), site));
  }
  template <class T>
  static void StoreShared(SharedAddress to, T value, Site site = {}) {
    __builtin_memcpy(execute::StoreShared(to.bytes, AccessBytes<T>(), site),
                     &value, sizeof(T));
  }
  template <class T>
  static T LoadGlobal(const T* from, Site site = {}) {
    return Load<T>(execute::LoadGlobal(from, AccessBytes<T>(), site));
  }
  template <class T>
  static void StoreGlobal(T* to, T value, Site site = {}) {
    __builtin_memcpy(execute::StoreGlobal(to, AccessBytes<T>(), site), &value,
                     sizeof(T));
  }

  static int32_t AtomicAdd(int32_t* counter, int32_t value, Site site = {}) {
    return execute::AtomicAdd(counter, value, site);
  }

  static void SyncBlock(Site site = {}) { execute::SyncBlock(site); }
  static void SyncWarp(Site site = {}) { execute::SyncWarp(site); }

  template <class T>
  static T Shuffle(T value, int from_lane, Site site = {}) {
    static_assert(sizeof(T) == 4 || sizeof(T) == 8);
    uint64_t bits = 0;
    __builtin_memcpy(&bits, &value, sizeof(T));
    bits = execute::Shuffle(bits, from_lane, site);
    return Load<T>(&bits);
  }
  static int Uniform(int value, Site site = {}) {
    return Shuffle(value, 0, site);
  }

  static void PinSchedule() {}

 protected:
  template <class T>
  static T Load(const void* from) {
    T value;
    __builtin_memcpy(static_cast<void*>(&value), from, sizeof(T));
    return value;
  }

 private:
  template <class T>
  static consteval int AccessBytes() {
    static_assert(16 % sizeof(T) == 0, "an access has 1, 2, 4, 8 or 16 bytes");
    return sizeof(T);
  }
};

// What `Compile<K>()` gives for a simulated architecture.
template <class Arch, class K>
Kernel CompileFor() {
  return {.info = K::kInfo,
          .architecture = Arch::kFacts.name,
          .params_bytes = sizeof(typename K::Params),
          .simulated_entry = [](const void* params) {
            Enter(Arch::kLaneGroup);
            K::Run(*static_cast<const typename K::Params*>(params));
          }};
}

}  // namespace weft::sim

#endif  // WEFT_PLATFORM_SIM_THREADS_H_
