// A window that reads k in the order that came with packed weights.

#ifndef WEFT_MATMUL_GLOBAL_REORDERED_WINDOW_H_
#define WEFT_MATMUL_GLOBAL_REORDERED_WINDOW_H_

#include <cstdint>

#include "weft/matmul/global/arguments.h"
#include "weft/matmul/global/window.h"
#include "weft/matmul/stage/layout.h"
#include "weft/platform/language.h"

namespace weft {

// For a LoopJob. The view is as deep as the order, if there is one.
template <class Arch, class T, StageLayout kLayout>
class ReorderedWindow
    : public PointerWindow<Arch, T, kLayout, /*kDense=*/false> {
  using Base = PointerWindow<Arch, T, kLayout, false>;

 public:
  WEFT_DEVICE ReorderedWindow(const PointerView& view, BlockRows block,
                              DepthOrder order)
      : Base(view, block),
        order_(order),
        step_(block.first_step + block.steps - 1) {}

  WEFT_DEVICE void Advance() {
    Base::Advance();
    --step_;
  }

  template <int kCount>
  WEFT_DEVICE Vector<T, 1> Read(Coord at) const {
    if (order_.entries != nullptr) {
      const int first = step_ * kLayout.extent.col;
      const int k = Arch::LoadGlobal(order_.entries + first + at.col);
      if (static_cast<uint32_t>(k) >= order_.depth) return {};
      at.col = k - first;
    }
    return Base::template Read<kCount>(at);
  }

 private:
  DepthOrder order_;
  int step_;
};

}  // namespace weft

#endif  // WEFT_MATMUL_GLOBAL_REORDERED_WINDOW_H_
