// Probe kernels for what every architecture has: threads, memory and
// arithmetic.

#include <cstdint>
#include <type_traits>

#include "weft/platform/numeric.h"
#include "weft/tests/probes/probe_source.h"

namespace weft::probes {
namespace {

struct Indices : Base {
  static constexpr KernelInfo kInfo = ProbeInfo("indices");
  static WEFT_DEVICE void Run(const Params& params) {
    using Place = Vector<int32_t, 4>;
    const int thread = Arch::BlockIndex() * kProbeThreads + Arch::ThreadIndex();
    Arch::StoreGlobal(params.Out<Place>(thread),
                      Place{{{Arch::ThreadIndex(), Arch::LaneIndex(),
                              Arch::BlockIndex(), Arch::BlockCount()}}});
  }
};

// (group) Reverses items within each group of threads, through shared memory.
template <int kBytes>
struct Reverse : Base {
  static constexpr KernelInfo kInfo =
      ProbeInfo(KernelName("reverse_") << kBytes);
  static WEFT_DEVICE void Run(const Params& params) {
    using Item = Vector<int8_t, kBytes>;
    const int thread = Arch::ThreadIndex();
    const int group = params.Argument(0);
    Arch::StoreShared(Image() + thread * kBytes,
                      Arch::LoadGlobal(params.In<Item>(thread)));
    if (group == Arch::kWarpSize) {
      Arch::SyncWarp();
    } else {
      Arch::SyncBlock();
    }
    Arch::PinSchedule();
    const SharedAddress mirror = Image() + (thread ^ (group - 1)) * kBytes;
    Arch::StoreGlobal(params.Out<Item>(thread), Arch::LoadShared<Item>(mirror));
  }
};

// (step) Every thread draws a ticket and files it under its number.
struct Tickets : Base {
  static constexpr KernelInfo kInfo = ProbeInfo("tickets");
  static WEFT_DEVICE void Run(const Params& params) {
    const int step = params.Argument(0);
    const int32_t ticket = Arch::AtomicAdd(params.In<int32_t>(), step);
    Arch::StoreGlobal(params.Out<int32_t>(ticket / step), ticket);
  }
};

// (factor, offset) Lane l takes the value of lane l * factor + offset.
template <class T>
struct Shuffle : Base {
  static constexpr KernelInfo kInfo =
      ProbeInfo(KernelName("shuffle_") << NameOf(kDTypeOf<T>));
  static WEFT_DEVICE void Run(const Params& params) {
    const int thread = Arch::ThreadIndex();
    const int from =
        Arch::LaneIndex() * params.Argument(0) + params.Argument(1);
    const T mine = Arch::LoadGlobal(params.In<T>(thread));
    Arch::StoreGlobal(params.Out<T>(thread),
                      Arch::Shuffle(mine, from % Arch::kWarpSize));
  }
};

struct Uniform : Base {
  static constexpr KernelInfo kInfo = ProbeInfo("uniform");
  static WEFT_DEVICE void Run(const Params& params) {
    const int thread = Arch::ThreadIndex();
    Arch::StoreGlobal(params.Out<int32_t>(thread),
                      Arch::Uniform(thread / Arch::kWarpSize));
  }
};

// (count, type) Converts each input to that DType.
template <class From>
struct Convert : Base {
  static constexpr KernelInfo kInfo =
      ProbeInfo(KernelName("convert_") << NameOf(kDTypeOf<From>));
  static WEFT_DEVICE void Run(const Params& params) {
    WEFT_ROLLED
    for (int i = Arch::ThreadIndex(); i < params.Argument(0);
         i += kProbeThreads) {
      Store<F16, Bf16, float, double, int8_t, int32_t>(params, i);
    }
  }

