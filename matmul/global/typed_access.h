// Loads and stores of elements whose type is known only when the kernel runs.
// One branch serves a whole run of elements.

#ifndef WEFT_MATMUL_GLOBAL_TYPED_ACCESS_H_
#define WEFT_MATMUL_GLOBAL_TYPED_ACCESS_H_

#include <cstdint>
#include <type_traits>

#include "weft/matmul/global/arguments.h"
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
};

// `Real` is float or double, or int64_t for integers that must stay exact.
template <class Arch, class Real>
class TypedAccess {
 public:
  // Elements past the run's count are 0.
  template <int kCount>
  static WEFT_DEVICE Array<Real, kCount> Load(const ElementRun& run) {
    Array<Real, kCount> values;
    WithElements(run, [&]<class T>(const T* at) WEFT_INLINE {
      // All loads start before the first conversion waits for one.
      Array<T, kCount> elements = {};
      WEFT_UNROLL
      for (int i = 0; i < kCount; ++i, at += run.stride) {
        if (i < run.count) elements[i] = Arch::LoadGlobal(at);
      }
      WEFT_UNROLL
      for (int i = 0; i < kCount; ++i) values[i] = Cast<Real>(elements[i]);
    });
    return values;
  }

  template <int kCount>
  static WEFT_DEVICE void Store(const ElementRun& run,
                                const Array<Real, kCount>& values) {
    WithElements(run, [&]<class T>(T* at) WEFT_INLINE {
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

template <class Arch>
WEFT_DEVICE double ValueOf(const ScalarArgument& scalar) {
  if (scalar.pointer == nullptr) return scalar.value;
  return scalar.dtype == DType::kF64
             ? Arch::LoadGlobal(static_cast<const double*>(scalar.pointer))
             : Arch::LoadGlobal(static_cast<const float*>(scalar.pointer));
}

}  // namespace weft

#endif  // WEFT_MATMUL_GLOBAL_TYPED_ACCESS_H_
