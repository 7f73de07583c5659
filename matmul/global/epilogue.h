// out = activation(alpha * scales * sums + beta * acc + bias), perhaps gated,
// for one block. Every option is a branch when the kernel runs, so none adds a
// kernel.

#ifndef WEFT_MATMUL_GLOBAL_EPILOGUE_H_
#define WEFT_MATMUL_GLOBAL_EPILOGUE_H_

#include <cstdint>
#include <type_traits>

#include "weft/matmul/global/activate.h"
#include "weft/matmul/global/activation.h"
#include "weft/matmul/global/arguments.h"
#include "weft/matmul/global/block_order.h"
#include "weft/matmul/global/pairing.h"
#include "weft/matmul/global/scalars.h"
#include "weft/matmul/global/typed_access.h"
#include "weft/matmul/global/view.h"
#include "weft/platform/language.h"
#include "weft/platform/numeric.h"

namespace weft {

template <class Arch, class Sum, bool kIsScaled = false>
class Epilogue {
 public:
  using Real = std::conditional_t<std::is_same_v<Sum, double>, double, float>;

  // `block` is the place of the block's first element, and only `extent`
  // of it is written. `scales` is for kIsScaled.
  WEFT_DEVICE Epilogue(const EpilogueArguments& arguments, Place block,
                       Coord extent, const ScaleViews* scales = nullptr)
      : arguments_(arguments),
        scales_(scales),
        block_(block),
        extent_(extent),
        alpha_(static_cast<Real>(ValueOf<Arch>(arguments.alpha))),
        beta_(arguments.acc.data == nullptr
                  ? 0
                  : static_cast<Real>(ValueOf<Arch>(arguments.beta))) {}

  WEFT_DEVICE Place block() const { return block_; }
  WEFT_DEVICE Coord extent() const { return extent_; }
  WEFT_DEVICE Real alpha() const { return alpha_; }
  WEFT_DEVICE Real beta() const { return beta_; }

  WEFT_DEVICE bool IsGated() const {
    return arguments_.gating.along != Along::kNone;
  }
  WEFT_DEVICE bool IsActivated() const {
    return arguments_.activation != Activation::kNone || IsGated();
  }
  WEFT_DEVICE bool HasBias() const { return arguments_.bias.data != nullptr; }
  // Of lhs, which is 0, or of rhs.
  WEFT_DEVICE bool HasScale(int input) const {
    return kIsScaled && alpha_ != 0 && (*scales_)[input].data != nullptr &&
           !(*scales_)[input].is_by_step;
  }

  // For kCount columns, an even `step` apart, from the block's column `col`.
  template <int kCount>
  WEFT_DEVICE Array<Real, kCount> ColumnBias(int col, int step) const {
    return TypedAccess<Arch, Real>::template Load<kCount>(
        Columns(arguments_.bias, col, step));
  }
  template <int kCount>
  WEFT_DEVICE Array<Real, kCount> ColumnScales(int col, int step) const {
    return TypedAccess<Arch, Real>::template LoadAs<float, kCount>(
        Columns((*scales_)[1], col, step));
  }
  // For kCount rows, `step` apart, from the block's row `row`.
  template <int kCount>
  WEFT_DEVICE Array<Real, kCount> RowBias(int row, int step) const {
    const PointerView& bias = arguments_.bias;
    return TypedAccess<Arch, Real>::template Load<kCount>(
        {bias.data, bias.dtype, OffsetIn(bias, {row, 0}),
         step * bias.row_stride, CeilDiv(extent_.row - row, step)});
  }
  WEFT_DEVICE float RowScale(int row) const {
    const ScaleView& view = (*scales_)[0];
    return row < extent_.row
               ? Arch::LoadGlobal(static_cast<const float*>(view.data) +
                                  OffsetIn(view, {row, 0}))
               : 0;
  }

  // For a packed block, returns `read(at)`: two elements of acc, or 0 past its
  // edge.
  // `at` is relative to `origin` in the block.
  WEFT_DEVICE auto AccReader(Coord origin) const {
    const PointerView& acc = arguments_.acc;
    return [first =
                static_cast<const uint16_t*>(acc.data) + OffsetIn(acc, origin),
            stride = acc.row_stride, rows = extent_.row - origin.row,
            cols = extent_.col - origin.col](Coord at) WEFT_INLINE {
      const auto* pair =
          reinterpret_cast<const uint32_t*>(first + at.row * stride + at.col);
      return at.col < (at.row < rows ? cols : 0) ? Arch::LoadGlobal(pair) : 0;
    };
  }

