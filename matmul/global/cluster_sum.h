// Adds up a block of out whose k was split among the blocks of a cluster. They
// own its warps in turn, and each warp sends its sums into its owner's idle
// stages. Only barriers in shared memory are waited on, since SyncCluster's
// fence alone would cost as much as the rest. The order of adding is fixed.

#ifndef WEFT_MATMUL_GLOBAL_CLUSTER_SUM_H_
#define WEFT_MATMUL_GLOBAL_CLUSTER_SUM_H_

#include "weft/matmul/global/shared_plan.h"
#include "weft/platform/language.h"
#include "weft/platform/numeric.h"
#include "weft/platform/shared_memory.h"

namespace weft {

// Each block has kWarps warps that multiply, and kProducers other threads that
// refill its stages. A `round` counts the cluster's earlier blocks of out.
template <class Arch, SharedPlan kPlan, int kWarps, int kProducers>
class ClusterSum {
 public:
  // The cluster has 1 << shift blocks, and more than one.
  WEFT_DEVICE ClusterSum(SharedAddress base, int shift)
      : base_(base), shift_(shift) {}

  // Every thread of the cluster calls this first.
  WEFT_DEVICE void Open() const {
    if (Arch::ThreadIndex() == 0) {
      Arch::InitBarrier(base_ + kIdle, kWarps << shift_);
      Arch::InitBarrier(base_ + kLanded, 1);
      Arch::InitBarrier(base_ + kAdded, (kWarps << shift_) + kProducers);
      Arch::FenceBarrierInit();
    }
    Arch::MeetCluster();
  }

  // Every multiplying thread calls this once it has finished with the stages.
  // Returns whether its warp now holds totals to write.
  template <class Sums>
  WEFT_DEVICE bool Add(Sums& sums, int thread, int round) const {
    using Run = Vector<typename Sums::Sum, 16 / sizeof(typename Sums::Sum)>;
    constexpr int kRunBytes = sizeof(Run) * Arch::kWarpSize;
    constexpr int kWarpBytes = Sums::kCount / Run::kSize * kRunBytes;
    const int warp = Arch::Uniform(thread / Arch::kWarpSize);
    const int last = (1 << shift_) - 1;
    const int rank = Arch::ClusterRank();
    const int owner = warp & last;
    const auto address = [&](int sender, int first) WEFT_INLINE {
      return base_ + kSums + (warp - owner + sender) * kWarpBytes +
             first / Run::kSize * kRunBytes + Arch::LaneIndex() * sizeof(Run);
    };

    if (thread == 0 && rank < kWarps) {
      const int owned = (kWarps - rank + last) >> shift_;
      Arch::ArriveExpecting(base_ + kLanded, owned * kWarpBytes << shift_);
    }
    MeetAt(kIdle, round);
    WEFT_UNROLL
    for (int first = 0; first < Sums::kCount; first += Run::kSize) {
      Arch::SendInCluster(address(rank, first), owner,
                          sums.template RunAt<Run::kSize>(first),
                          base_ + kLanded);
      WEFT_UNROLL
      for (int i = 0; i < Run::kSize; ++i) sums.Set(first + i, 0);
    }
    if (owner != rank) return false;

    Arch::WaitForSent(base_ + kLanded, round & 1);
    WEFT_ROLLED
    for (int sender = 0; sender <= last; ++sender) {
      WEFT_UNROLL
      for (int first = 0; first < Sums::kCount; first += Run::kSize) {
        const Run run = Arch::template LoadShared<Run>(address(sender, first));
        WEFT_UNROLL
        for (int i = 0; i < Run::kSize; ++i) {
          sums.Set(first + i, AddSums(sums.Get(first + i), run[i]));
        }
      }
    }
    return true;
  }

  // Before each round, these win the stages back from the last. Every
  // multiplying thread calls the one, and every producer the other.
  WEFT_DEVICE void GiveBack(int round) const {
    if (round == 0) return;
    Arch::FenceAsyncProxy();
    MeetAt(kAdded, round - 1);
  }
  WEFT_DEVICE void TakeBack(int round) const {
    if (round == 0) return;
    Arch::Arrive(base_ + kAdded);
    Arch::WaitBarrier(base_ + kAdded, (round - 1) & 1);
  }

 private:
  static constexpr int kSums = kPlan.cluster_sums;
  static constexpr int kIdle = kPlan.cluster_barriers;
  static constexpr int kLanded = kIdle + 8;
  static constexpr int kAdded = kIdle + 16;

  // Lane i tells block i for the whole warp: pipelines and writers synchronise
  // it after their last read.
  WEFT_DEVICE void MeetAt(int barrier, int phase) const {
    if (Arch::LaneIndex() >> shift_ == 0) {
      Arch::ArriveInCluster(base_ + barrier, Arch::LaneIndex());
    }
    Arch::WaitBarrier(base_ + barrier, phase & 1);
  }

  SharedAddress base_;
  int shift_;
};

}  // namespace weft

#endif  // WEFT_MATMUL_GLOBAL_CLUSTER_SUM_H_