  template <class To, class... Others>
  static WEFT_DEVICE void Store(const Params& params, int i) {
    if (params.Argument(1) == static_cast<int>(kDTypeOf<To>)) {
      const From from = Arch::LoadGlobal(params.In<From>(i));
      Arch::StoreGlobal(params.Out<To>(i), Arch::Convert<To>(from));
    } else if constexpr (sizeof...(Others) > 0) {
      Store<Others...>(params, i);
    }
  }
};

// (count) Rounds the inputs two at a time.
template <class T>
struct Pack : Base {
  static constexpr KernelInfo kInfo =
      ProbeInfo(KernelName("pack_") << NameOf(kDTypeOf<T>));
  static WEFT_DEVICE void Run(const Params& params) {
    WEFT_ROLLED
    for (int i = Arch::ThreadIndex(); i < params.Argument(0) / 2;
         i += kProbeThreads) {
      const auto pair = Arch::LoadGlobal(params.In<Vector<float, 2>>(i));
      Arch::StoreGlobal(params.Out<Vector<T, 2>>(i),
                        Arch::Pack<T>(pair[0], pair[1]));
    }
  }
};

// (count) Rounds the inputs four at a time.
template <class T>
struct PackFp8 : Base {
  static constexpr KernelInfo kInfo = Pack<T>::kInfo;
  static WEFT_DEVICE void Run(const Params& params) {
    WEFT_ROLLED
    for (int i = Arch::ThreadIndex(); i < params.Argument(0) / 4;
         i += kProbeThreads) {
      const auto four = Arch::LoadGlobal(params.In<Vector<float, 4>>(i));
      Arch::StoreGlobal(params.Out<Vector<T, 4>>(i), Arch::PackFp8<T>(four));
    }
  }
};

// (count, subtracts, swaps) The input holds that many pairs, and then one
// right-hand operand for each pair. `swaps` makes that the left-hand one.
template <class T>
struct Pairs : Base {
  static constexpr KernelInfo kInfo =
      ProbeInfo(KernelName("pairs_") << NameOf(kDTypeOf<T>));
  static WEFT_DEVICE void Run(const Params& params) {
    const int count = params.Argument(0);
    WEFT_ROLLED
    for (int i = Arch::ThreadIndex(); i < count; i += kProbeThreads) {
      const uint32_t pair = Arch::LoadGlobal(params.In<uint32_t>(i));
      const uint32_t both =
          Arch::Paired(Arch::LoadGlobal(params.In<T>(2 * count + i)));
      const uint32_t a = params.Argument(2) != 0 ? both : pair;
      const uint32_t b = params.Argument(2) != 0 ? pair : both;
      Arch::StoreGlobal(params.Out<uint32_t>(i),
                        params.Argument(1) != 0 ? Arch::SubtractPairs<T>(a, b)
                                                : Arch::MultiplyPairs<T>(a, b));
    }
  }
};

// (masks) Applies MaskInto or Permute to each thread's three words.
struct Bitwise : Base {
  static constexpr KernelInfo kInfo = ProbeInfo("bitwise");
  static WEFT_DEVICE void Run(const Params& params) {
    Array<uint32_t, 3> words;
    LoadRegisters<3>(words, params.In<uint32_t>());
    Arch::StoreGlobal(params.Out<uint32_t>(Arch::ThreadIndex()),
                      params.Argument(0) != 0
                          ? Arch::MaskInto(words[0], words[1], words[2])
                          : Arch::Permute(words[0], words[1], words[2]));
  }
};

// (function) Applies Fma, Divide, Exp or Erf to each thread's three inputs.
template <class T>
struct Mathematics : Base {
  static constexpr KernelInfo kInfo =
      ProbeInfo(KernelName("mathematics_") << NameOf(kDTypeOf<T>));
  static WEFT_DEVICE void Run(const Params& params) {
    Array<T, 3> x;
    LoadRegisters<3>(x, params.In<T>());
    const int function = params.Argument(0);
    const T y = function == 0   ? Arch::Fma(x[0], x[1], x[2])
                : function == 1 ? Arch::Divide(x[0], x[1])
                : function == 2 ? Arch::Exp(x[0])
                                : Arch::Erf(x[0]);
    Arch::StoreGlobal(params.Out<T>(Arch::ThreadIndex()), y);
  }
};

const ExportEach<Indices, Tickets, Uniform, Reverse<1>, Reverse<2>, Reverse<4>,
                 Reverse<8>, Reverse<16>, Shuffle<int32_t>, Shuffle<float>,
                 Shuffle<double>>
    thread_kernels;
const ExportEach<Convert<F16>, Convert<Bf16>, Convert<float>, Convert<double>,
                 Convert<int8_t>, Convert<int32_t>, Pack<F16>, Pack<Bf16>,
                 Pairs<F16>, Pairs<Bf16>, Bitwise, Mathematics<float>,
                 Mathematics<double>>
    arithmetic_kernels;
const std::conditional_t<Arch::kFacts.has_fp8_packing,
                         ExportEach<PackFp8<FineFp8>, PackFp8<CoarseFp8>>,
                         ExportEach<>>
    fp8_kernels [[maybe_unused]];

}  // namespace
}  // namespace weft::probes
