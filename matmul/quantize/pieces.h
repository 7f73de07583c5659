// Moves one thread's pieces between global memory and its registers.

#ifndef WEFT_MATMUL_QUANTIZE_PIECES_H_
#define WEFT_MATMUL_QUANTIZE_PIECES_H_

#include <cstdint>

#include "weft/matmul/global/view.h"
#include "weft/matmul/quantize/arguments.h"
#include "weft/platform/language.h"
#include "weft/platform/numeric.h"

namespace weft::quantize {

struct Place {
  int64_t batch = 0;
  int64_t row = 0;
  int64_t col = 0;
};

template <class Arch, int kPieces>
class Pieces {
 public:
  static constexpr int kElements = kPieces * kPieceElements;
  using Values = Array<float, kElements>;
  using Codes = Array<uint32_t, kElements / 4>;

  // The pieces from `first` on, a step apart.
  WEFT_DEVICE Pieces(const Arguments& arguments, Place first)
      : arguments_(arguments),
        first_(first),
        left_{Clamp(arguments.in.rows - first.row),
              Clamp(arguments.in.cols - first.col)} {}

  // What lies outside the matrix is 0.
  WEFT_DEVICE Values Load() const {
    if (arguments_.in.dtype == DType::kBf16) return Load<Bf16>();
    if (arguments_.in.dtype == DType::kF16) return Load<F16>();
    return Load<float>();
  }

  WEFT_DEVICE void Store(const Codes& codes) const {
    using Whole = Vector<uint32_t, kPieceElements / 4>;
    const PointerView& out = arguments_.out;
    if (arguments_.stores_vectors) {
      ForEachPiece<uint8_t>(out, [&](int piece, uint8_t* at) WEFT_INLINE {
        if (CountOf(piece) <= 0) return;
        Arch::StoreGlobal(reinterpret_cast<Whole*>(at),
                          Whole{{{codes[2 * piece], codes[2 * piece + 1]}}});
      });
      return;
    }
    ForEachElement<uint8_t>(out, [&](int i, uint8_t* at) WEFT_INLINE {
      Arch::StoreGlobal(at, static_cast<uint8_t>(codes[i / 4] >> 8 * (i % 4)));
    });
  }

 private:
  static WEFT_DEVICE int Clamp(int64_t count) {
    return static_cast<int>(Max<int64_t>(0, Min<int64_t>(count, INT32_MAX)));
  }

  // How many columns the matrix has from the start of a piece, if any.
  WEFT_DEVICE int CountOf(int piece) const {
    const Coord step = arguments_.step;
    return piece * step.row < left_.row ? left_.col - piece * step.col : 0;
  }

  template <class T, class Visitor>
  WEFT_DEVICE void ForEachPiece(const PointerView& view, Visitor visit) const {
    T* at = static_cast<T*>(view.data) + view.batch.OffsetOf(first_.batch) +
            view.OffsetOf(first_.row, first_.col);
    const int64_t step = view.OffsetOf(arguments_.step.row, arguments_.step.col);
    WEFT_UNROLL
    for (int piece = 0; piece < kPieces; ++piece, at += step) visit(piece, at);
  }

  // Visits only those inside the matrix.
  template <class T, class Visitor>
  WEFT_DEVICE void ForEachElement(const PointerView& view, Visitor visit) const {
    ForEachPiece<T>(view, [&](int piece, T* at) WEFT_INLINE {
      const int count = Opaque(CountOf(piece));
      WEFT_UNROLL
      for (int i = 0; i < kPieceElements; ++i, at += view.col_stride) {
        if (i < count) visit(piece * kPieceElements + i, at);
      }
    });
  }

  template <class T>
  WEFT_DEVICE Values Load() const {
    if (arguments_.loads_vectors) return LoadVectors<T>();
    Values values = {};
    ForEachElement<T>(arguments_.in, [&](int i, const T* at) WEFT_INLINE {
      values[i] = Arch::template Convert<float>(Arch::LoadGlobal(at));
    });
    return values;
  }

  template <class T>
  WEFT_DEVICE Values LoadVectors() const {
    using Part = Vector<uint32_t, 4>;
    constexpr int kParts = kPieceElements * sizeof(T) / sizeof(Part);
    // All loads start before the first conversion waits for one.
    Array<Part, kPieces * kParts> parts = {};
    ForEachPiece<T>(arguments_.in, [&](int piece, const T* at) WEFT_INLINE {
      if (CountOf(piece) <= 0) return;
      WEFT_UNROLL
      for (int i = 0; i < kParts; ++i) {
        parts[piece * kParts + i] =
            Arch::LoadGlobal(reinterpret_cast<const Part*>(at) + i);
      }
    });
    const auto elements = BitCast<Array<T, kElements>>(parts);
    Values values;
    WEFT_UNROLL
    for (int i = 0; i < kElements; ++i) {
      values[i] = Arch::template Convert<float>(elements[i]);
    }
    return values;
  }

  const Arguments& arguments_;
  Place first_;
  Coord left_;  // The rows and columns of the matrix from there on.
};

}  // namespace weft::quantize

#endif  // WEFT_MATMUL_QUANTIZE_PIECES_H_
