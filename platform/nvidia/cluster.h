// Clusters: blocks that run together and can reach each other's shared memory,
// from their first meeting until the other block exits.

#ifndef WEFT_PLATFORM_NVIDIA_CLUSTER_H_
#define WEFT_PLATFORM_NVIDIA_CLUSTER_H_

#include <cstdint>

#include "weft/platform/language.h"
#include "weft/platform/shared_memory.h"

namespace weft::nvidia {

struct Cluster {
  // BlockIndex() % KernelInfo::cluster_blocks.
  static WEFT_DEVICE int ClusterRank() {
    int rank;
    asm("mov.u32 %0, %%cluster_ctarank;" : "=r"(rank));
    return rank;
  }

  // A barrier among all of the cluster's threads that have not exited.
  static WEFT_DEVICE void SyncCluster() {
    asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
  }

  // The same without its device-wide fence. It publishes only the barriers
  // that FenceBarrierInit has fenced.
  static WEFT_DEVICE void MeetCluster() {
    asm volatile("barrier.cluster.arrive.relaxed; barrier.cluster.wait;" ::
                     : "memory");
  }

  // Arrives on block `rank`'s barrier. It releases at block scope: enough to
  // give back a stage that was read, not to hand over data that was written.
  static WEFT_DEVICE void ArriveInCluster(SharedAddress barrier, int rank) {
    asm volatile("mbarrier.arrive.shared::cluster.b64 _, [%0];"
                 :
                 : "r"(InBlock(barrier, rank))
                 : "memory");
  }

  // Starts storing 16 bytes in block `rank`'s shared memory, and credits them
  // to its barrier.
  template <class T>
  static WEFT_DEVICE void SendInCluster(SharedAddress to, int rank,
                                        const T& value, SharedAddress barrier) {
    const auto from = BitCast<Array<uint32_t, 4>>(value);
    asm volatile(
        "st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.v4.b32"
        " [%0], {%1, %2, %3, %4}, [%5];"
        :
        : "r"(InBlock(to, rank)), "r"(from[0]), "r"(from[1]), "r"(from[2]),
          "r"(from[3]), "r"(InBlock(barrier, rank))
        : "memory");
  }
  // WaitBarrier, at the scope that makes such stores visible.
  static WEFT_DEVICE void WaitForSent(SharedAddress barrier, int parity) {
    asm volatile(
        "{ .reg .pred done;\n"
        "retry: mbarrier.try_wait.parity.acquire.cluster.shared::cta.b64"
        " done, [%0], %1;\n"
        "@!done bra retry; }"
        :
        : "r"(barrier.bytes), "r"(parity)
        : "memory");
  }

 private:
  static WEFT_DEVICE uint32_t InBlock(SharedAddress address, int rank) {
    uint32_t mapped;
    asm("mapa.shared::cluster.u32 %0, %1, %2;"
        : "=r"(mapped)
        : "r"(address.bytes), "r"(rank));
    return mapped;
  }
};

}  // namespace weft::nvidia

#endif  // WEFT_PLATFORM_NVIDIA_CLUSTER_H_
