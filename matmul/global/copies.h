// Copy mechanisms: each moves one piece, kElements along the major axis, from a
// window to shared memory, and leaves zeros for what lies past the matrix.
//
// `Start` never waits. If `kIsStaged`, it returns the piece, and `Land` must
// store it. `StartEdge` and `FinishEdge` are for a window's first fill.

#ifndef WEFT_MATMUL_GLOBAL_COPIES_H_
#define WEFT_MATMUL_GLOBAL_COPIES_H_

#include <cstdint>
#include <type_traits>

#include "weft/matmul/tile/major.h"
#include "weft/platform/language.h"
#include "weft/platform/shared_memory.h"

namespace weft {

// One piece's way from a window to a stage.
template <class Window>
struct Transfer {
  const Window& window;
  Coord from;
  SharedAddress to;
  SharedAddress barrier;  // For copies that count their bytes.
};

// Elements `first` up to `last` of a piece, one by one.
template <class Arch, class T, Major kMajor, class Window>
WEFT_DEVICE void CopyElements(const Transfer<Window>& transfer, int first,
                              int last) {
  WEFT_ROLLED
  for (int i = first; i < last; ++i) {
    const Coord at = transfer.from + Oriented(kMajor, {0, i});
    Vector<T, 1> element = {};
    if (transfer.window.Count(at, 1) > 0) {
      element = transfer.window.template Read<1>(at);
    }
    Arch::StoreShared(transfer.to + i * sizeof(T), element);
  }
}

// Complete once the storing thread has passed a barrier.
template <class Arch, class T, Major kMajor, int kCount>
struct RegisterCopy {
  static constexpr int kElements = kCount;
  static constexpr bool kIsStaged = true;
  // Whole words where it can be, or the compiler selects element by element.
  static constexpr int kBytes = kElements * sizeof(T);
  using Held =
      std::conditional_t<(kBytes >= 4), Vector<uint32_t, Max(1, kBytes / 4)>,
                         Vector<T, kElements>>;

  template <class Window>
  WEFT_DEVICE Held Start(const Transfer<Window>& transfer) {
    return ReadIf(transfer.window.Reaches(transfer.from), transfer);
  }
  template <class Window>
  static WEFT_DEVICE void Land(const Transfer<Window>& transfer,
                               const Held& held) {
    Arch::StoreShared(transfer.to, held);
  }

  // A vector that the edge cuts lands as zeros, and is then filled in.
  template <class Window>
  WEFT_DEVICE Held StartEdge(const Transfer<Window>& transfer) {
    return ReadIf(transfer.window.Count(transfer.from, kElements) == kElements,
                  transfer);
  }
  template <class Window>
  static WEFT_DEVICE void FinishEdge(const Transfer<Window>& transfer) {
    if constexpr (kElements > 1) {
      CopyElements<Arch, T, kMajor>(
          transfer, 0,
          transfer.window.Count(transfer.from, kElements) % kElements);
    }
  }

 private:
  template <class Window>
  static WEFT_DEVICE Held ReadIf(bool exists,
                                 const Transfer<Window>& transfer) {
    return exists ? BitCast<Held>(
                        transfer.window.template Read<kElements>(transfer.from))
                  : Held{};
  }
};

// Complete once the thread has waited for the copy's group.
template <class Arch, class T, int kCount>
struct AsyncVectorCopy {
  static constexpr int kElements = kCount;
  static constexpr bool kIsStaged = false;

  template <class Window>
  WEFT_DEVICE void Start(const Transfer<Window>& transfer) {
    const auto& [window, from, to, barrier] = transfer;
    Arch::template CopyAsync<kBytes>(to, window.NearestAddress(from, kElements),
                                     window.Reaches(from) ? kBytes : 0);
  }
  template <class Window>
  WEFT_DEVICE void StartEdge(const Transfer<Window>& transfer) {
    const auto& [window, from, to, barrier] = transfer;
    const int count = window.Count(from, kElements);
    Arch::template CopyAsync<kBytes>(to, window.AddressOf(from, count > 0),
                                     count * sizeof(T));
  }

 private:
  static constexpr int kBytes = kElements * sizeof(T);
};

// Complete once the barrier has counted `bytes`. The instruction neither checks
// nor fills, so all but the whole 16 bytes that exist go by element.
template <class Arch, class T, Major kMajor, int kCount>
struct BulkRunCopy {
  static constexpr int kElements = kCount;
  static constexpr bool kIsStaged = false;

  template <class Window>
  WEFT_DEVICE void Start(const Transfer<Window>& transfer) {
    if (transfer.window.IsSpent()) return;
    constexpr int kUnit = 16 / sizeof(T);
    const int whole =
        transfer.window.Count(transfer.from, kElements) / kUnit * kUnit;
    if (whole > 0) {
      Arch::LoadBulk(transfer.to,
                     transfer.window.AddressOf(transfer.from, true),
                     whole * sizeof(T), transfer.barrier);
      bytes += whole * sizeof(T);
    }
    CopyElements<Arch, T, kMajor>(transfer, whole, kElements);
  }
  template <class Window>
  WEFT_DEVICE void StartEdge(const Transfer<Window>& transfer) {
    Start(transfer);
  }

  int bytes = 0;
};

}  // namespace weft

#endif  // WEFT_MATMUL_GLOBAL_COPIES_H_
