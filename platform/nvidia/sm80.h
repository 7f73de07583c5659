// Ampere: cp.async, ldmatrix, mma.sync and barriers in shared memory.

#ifndef WEFT_PLATFORM_NVIDIA_SM80_H_
#define WEFT_PLATFORM_NVIDIA_SM80_H_

#include <cstdint>
#include <type_traits>

#include "weft/platform/architecture.h"
#include "weft/platform/language.h"
#include "weft/platform/nvidia/arithmetic.h"
#include "weft/platform/nvidia/mma.h"
#include "weft/platform/nvidia/threads.h"
#include "weft/platform/shared_memory.h"

namespace weft::nvidia {

struct Sm80 : Threads, Arithmetic {
  static constexpr Architecture kFacts = kSm80;

  template <class T>
  using Mma =
      std::conditional_t<std::is_same_v<T, double>, NarrowF64Mma, WideMma<T>>;

  // Loads four 8 x 8 matrices of 16-bit items, one register each. Lanes 8j to
  // 8j + 7 give the addresses of matrix j's rows.
  template <bool kTransposed>
  static WEFT_DEVICE Array<uint32_t, 4> LoadMatrices(SharedAddress row) {
    Array<uint32_t, 4> to;
    asm volatile(
        "ldmatrix.sync.aligned.m8n8.x4%5.shared.b16"
        " {%0, %1, %2, %3}, [%4];"
        : "=r"(to[0]), "=r"(to[1]), "=r"(to[2]), "=r"(to[3])
        : "r"(row.bytes), "C"(kTransposed ? kTrans : kPlain)
        : "memory");
    return to;
  }

  // Starts copying 4, 8 or 16 bytes: the first `valid_bytes`, then zeros.
  // `from` must be a valid address even when none is read.
  template <int kBytes>
  static WEFT_DEVICE void CopyAsync(SharedAddress to, const void* from,
                                    int valid_bytes) {
    asm volatile("cp.async%4.shared.global [%0], [%1], %2, %3;"
                 :
                 : "r"(to.bytes), "l"(__cvta_generic_to_global(from)),
                   "n"(kBytes), "r"(valid_bytes),
                   "C"(kBytes == 16 ? kBypassL1 : kThroughL1)
                 : "memory");
  }
  // Closes a group of this thread's copies, and waits for all its groups but
  // the newest kPending.
  static WEFT_DEVICE void CommitCopies() {
    asm volatile("cp.async.commit_group;" ::: "memory");
  }
  template <int kPending>
  static WEFT_DEVICE void WaitCopies() {
    asm volatile("cp.async.wait_group %0;" ::"n"(kPending) : "memory");
  }

  // A barrier among `threads` threads, in whole warps. Id 0 is SyncBlock's.
  static WEFT_DEVICE void SyncThreads(int id, int threads) {
    asm volatile("bar.sync %0, %1;" ::"r"(id), "r"(threads) : "memory");
  }

  // An mbarrier takes 8 bytes, and its phase ends after `arrivals` arrivals.
  static WEFT_DEVICE void InitBarrier(SharedAddress barrier, int arrivals) {
    asm volatile("mbarrier.init.shared.b64 [%0], %1;"
                 :
                 : "r"(barrier.bytes), "r"(arrivals)
                 : "memory");
  }
  static WEFT_DEVICE void Arrive(SharedAddress barrier) {
    asm volatile("{ .reg .b64 state; mbarrier.arrive.shared.b64 state, [%0]; }"
                 :
                 : "r"(barrier.bytes)
                 : "memory");
  }
  // Makes one of the counted arrivals once this thread's copies have landed.
  static WEFT_DEVICE void ArriveAfterCopies(SharedAddress barrier) {
    asm volatile("cp.async.mbarrier.arrive.noinc.shared.b64 [%0];"
                 :
                 : "r"(barrier.bytes)
                 : "memory");
  }
  // Waits until the barrier's current phase no longer has this parity, which
  // is 0 or 1 and nothing else.
  static WEFT_DEVICE void WaitBarrier(SharedAddress barrier, int parity) {
    asm volatile(
        "{ .reg .pred done;\n"
        "retry: mbarrier.test_wait.parity.shared.b64 done, [%0], %1;\n"
        "@!done bra retry; }"
        :
        : "r"(barrier.bytes), "r"(parity)
        : "memory");
  }

 protected:
  static constexpr char kPlain[] = "";
  static constexpr char kTrans[] = ".trans";
  static constexpr char kBypassL1[] = ".cg";
  static constexpr char kThroughL1[] = ".ca";
};

}  // namespace weft::nvidia

#endif  // WEFT_PLATFORM_NVIDIA_SM80_H_