  // Runs go down a column, unless that would part a gate from its partner.
  WEFT_DEVICE bool RunsAlongRows() const {
    return arguments_.gating.along == Along::kCols;
  }

  // Returns `write(at, sums)`, which finishes and stores an Array of sums that
  // run from `at` in the block.
  WEFT_DEVICE auto RunWriter() const {
    return [this](Coord at, const auto& sums) WEFT_INLINE {
      if constexpr (std::is_integral_v<Sum>) {
        if (IsExact()) return Write<int64_t>(at, sums);
      }
      this->template Write<Real>(at, sums);
    };
  }

 private:
  // Unscaled integers never pass through a float.
  WEFT_DEVICE bool IsExact() const {
    const auto is_integer = [](const PointerView& view) WEFT_INLINE {
      return view.dtype == DType::kI32 || view.dtype == DType::kI8;
    };
    return (alpha_ == 0 || alpha_ == 1) && is_integer(arguments_.out) &&
           (beta_ == 0 || (beta_ == 1 && is_integer(arguments_.acc))) &&
           (!HasBias() || is_integer(arguments_.bias)) &&
           arguments_.activation <= Activation::kRelu && !IsGated() &&
           !HasScale(0) && !HasScale(1);
  }

  WEFT_DEVICE int64_t OffsetIn(const PointerView& view, Coord at) const {
    return view.batch.OffsetOf(block_.batch) +
           view.OffsetOf(block_.row + at.row, block_.col + at.col);
  }

  WEFT_DEVICE ElementRun Columns(const PointerView& view, int col,
                                 int step) const {
    const int half = arguments_.gating.half;
    return {view.data, view.dtype,
            view.batch.OffsetOf(block_.batch) +
                view.OffsetOf(block_.row, Unpaired(block_.col + col, half)),
            Unpaired(step, half) * view.col_stride,
            CeilDiv(extent_.col - col, step)};
  }

  // In a view that `is_halved`, a run starts at half its index.
  WEFT_DEVICE ElementRun RunOf(const PointerView& view, Coord at, int count,
                               bool is_halved) const {
    const int64_t stride = RunsAlongRows() ? view.col_stride : view.row_stride;
    const int64_t index =
        RunsAlongRows() ? block_.col + at.col : block_.row + at.row;
    return {view.data,
            view.dtype,
            OffsetIn(view, at) - (is_halved ? (index >> 1) * stride : 0),
            stride,
            count,
            arguments_.gating.half};
  }

  template <class Value, int kCount>
  WEFT_DEVICE void Write(Coord at, const Array<Sum, kCount>& sums) const {
    using Access = TypedAccess<Arch, Value>;
    const int rows_left = extent_.row - at.row;
    const int cols_left = extent_.col - at.col;
    if (rows_left <= 0 || cols_left <= 0) return;
    const int count = Min(RunsAlongRows() ? cols_left : rows_left, kCount);
    const auto run_of = [&](const PointerView& view) WEFT_INLINE {
      return RunOf(view, at, count, arguments_.gating.half != 0);
    };

    Array<Value, kCount> values;
    WEFT_UNROLL
    for (int i = 0; i < kCount; ++i) {
      values[i] =
          Access::template Cast<Value>(sums[i]) * static_cast<Value>(alpha_);
    }
    // Rolled, so that each pair of views shares one copy of the loads.
    WEFT_ROLLED
    for (int input = 0; kIsScaled && input < 2; ++input) {
      if (std::is_integral_v<Value> || !HasScale(input)) continue;
      const auto factors =
          Access::template LoadAs<float, kCount>(run_of((*scales_)[input]));
      WEFT_UNROLL
      for (int i = 0; i < kCount; ++i) values[i] *= factors[i];
    }
    WEFT_ROLLED
    for (int term = beta_ == 0 ? 1 : 0; term < (HasBias() ? 2 : 1); ++term) {
      const auto addends = Access::template Load<kCount>(
          run_of(term == 0 ? arguments_.acc : arguments_.bias));
      const Value scale = term == 0 ? static_cast<Value>(beta_) : 1;
      WEFT_UNROLL
      for (int i = 0; i < kCount; ++i) values[i] += scale * addends[i];
    }
    ActivateOrGate<Arch>(arguments_.activation, IsGated(), values);
    Access::Store(
        RunOf(arguments_.out, at, IsGated() ? count / 2 : count, IsGated()),
        values);
  }

  const EpilogueArguments& arguments_;
  const ScaleViews* scales_;
  Place block_;
  Coord extent_;
  Real alpha_;
  Real beta_;
};

}  // namespace weft

#endif  // WEFT_MATMUL_GLOBAL_EPILOGUE_H_
