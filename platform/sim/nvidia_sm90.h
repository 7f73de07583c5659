// Simulated Hopper. The members and their contracts are those of nvidia/sm90.h,
// nvidia/bulk_copy.h and nvidia/cluster.h.

#ifndef WEFT_PLATFORM_SIM_NVIDIA_SM90_H_
#define WEFT_PLATFORM_SIM_NVIDIA_SM90_H_

#include <cstdint>

#include "weft/platform/architecture.h"
#include "weft/platform/language.h"
#include "weft/platform/shared_memory.h"
#include "weft/platform/sim/nvidia_sm80.h"
#include "weft/platform/sim/nvidia_wgmma.h"
#include "weft/platform/sim/site.h"
#include "weft/platform/tensor_map.h"

namespace weft::sim {

namespace execute {
using BoxCoord = Array<int32_t, kMaxTensorMapRank>;

void PrefetchTensorMap(const TensorMap& map, Site site);
void PrefetchBox(const TensorMap& map, const BoxCoord& at, Site site);
void PrefetchBulk(const void* from, int bytes, Site site);
void LoadBox(uint32_t to, const TensorMap& map, const BoxCoord& at,
             uint32_t barrier, Site site);
void MulticastBox(uint32_t to, const TensorMap& map, const BoxCoord& at,
                  uint32_t barrier, uint16_t blocks, Site site);
void LoadBulk(uint32_t to, const void* from, int bytes, uint32_t barrier,
              Site site);
void StoreBox(const TensorMap& map, const BoxCoord& at, uint32_t from,
              Site site);
void CommitStores(Site site);
void WaitStoresRead(int pending, Site site);
void FenceAsyncProxy(Site site);
void SyncCluster(Site site);
void MeetCluster(Site site);
void ArriveInCluster(uint32_t barrier, int rank, Site site);
void SendInCluster(uint32_t to, int rank, const Array<uint32_t, 4>& value,
                   uint32_t barrier, Site site);
void StoreMatrices(uint32_t row, const Array<uint32_t, 4>& from,
                   bool transposed, Site site);
void FenceBarrierInit(Site site);
void ArriveExpecting(uint32_t barrier, int bytes, Site site);
bool ElectLane(Site site);
void ShrinkRegisters(int registers, Site site);
void GrowRegisters(int registers, Site site);
void WaitForEarlierLaunch(Site site);
}  // namespace execute

struct BulkCopy {
  using BoxCoord = execute::BoxCoord;

  static void PrefetchTensorMap(const TensorMap& map, Site site = {}) {
    execute::PrefetchTensorMap(map, site);
  }
  // There is no cache here for these, or for the hint, to act on.
  static void PrefetchBox(const TensorMap& map, BoxCoord at, Site site = {}) {
    execute::PrefetchBox(map, at, site);
  }
  static void PrefetchBulk(const void* from, int bytes, Site site = {}) {
    execute::PrefetchBulk(from, bytes, site);
  }
  template <bool kEvictFirst = false>
  static void LoadBox(SharedAddress to, const TensorMap& map, BoxCoord at,
                      SharedAddress barrier, Site site = {}) {
    execute::LoadBox(to.bytes, map, at, barrier.bytes, site);
  }
  static void MulticastBox(SharedAddress to, const TensorMap& map, BoxCoord at,
                           SharedAddress barrier, uint16_t blocks,
                           Site site = {}) {
    execute::MulticastBox(to.bytes, map, at, barrier.bytes, blocks, site);
  }
  template <bool kEvictFirst = false>
  static void LoadBulk(SharedAddress to, const void* from, int bytes,
                       SharedAddress barrier, Site site = {}) {
    execute::LoadBulk(to.bytes, from, bytes, barrier.bytes, site);
  }
  static void StoreBox(const TensorMap& map, BoxCoord at, SharedAddress from,
                       Site site = {}) {
    execute::StoreBox(map, at, from.bytes, site);
  }
  static void CommitStores(Site site = {}) { execute::CommitStores(site); }
  template <int kPending>
  static void WaitStoresRead(Site site = {}) {
    static_assert(kPending >= 0);
    execute::WaitStoresRead(kPending, site);
  }
  static void FenceAsyncProxy(Site site = {}) {
    execute::FenceAsyncProxy(site);
  }
};

struct Sm90 : Sm80, BulkCopy, WarpgroupMatrix {
  static constexpr Architecture kFacts = kSm90;

  template <class T>
  using Mma = WarpMma<T>;

  static int ClusterRank() { return Here().cluster_rank; }
  static void SyncCluster(Site site = {}) { execute::SyncCluster(site); }
  static void MeetCluster(Site site = {}) { execute::MeetCluster(site); }
  static void ArriveInCluster(SharedAddress barrier, int rank, Site site = {}) {
    execute::ArriveInCluster(barrier.bytes, rank, site);
  }
  template <class T>
  static void SendInCluster(SharedAddress to, int rank, const T& value,
                            SharedAddress barrier, Site site = {}) {
    execute::SendInCluster(to.bytes, rank, BitCast<Array<uint32_t, 4>>(value),
                           barrier.bytes, site);
  }

  static void WaitForSent(SharedAddress barrier, int parity, Site site = {}) {
    WaitBarrier(barrier, parity, site);
  }

  template <bool kTransposed>
  static void StoreMatrices(SharedAddress row, const Array<uint32_t, 4>& from,
                            Site site = {}) {
    execute::StoreMatrices(row.bytes, from, kTransposed, site);
  }

  static void FenceBarrierInit(Site site = {}) {
    execute::FenceBarrierInit(site);
  }
  static void ArriveExpecting(SharedAddress barrier, int bytes,
                              Site site = {}) {
    execute::ArriveExpecting(barrier.bytes, bytes, site);
  }

  static bool ElectLane(Site site = {}) { return execute::ElectLane(site); }

  template <int kRegisters>
  static void ShrinkRegisters(Site site = {}) {
    execute::ShrinkRegisters(kRegisters, site);
  }
  template <int kRegisters>
  static void GrowRegisters(Site site = {}) {
    execute::GrowRegisters(kRegisters, site);
  }

  static void WaitForEarlierLaunch(Site site = {}) {
    execute::WaitForEarlierLaunch(site);
  }
  // A dependent launch is checked as if it had started at once.
  static void AllowLaterLaunch() {}
};

}  // namespace weft::sim

#endif  // WEFT_PLATFORM_SIM_NVIDIA_SM90_H_
