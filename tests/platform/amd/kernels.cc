// Small kernels for AMD's simulated instructions, each able to break a rule.

#include <cstdint>
#include <type_traits>

#include "weft/platform/global_range.h"
#include "weft/platform/target.h"
#include "weft/tests/platform/amd/mistake.h"

namespace weft::amd_test {
namespace {

struct TestKernel {
  using Params = amd_test::Params;
  using Chunk = Vector<uint32_t, 4>;

  static constexpr KernelInfo Info(const char* name, int warps) {
    return {.name = name,
            .threads = warps * Target::kWarpSize,
            .shared_bytes = 8192};
  }
};

// Two warps copy two slots, read each other's part of the first, and refill it.
template <class Arch>
struct Copies : TestKernel {
  static constexpr KernelInfo kInfo = Info("copies", 2);
  static WEFT_DEVICE void Run(const Params& params) {
    const auto makes = [&](Mistake mistake) {
      return params.mistake == mistake;
    };
    const int thread = Arch::ThreadIndex();
    const int first =
        makes(Mistake::kDestinationByLane) ? thread : Arch::Uniform(thread);
    const auto copy = [&](int slot) {
      Arch::template CopyInLaneOrder<4>(
          Arch::SharedBase() + 512 * slot + 4 * first,
          {params.data, kDataBytes}, 4 * thread);
    };
    copy(0);
    copy(1);
    Arch::template WaitGlobal<2>();
    if (!makes(Mistake::kWeakWait)) Arch::template WaitGlobal<1>();
    if (!makes(Mistake::kNoBarrierAfterWait)) Arch::Rendezvous();
    Arch::template LoadShared<uint32_t>(Arch::SharedBase() + 4 * (thread ^ 64));
    if (!makes(Mistake::kRefillBeforeReadsEnd)) Arch::WaitShared();
    Arch::Rendezvous();
    copy(0);
    if (!makes(Mistake::kExitWithCopyPending)) Arch::template WaitGlobal<0>();
  }
};

// Two warps swap what they load from a range that ends within the last chunk.
template <class Arch>
struct Staging : TestKernel {
  static constexpr KernelInfo kInfo = Info("staging", 2);
  static WEFT_DEVICE void Run(const Params& params) {
    const int thread = Arch::ThreadIndex();
    GlobalRange range = {params.data, 16 * kInfo.threads - 4};
    uint32_t offset = 16 * thread;
    if (params.mistake == Mistake::kWordAcrossTheEnd) range.bytes += 2;
    if (params.mistake == Mistake::kMisalignedRange && thread == 0) offset += 2;
    if (params.mistake == Mistake::kRangePastAllocation) {
      range.bytes += kDataBytes;
      offset += kDataBytes;
    }
    Arch::StoreShared(Arch::SharedBase() + 16 * thread,
                      Arch::template LoadRange<Chunk>(range, offset));
    if (params.mistake != Mistake::kStoreNotWaitedFor) Arch::WaitShared();
    Arch::Rendezvous();
    Arch::template LoadShared<Chunk>(Arch::SharedBase() +
                                     16 * (thread ^ Arch::kWarpSize));
  }
};

// Multiplies the first two T of the data, and stores the product at byte 8.
template <class Arch, class T>
struct Product : TestKernel {
  static constexpr KernelInfo kInfo =
      Info(std::is_same_v<T, F16> ? "product_f16" : "product_tf32", 1);
  static WEFT_DEVICE void Run(const Params& params) {
    using Mma = typename Arch::template Mma<T>;
    const int lane = Arch::LaneIndex();
    typename Mma::Lhs lhs = {};
    typename Mma::Rhs rhs = {};
    typename Mma::Sums sums = {};
    if (Mma::LhsCoord(lane, 0).col == 0) {
      lhs[0] = Arch::LoadGlobal(static_cast<T*>(params.data));
      rhs[0] = Arch::LoadGlobal(static_cast<T*>(params.data) + 1);
    }
    if (lane == 20 && params.mistake == Mistake::kHalvesDiffer) lhs[1] = {1};
    if (lane == 20 && params.mistake == Mistake::kLaneSkipsMultiply) return;
    Mma::Multiply(lhs, rhs, sums);
    if (lane == 0) {
      Arch::StoreGlobal(static_cast<float*>(params.data) + 2, sums[0]);
    }
  }
};

// Reads 16 slices as an operand's fragment: four chunks of each.
template <class Arch>
struct Banks : TestKernel {
  static constexpr KernelInfo kInfo = Info("banks", 1);
  static WEFT_DEVICE void Run(const Params& params) {
    const int lane = Arch::LaneIndex();
    for (int at = 16 * lane; at < 8192; at += 16 * Arch::kWarpSize) {
      Arch::StoreShared(Arch::SharedBase() + at, Chunk{});
    }
    Arch::SyncWarp();
    const int chunk = (lane / 16) ^ (lane & params.swizzle_mask);
    Arch::template LoadShared<Chunk>(
        Arch::SharedBase() + lane % 16 * params.pitch_bytes + 16 * chunk);
  }
};

template <bool kWanted, class K>
using ExportIf = std::conditional_t<kWanted, Export<K>, int>;

const Export<Staging<Target>> kStaging;
const Export<Product<Target, F16>> kHalfProduct;
const Export<Banks<Target>> kBanks;
[[maybe_unused]] const ExportIf<Target::kFacts.async_copy_bytes != 0,
                                Copies<Target>> kCopies{};
[[maybe_unused]] const ExportIf<Target::kFacts.warp_matrix.tf32.k != 0,
                                Product<Target, Tf32>> kTf32Product{};

}  // namespace
}  // namespace weft::amd_test
