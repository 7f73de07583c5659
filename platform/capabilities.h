// What the layers may ask of an architecture. Code that uses an instruction
// without asking fails to compile where it is missing.

#ifndef WEFT_PLATFORM_CAPABILITIES_H_
#define WEFT_PLATFORM_CAPABILITIES_H_

#include "weft/platform/shared_memory.h"

namespace weft {

template <class Arch>
concept HasMatrixLoad =
    requires(SharedAddress row) { Arch::template LoadMatrices<false>(row); };

template <class Arch>
concept HasTransposingLoad = Arch::kFacts.has_transposing_load;

// A barrier that leaves global loads and copies in flight.
template <class Arch>
concept HasRendezvous = requires { Arch::Rendezvous(); };

template <class Arch>
concept HasMatrixStore = requires(SharedAddress row) {
  Arch::template StoreMatrices<false>(row, {});
};

template <class Arch>
concept HasLoadPin = requires { Arch::PinLoads(); };

template <class Arch>
concept HasDependentLaunch = requires { Arch::WaitForEarlierLaunch(); };

// A kernel that may be launched as a dependent calls this before its first
// access to global memory.
template <class Arch>
WEFT_DEVICE void WaitForEarlierLaunch() {
  if constexpr (HasDependentLaunch<Arch>) Arch::WaitForEarlierLaunch();
}

// A dependent launch may start once a thread of every block has called this.
template <class Arch>
WEFT_DEVICE void AllowLaterLaunch() {
  if constexpr (HasDependentLaunch<Arch>) Arch::AllowLaterLaunch();
}

// Both, for a kernel with nothing to do before the one or between the two.
template <class Arch>
WEFT_DEVICE void FollowEarlierLaunch() {
  WaitForEarlierLaunch<Arch>();
  AllowLaterLaunch<Arch>();
}

}  // namespace weft

#endif  // WEFT_PLATFORM_CAPABILITIES_H_
