// The copy mechanism for an operand whose slices start at any element. It reads
// the two aligned vectors around a piece, and shifts the piece out of them.

#ifndef WEFT_MATMUL_GLOBAL_SHIFTED_COPY_H_
#define WEFT_MATMUL_GLOBAL_SHIFTED_COPY_H_

#include <cstdint>

#include "weft/matmul/global/copies.h"
#include "weft/matmul/global/shift.h"
#include "weft/platform/language.h"
#include "weft/platform/shared_memory.h"

namespace weft {

template <class Arch, class T>
struct ShiftedCopy {
  static_assert(sizeof(T) == 2);
  static constexpr int kElements = 8;
  static constexpr bool kIsStaged = true;

  using Held = Array<Words, 2>;

  // Start checks nothing, so near the operand's ends only StartEdge will do.
  template <class Window>
  static WEFT_DEVICE bool IsAtEdge(const Window& window) {
    return !window.HasMargin(2 * sizeof(Words));
  }

  // A row that does not exist repeats the last, into sums that nobody writes.
  template <class Window>
  WEFT_DEVICE Held Start(const Transfer<Window>& transfer) {
    return ReadAround(transfer.window.NearestAddress(transfer.from, kElements));
  }

  template <class Window>
  static WEFT_DEVICE void Land(const Transfer<Window>& transfer,
                               const Held& held) {
    const T* piece = transfer.window.AddressOf(transfer.from, true);
    Arch::StoreShared(transfer.to, ShiftedBy<Arch>(held, ShiftOf(piece)));
  }

  // A piece that the edge cuts lands whole, and its end is then zeroed.
  template <class Window>
  WEFT_DEVICE Held StartEdge(const Transfer<Window>& transfer) {
    return transfer.window.Count(transfer.from, kElements) > 0
               ? ReadWithinSpan(transfer)
               : Held{};
  }
  template <class Window>
  static WEFT_DEVICE void FinishEdge(const Transfer<Window>& transfer) {
    const int count = transfer.window.Count(transfer.from, kElements);
    WEFT_ROLLED
    for (int i = count; count > 0 && i < kElements; ++i) {
      Arch::StoreShared(transfer.to + 2 * i, uint16_t{0});
    }
  }

 private:
  static WEFT_DEVICE uint32_t ShiftOf(const T* piece) {
    return reinterpret_cast<uintptr_t>(piece) % sizeof(Words);
  }
  static WEFT_DEVICE const T* AlignedDown(const T* piece) {
    return reinterpret_cast<const T*>(reinterpret_cast<const char*>(piece) -
                                      ShiftOf(piece));
  }

  static WEFT_DEVICE Held ReadAround(const T* piece) {
    const auto* vectors = reinterpret_cast<const Words*>(AlignedDown(piece));
    return {Arch::LoadGlobal(vectors),
            ShiftOf(piece) != 0 ? Arch::LoadGlobal(vectors + 1) : Words{}};
  }

  template <class Window>
  static WEFT_DEVICE Held ReadWithinSpan(const Transfer<Window>& transfer) {
    const T* piece = transfer.window.AddressOf(transfer.from, true);
    const T* first = AlignedDown(piece);
    if (transfer.window.Spans(first, 2 * kElements)) return ReadAround(piece);
    // At the two ends of the operand, elements enter one by one from the top.
    Array<uint32_t, 8> words = {};
    WEFT_ROLLED
    for (const T* at = first; at < first + 2 * kElements; ++at) {
      const uint32_t next =
          transfer.window.Spans(at, 1) ? Arch::LoadGlobal(at).bits : 0;
      WEFT_UNROLL
      for (int i = 0; i < 8; ++i) {
        words[i] =
            Arch::Permute(words[i], i < 7 ? words[i + 1] : next, kTwoBytesOn);
      }
    }
    return BitCast<Held>(words);
  }
};

}  // namespace weft

#endif  // WEFT_MATMUL_GLOBAL_SHIFTED_COPY_H_
