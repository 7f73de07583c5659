// The simulated AMD back end of platform/target.h. Each type has the members,
// and the contracts, of its namesake in platform/amd.

#ifndef WEFT_PLATFORM_SIM_AMD_TARGET_H_
#define WEFT_PLATFORM_SIM_AMD_TARGET_H_

#include <cstdint>
#include <type_traits>

#include "weft/platform/amd/fragments.h"
#include "weft/platform/architecture.h"
#include "weft/platform/global_range.h"
#include "weft/platform/kernel.h"
#include "weft/platform/sim/amd_matrix.h"
#include "weft/platform/sim/amd_memory.h"
#include "weft/platform/sim/arithmetic.h"
#include "weft/platform/sim/threads.h"

namespace weft {
namespace sim::amd {

template <class T, class Layout, MatrixUnit kUnit>
struct WarpMatrix : Layout {
  static constexpr MatrixInstruction kInstruction = {
      kUnit, kDTypeOf<T>, Layout::kShape.k, std::is_same_v<T, Tf32>};

  static void Multiply(const typename Layout::Lhs& lhs,
                       const typename Layout::Rhs& rhs,
                       typename Layout::Sums& sums, Site site = {}) {
    static_assert(!IsFp8(kDTypeOf<T>) || kUnit == MatrixUnit::kCdna3 ||
                      (kUnit == MatrixUnit::kRdna4 && OcpFp8<T>),
                  "the matrix unit lacks this type");
    kInstruction.Execute(&rhs, &lhs, &sums, site);
  }
};

template <int kLanes>
struct Waves : Threads<kLanes>, Arithmetic {
  template <class T>
  static T LoadRange(GlobalRange range, uint32_t offset_bytes, Site site = {}) {
    static_assert(sizeof(T) == 8 || sizeof(T) == 16);
    T value;
    amd::LoadRange(&value, sizeof(T), range, offset_bytes, site);
    return value;
  }

  static void WaitShared(Site site = {}) { amd::WaitShared(site); }
  static void Rendezvous(Site site = {}) { amd::Rendezvous(site); }
  template <int kPriority>
  static void SetPriority() {}
};

template <const Architecture& kArchitecture, MatrixUnit kUnit>
struct Cdna : Waves<64> {
  static constexpr Architecture kFacts = kArchitecture;
  static constexpr LaneGroup kLaneGroup = &Cdna3LaneGroup;

  template <class T>
  using Mma = WarpMatrix<
      T, weft::amd::MfmaFragments<T, weft::amd::DepthOf<T>(kFacts.warp_matrix)>,
      kUnit>;

  template <int kBytes>
  static void CopyInLaneOrder(SharedAddress to, GlobalRange range,
                              uint32_t offset_bytes, Site site = {}) {
    static_assert(kBytes == 4 || kBytes == kFacts.async_copy_bytes);
    amd::CopyInLaneOrder(to.bytes, kBytes, range, offset_bytes, site);
  }
  template <int kPending>
  static void WaitGlobal(Site site = {}) {
    static_assert(kPending >= 0 && kPending < 64, "vmcnt has six bits");
    amd::WaitGlobal(kPending, site);
  }
};

struct Gfx90a : Cdna<kGfx90a, MatrixUnit::kCdna2> {};
struct Gfx942 : Cdna<kGfx942, MatrixUnit::kCdna3> {};

// Its matrix unit lays out and sums its deeper forms by the rules of CDNA3.
struct Gfx950 : Cdna<kGfx950, MatrixUnit::kCdna3> {
  static constexpr LaneGroup kLaneGroup = &Cdna4LaneGroup;

  template <class T>
  static Vector<T, 4> LoadTransposed(SharedAddress from, Site site = {}) {
    return BitCast<Vector<T, 4>>(amd::LoadTransposed(from.bytes, site));
  }
};

struct Gfx1100 : Waves<32> {
  static constexpr Architecture kFacts = kGfx1100;

  template <class T>
  using Mma = WarpMatrix<T, weft::amd::Rdna3Fragments<T>, MatrixUnit::kRdna3>;
};

struct Gfx1201 : Waves<32> {
  static constexpr Architecture kFacts = kGfx1201;

  template <class T>
  using Mma = WarpMatrix<T, weft::amd::Rdna4Fragments<T>, MatrixUnit::kRdna4>;
};

}  // namespace sim::amd

using Target = sim::amd::WEFT_TARGET;

template <class K>
static Kernel Compile() {
  return sim::CompileFor<Target, K>();
}

}  // namespace weft

#endif  // WEFT_PLATFORM_SIM_AMD_TARGET_H_
