// out = activation(alpha * sums + beta * acc + bias), for one block. Every
// option is a branch when the kernel runs, so none adds a kernel.

#ifndef WEFT_MATMUL_GLOBAL_EPILOGUE_H_
#define WEFT_MATMUL_GLOBAL_EPILOGUE_H_

#include <cstdint>
#include <type_traits>

#include "weft/matmul/global/activation.h"
#include "weft/matmul/global/arguments.h"
#include "weft/matmul/global/block_order.h"
#include "weft/matmul/global/typed_access.h"
#include "weft/matmul/global/view.h"
#include "weft/platform/language.h"
#include "weft/platform/numeric.h"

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

template <class Arch, class Sum>
class Epilogue {
 public:
  using Real = std::conditional_t<std::is_same_v<Sum, double>, double, float>;

  // `block` is the place of the block's first element.
  WEFT_DEVICE Epilogue(const EpilogueArguments& arguments, Place block)
      : arguments_(arguments),
        block_(block),
        alpha_(static_cast<Real>(ValueOf<Arch>(arguments.alpha))) {}

  WEFT_DEVICE const EpilogueArguments& arguments() const { return arguments_; }
  WEFT_DEVICE Place block() const { return block_; }
  WEFT_DEVICE Real alpha() const { return alpha_; }

  // Whether all that it takes is to scale, add a bias to each column, and pack.
  WEFT_DEVICE bool IsPlain(DType packed) const {
    return arguments_.out.dtype == packed && arguments_.out.col_stride == 1 &&
           arguments_.acc.data == nullptr &&
           arguments_.activation == Activation::kNone &&
           (!HasBias() || arguments_.bias.row_stride == 0);
  }
  WEFT_DEVICE bool HasBias() const { return arguments_.bias.data != nullptr; }

  // The bias of kCount columns, `step` apart, from the block's column `col`.
  template <int kCount>
  WEFT_DEVICE Array<Real, kCount> ColumnBias(int col, int step) const {
    const PointerView& bias = arguments_.bias;
    const int64_t left =
        Min<int64_t>(arguments_.out.cols - block_.col - col, kCount * step);
    return TypedAccess<Arch, Real>::template Load<kCount>(
        {bias.data, bias.dtype, OffsetIn(bias) + col * bias.col_stride,
         step * bias.col_stride, CeilDiv(static_cast<int>(left), step)});
  }

  // Returns `write(at, sums)`, which finishes and stores an Array of sums that
  // run down one column from `at` in the block.
  WEFT_DEVICE auto ColumnWriter() const {
    const Offsets offsets = {OffsetIn(arguments_.out), OffsetIn(arguments_.acc),
                             OffsetIn(arguments_.bias)};
    const Real beta = arguments_.acc.data == nullptr
                          ? 0
                          : static_cast<Real>(ValueOf<Arch>(arguments_.beta));
    return [this, offsets, beta](Coord at, const auto& sums) WEFT_INLINE {
      if constexpr (std::is_integral_v<Sum>) {
        if (IsExact(beta)) return Write<int64_t>(offsets, beta, at, sums);
      }
      this->template Write<Real>(offsets, beta, at, sums);
    };
  }

 private:
  struct Offsets {
    int64_t out;
    int64_t acc;
    int64_t bias;
  };

  WEFT_DEVICE int64_t OffsetIn(const PointerView& view) const {
    return view.batch.OffsetOf(block_.batch) +
           view.OffsetOf(block_.row, block_.col);
  }

  // Unscaled integers never pass through a float.
  WEFT_DEVICE bool IsExact(Real beta) const {
    const auto is_integer = [](const PointerView& view) WEFT_INLINE {
      return view.dtype == DType::kI32 || view.dtype == DType::kI8;
    };
    return (alpha_ == 0 || alpha_ == 1) && is_integer(arguments_.out) &&
           (beta == 0 || (beta == 1 && is_integer(arguments_.acc))) &&
           (!HasBias() || is_integer(arguments_.bias)) &&
           arguments_.activation <= Activation::kRelu;
  }

  template <class Value, int kCount>
  WEFT_DEVICE void Write(const Offsets& offsets, Real beta, Coord at,
                         const Array<Sum, kCount>& sums) const {
    using Access = TypedAccess<Arch, Value>;
    const PointerView& out = arguments_.out;
    const int64_t rows_left = out.rows - block_.row - at.row;
    if (rows_left <= 0 || at.col >= out.cols - block_.col) return;
    const auto column = [&](const PointerView& view,
                            int64_t offset) WEFT_INLINE {
      return ElementRun{view.data, view.dtype,
                        offset + view.OffsetOf(at.row, at.col), view.row_stride,
                        static_cast<int>(Min<int64_t>(rows_left, kCount))};
    };

    Array<Value, kCount> values;
    WEFT_UNROLL
    for (int i = 0; i < kCount; ++i) {
      values[i] =
          Access::template Cast<Value>(sums[i]) * static_cast<Value>(alpha_);
    }
    // Rolled, so that acc and bias share one copy of the loads of every type.
    WEFT_ROLLED
    for (int term = beta == 0 ? 1 : 0; term < (HasBias() ? 2 : 1); ++term) {
      const auto addends = Access::template Load<kCount>(
          term == 0 ? column(arguments_.acc, offsets.acc)
                    : column(arguments_.bias, offsets.bias));
      const Value scale = term == 0 ? static_cast<Value>(beta) : 1;
      WEFT_UNROLL
      for (int i = 0; i < kCount; ++i) values[i] += scale * addends[i];
    }
    Activate<Arch>(arguments_.activation, values);
    Access::Store(column(out, offsets.out), values);
  }

  const EpilogueArguments& arguments_;
  Place block_;
  Real alpha_;
};

}  // namespace weft

#endif  // WEFT_MATMUL_GLOBAL_EPILOGUE_H_
