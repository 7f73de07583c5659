// The elementwise pass that follows a library's product to make it a gated one.

#include <cstdint>

#include "weft/bench/baseline/gate_arguments.h"
#include "weft/matmul/global/activate.h"
#include "weft/matmul/global/pass_items.h"
#include "weft/platform/target.h"

namespace weft::bench {
namespace {

template <class Arch>
struct SeparateGate {
  // Enough resident threads to keep the memory busy.
  static constexpr KernelInfo kInfo = {
      .name = "separate_gate", .threads = kPassThreads, .resident_blocks = 6};
  using Params = GateArguments;

  static WEFT_DEVICE void Run(const Params& params) {
    if (params.dtype == DType::kBf16) return RunAs<Bf16>(params);
    if (params.dtype == DType::kF16) return RunAs<F16>(params);
    RunAs<float>(params);
  }

 private:
  template <class T>
  static WEFT_DEVICE void RunAs(const Params& params) {
    params.in_vectors ? GateItems<T, 16 / sizeof(T)>(params)
                      : GateItems<T, 1>(params);
  }

  template <class T, int kCount>
  static WEFT_DEVICE void GateItems(const Params& params) {
    using Item = Vector<T, kCount>;
    const int64_t row_items = params.row_items.value();
    ForEachItem<Arch>(params.items, [&](int64_t item) WEFT_INLINE {
      const Item* first = static_cast<const Item*>(params.sums) + 2 * item;
      if (params.is_stacked) first -= params.row_items.Divide(item).remainder;
      const Item both[] = {
          Arch::LoadGlobal(first),
          Arch::LoadGlobal(first + (params.is_stacked ? row_items : 1))};
      const auto sum = [&](int at) WEFT_INLINE {
        return Arch::template Convert<float>(both[at / kCount][at % kCount]);
      };
      Array<float, kCount> gates, others;
      WEFT_UNROLL
      for (int i = 0; i < kCount; ++i) {
        gates[i] = params.is_stacked ? sum(i) : sum(2 * i);
        others[i] = params.is_stacked ? sum(kCount + i) : sum(2 * i + 1);
      }
      Activate<Arch>(params.activation, gates);
      Item result;
      WEFT_UNROLL
      for (int i = 0; i < kCount; ++i) {
        result[i] = Arch::template Convert<T>(gates[i] * others[i]);
      }
      Arch::StoreGlobal(static_cast<Item*>(params.out) + item, result);
    });
  }
};

const Export<SeparateGate<Target>> kSeparateGate;

}  // namespace
}  // namespace weft::bench
