// Activations, and the gate that uses one, on a thread's run of values.

#ifndef WEFT_MATMUL_GLOBAL_ACTIVATE_H_
#define WEFT_MATMUL_GLOBAL_ACTIVATE_H_

#include <type_traits>

#include "weft/matmul/global/activation.h"
#include "weft/platform/language.h"

namespace weft {

template <class Arch, class Real, int kCount>
WEFT_DEVICE void Activate(Activation activation, Array<Real, kCount>& values) {
  const auto map = [&](auto function) WEFT_INLINE {
    Repeat<kCount>([&](auto i)
                       WEFT_INLINE { values[i] = function(values[i]); });
  };
  if (activation == Activation::kNone) return;
  if (activation == Activation::kRelu) {
    return map([](Real x) WEFT_INLINE { return x < 0 ? 0 : x; });
  }
  if constexpr (!std::is_integral_v<Real>) {
    if (activation == Activation::kGelu) {
      constexpr auto kRootHalf = static_cast<Real>(0.70710678118654752);
      return map([](Real x) WEFT_INLINE {
        return x / 2 * (1 + Arch::Erf(x * kRootHalf));
      });
    }
    // x / 2 * (1 + tanh(u)) is x / (1 + exp(-2u)): SiLU with another gate.
    constexpr auto kLinear = static_cast<Real>(1.5957691216057307);
    constexpr auto kCubic = static_cast<Real>(1.5957691216057307 * 0.044715);
    map([&](Real x) WEFT_INLINE {
      const Real gate = activation == Activation::kSilu
                            ? x
                            : x * Arch::Fma(kCubic * x, x, kLinear);
      return Arch::Divide(x, 1 + Arch::Exp(-gate));
    });
  }
}

// With `is_gated`, values 2i and 2i + 1 make value i. Otherwise each is
// activated.
template <class Arch, class Real, int kCount>
WEFT_DEVICE void ActivateOrGate(Activation activation, bool is_gated,
                                Array<Real, kCount>& values) {
  if constexpr (kCount == 1) {
    Activate<Arch>(activation, values);
  } else {
    Array<Real, kCount / 2> even;
    Array<Real, kCount / 2> odd;
    Repeat<kCount>([&](auto i) WEFT_INLINE {
      (i % 2 == 0 ? even : odd)[i / 2] = values[i];
    });
    Activate<Arch>(activation, even);
    if (is_gated) {
      return Repeat<kCount / 2>(
          [&](auto i) WEFT_INLINE { values[i] = even[i] * odd[i]; });
    }
    Activate<Arch>(activation, odd);
    Repeat<kCount>([&](auto i) WEFT_INLINE {
      values[i] = (i % 2 == 0 ? even : odd)[i / 2];
    });
  }
}

}  // namespace weft

#endif  // WEFT_MATMUL_GLOBAL_ACTIVATE_H_
