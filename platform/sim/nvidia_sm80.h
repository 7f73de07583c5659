// Simulated Ampere. The members and their contracts are those of nvidia/sm80.h
// and nvidia/mma.h.

#ifndef WEFT_PLATFORM_SIM_NVIDIA_SM80_H_
#define WEFT_PLATFORM_SIM_NVIDIA_SM80_H_

#include <cstdint>
#include <type_traits>

#include "weft/platform/architecture.h"
#include "weft/platform/language.h"
#include "weft/platform/numeric.h"
#include "weft/platform/nvidia/fragments.h"
#include "weft/platform/shared_memory.h"
#include "weft/platform/sim/arithmetic.h"
#include "weft/platform/sim/site.h"
#include "weft/platform/sim/threads.h"

namespace weft::sim {

namespace execute {
// An m x 8 x k product, where kF32 means TF32.
void MmaSync(DType dtype, int m, const void* lhs, const void* rhs, void* sums,
             Site site);
Array<uint32_t, 4> LoadMatrices(uint32_t row, bool transposed, Site site);
void CopyAsync(uint32_t to, const void* from, int bytes, int valid_bytes,
               Site site);
void CommitCopies(Site site);
void WaitCopies(int pending, Site site);
void SyncThreads(int id, int threads, Site site);
void InitBarrier(uint32_t barrier, int arrivals, Site site);
void Arrive(uint32_t barrier, Site site);
void ArriveAfterCopies(uint32_t barrier, Site site);
void WaitBarrier(uint32_t barrier, int parity, Site site);
}  // namespace execute

template <class T, class Fragments = nvidia::WideMmaFragments<T>>
struct WarpMma : Fragments {
  static void Multiply(const typename Fragments::Lhs& lhs,
                       const typename Fragments::Rhs& rhs,
                       typename Fragments::Sums& sums, Site site = {}) {
    static_assert(sizeof(T) == 2 || std::is_same_v<T, Tf32> ||
                      std::is_same_v<T, double> || std::is_same_v<T, int8_t>,
                  "mma.sync lacks this type");
    execute::MmaSync(kDTypeOf<T>, Fragments::kShape.m, &lhs, &rhs, &sums, site);
  }
};

template <class T>
struct Fp8Mma : nvidia::WideMmaFragments<T> {
  static void Multiply(const Array<T, 16>& lhs, const Array<T, 8>& rhs,
                       Array<float, 4>& sums, Site site = {}) {
    execute::MmaSync(kDTypeOf<T>, 16, &lhs, &rhs, &sums, site);
  }
};

struct Sm80 : Threads<32>, Arithmetic {
  static constexpr Architecture kFacts = kSm80;

  template <class T>
  using Mma =
      std::conditional_t<std::is_same_v<T, double>,
                         WarpMma<double, nvidia::MmaFragments<double, 8, 4>>,
                         WarpMma<T>>;

  template <bool kTransposed>
  static Array<uint32_t, 4> LoadMatrices(SharedAddress row, Site site = {}) {
    return execute::LoadMatrices(row.bytes, kTransposed, site);
  }

  template <int kBytes>
  static void CopyAsync(SharedAddress to, const void* from, int valid_bytes,
                        Site site = {}) {
    static_assert(kBytes == 4 || kBytes == 8 || kBytes == 16);
    execute::CopyAsync(to.bytes, from, kBytes, valid_bytes, site);
  }
  static void CommitCopies(Site site = {}) { execute::CommitCopies(site); }
  template <int kPending>
  static void WaitCopies(Site site = {}) {
    static_assert(kPending >= 0);
    execute::WaitCopies(kPending, site);
  }

  static void SyncThreads(int id, int threads, Site site = {}) {
    execute::SyncThreads(id, threads, site);
  }

  static void InitBarrier(SharedAddress barrier, int arrivals, Site site = {}) {
    execute::InitBarrier(barrier.bytes, arrivals, site);
  }
  static void Arrive(SharedAddress barrier, Site site = {}) {
    execute::Arrive(barrier.bytes, site);
  }
  static void ArriveAfterCopies(SharedAddress barrier, Site site = {}) {
    execute::ArriveAfterCopies(barrier.bytes, site);
  }
  static void WaitBarrier(SharedAddress barrier, int parity, Site site = {}) {
    execute::WaitBarrier(barrier.bytes, parity, site);
  }
};

}  // namespace weft::sim

#endif  // WEFT_PLATFORM_SIM_NVIDIA_SM80_H_
