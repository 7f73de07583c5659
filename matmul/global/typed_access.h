// Loads and stores of elements whose type is known only when the kernel runs.
// One branch serves a whole run of elements.

#ifndef WEFT_MATMUL_GLOBAL_TYPED_ACCESS_H_
#define WEFT_MATMUL_GLOBAL_TYPED_ACCESS_H_

#include <cstdint>
#include <type_traits>

#include "weft/matmul/global/view.h"
#include "weft/platform/language.h"
#include "weft/platform/numeric.h"

namespace weft {

// `count` elements, `stride` elements apart, from `offset` elements in.
struct ElementRun {
  void* data = nullptr;
  DType dtype = DType::kF32;
  int64_t offset = 0;
  int64_t stride = 0;
  int count = 0;
  // If not 0, a load's elements alternate between two runs, so far apart.
  int half = 0;
};

// `Real` is float or double, or int64_t for integers that must stay exact.
template <class Arch, class Real>
class TypedAccess {
 public:
  // Elements past the run's count are 0.
  template <int kCount>
  static WEFT_DEVICE Array<Real, kCount> Load(const ElementRun& run) {
    Array<Real, kCount> values;
    WithElements(run, [&]<class T>(const T* /*at*/)
                          WEFT_INLINE { values = LoadAs<T, kCount>(run); });
    return values;
  }
  // The same, where the type is known.
  template <class T, int kCount>
  static WEFT_DEVICE Array<Real, kCount> LoadAs(const ElementRun& run) {
    const T* at = static_cast<const T*>(run.data) + run.offset;
    const int64_t to_odd = Unpaired(1, run.half) * run.stride;
    const int64_t to_even = Unpaired(2, run.half) * run.stride - to_odd;
    // All loads start before the first conversion waits for one, unless that
    // would take more registers than the values do.
    using Held = std::conditional_t<(sizeof(T) > sizeof(Real)), Real, T>;
    Array<Held, kCount> elements = {};
    WEFT_UNROLL
    for (int i = 0; i < kCount; at += i++ % 2 == 0 ? to_odd : to_even) {
      if (i < run.count) elements[i] = Cast<Held>(Arch::LoadGlobal(at));
    }
    Array<Real, kCount> values;
    WEFT_UNROLL
    for (int i = 0; i < kCount; ++i) values[i] = Cast<Real>(elements[i]);
    return values;
  }

  template <int kCount>
  static WEFT_DEVICE void Store(const ElementRun& run,
                                const Array<Real, kCount>& values) {
    WithElements(run, [&]<class T>(T* at) WEFT_INLINE {
      if (StoreVectors(at, run, values)) return;
      WEFT_UNROLL
      for (int i = 0; i < kCount; ++i, at += run.stride) {
        const T element = Cast<T>(values[i]);
        if (i < run.count) Arch::StoreGlobal(at, element);
      }
    });
  }

  template <class To, class From>
  static WEFT_DEVICE To Cast(From from) {
    if constexpr (std::is_same_v<To, int64_t>) {
      return from;
    } else if constexpr (std::is_same_v<From, int64_t>) {
      return Arch::template Convert<To>(static_cast<int32_t>(
          Max<int64_t>(INT32_MIN, Min<int64_t>(INT32_MAX, from))));
    } else {
      return Arch::template Convert<To>(from);
    }
  }

 private:
  // Returns false, and stores nothing, unless the run is whole aligned vectors.
  template <class T, int kCount>
  static WEFT_DEVICE bool StoreVectors(T* at, const ElementRun& run,
                                       const Array<Real, kCount>& values) {
    using Piece = Vector<T, 16 / sizeof(T)>;
    if constexpr (std::is_integral_v<T> || sizeof(T) == 8 ||
                  kCount < Piece::kSize) {
      return false;
    } else {
      if (run.stride != 1 || run.count % Piece::kSize != 0 ||
          reinterpret_cast<uintptr_t>(at) % sizeof(Piece) != 0) {
        return false;
      }
      WEFT_UNROLL
      for (int first = 0; first < kCount; first += Piece::kSize) {
        if (first >= run.count) break;
        Piece piece;
        WEFT_UNROLL
        for (int i = 0; i < Piece::kSize; ++i) {
          piece[i] = Cast<T>(values[first + i]);
        }
        Arch::StoreGlobal(reinterpret_cast<Piece*>(at + first), piece);
      }
      return true;
    }
  }
  template <class Visitor>
  static WEFT_DEVICE void WithElements(const ElementRun& run, Visitor visit) {
    const auto as = [&]<class T>(T /*type*/) WEFT_INLINE {
      visit(static_cast<T*>(run.data) + run.offset);
    };
    if constexpr (!std::is_integral_v<Real>) {
      if (run.dtype == DType::kF32) return as(float{});
      if (run.dtype == DType::kBf16) return as(Bf16{});
      if (run.dtype == DType::kF16) return as(F16{});
      if (run.dtype == DType::kF64) return as(double{});
    }
    run.dtype == DType::kI8 ? as(int8_t{}) : as(int32_t{});
  }
};

}  // namespace weft

#endif  // WEFT_MATMUL_GLOBAL_TYPED_ACCESS_H_
