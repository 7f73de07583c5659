// Hopper: all of Ampere, with bulk copies, clusters, wgmma, and registers that
// move between warpgroups.

#ifndef WEFT_PLATFORM_NVIDIA_SM90_H_
#define WEFT_PLATFORM_NVIDIA_SM90_H_

#include <cstdint>

#include "weft/platform/architecture.h"
#include "weft/platform/language.h"
#include "weft/platform/nvidia/bulk_copy.h"
#include "weft/platform/nvidia/cluster.h"
#include "weft/platform/nvidia/mma.h"
#include "weft/platform/nvidia/sm80.h"
#include "weft/platform/nvidia/wgmma.h"
#include "weft/platform/shared_memory.h"

namespace weft::nvidia {

struct Sm90 : Sm80, BulkCopy, Cluster, WarpgroupMatrix {
  static constexpr Architecture kFacts = kSm90;

  template <class T>
  using Mma = WideMma<T>;

  // The inverse of LoadMatrices.
  template <bool kTransposed>
  static WEFT_DEVICE void StoreMatrices(SharedAddress row,
                                        const Array<uint32_t, 4>& from) {
    asm volatile(
        "stmatrix.sync.aligned.m8n8.x4%5.shared.b16 [%0],"
        " {%1, %2, %3, %4};"
        :
        : "r"(row.bytes), "r"(from[0]), "r"(from[1]), "r"(from[2]),
          "r"(from[3]), "C"(kTransposed ? kTrans : kPlain)
        : "memory");
  }

  // Follows InitBarrier in the same thread, before a block or cluster barrier,
  // so that bulk copies and other blocks see the barriers initialised.
  static WEFT_DEVICE void FenceBarrierInit() {
    asm volatile("fence.mbarrier_init.release.cluster;" ::: "memory");
  }
  // Arrives, and keeps the phase open until `bytes` more have landed.
  static WEFT_DEVICE void ArriveExpecting(SharedAddress barrier, int bytes) {
    asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;"
                 :
                 : "r"(barrier.bytes), "r"(bytes)
                 : "memory");
  }
  // As on Ampere, but the thread sleeps between tries.
  static WEFT_DEVICE void WaitBarrier(SharedAddress barrier, int parity) {
    asm volatile(
        "{ .reg .pred done;\n"
        "retry: mbarrier.try_wait.parity.shared::cta.b64 done, [%0], %1;\n"
        "@!done bra retry; }"
        :
        : "r"(barrier.bytes), "r"(parity)
        : "memory");
  }

  // The whole warp calls this. It is true in one lane, the same one each time,
  // and lets the compiler keep that lane's values in uniform registers.
  static WEFT_DEVICE bool ElectLane() {
    int elected;
    asm volatile(
        "{ .reg .pred won; elect.sync _|won, 0xffffffff;"
        " selp.b32 %0, 1, 0, won; }"
        : "=r"(elected));
    return elected != 0;
  }

  // A whole warpgroup sets its registers per thread, and must meet at a barrier
  // before it does so again. Growing waits until other warpgroups of the block
  // have given up enough.
  template <int kRegisters>
  static WEFT_DEVICE void ShrinkRegisters() {
    asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" ::"n"(kRegisters));
  }
  template <int kRegisters>
  static WEFT_DEVICE void GrowRegisters() {
    asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" ::"n"(kRegisters));
  }

  // A dependent launch may start early, and must call this before it touches
  // global memory. In any other launch it returns at once.
  static WEFT_DEVICE void WaitForEarlierLaunch() {
    asm volatile("griddepcontrol.wait;" ::: "memory");
  }
  // Lets a dependent launch start once every block has called this or ended.
  static WEFT_DEVICE void AllowLaterLaunch() {
    asm volatile("griddepcontrol.launch_dependents;" ::: "memory");
  }
};

}  // namespace weft::nvidia

#endif  // WEFT_PLATFORM_NVIDIA_SM90_H_
