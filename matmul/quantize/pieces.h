// Moves one thread's pieces between global memory and its registers.

#ifndef WEFT_MATMUL_QUANTIZE_PIECES_H_
#define WEFT_MATMUL_QUANTIZE_PIECES_H_

#include <cstdint>

#include "weft/matmul/global/view.h"
#include "weft/matmul/quantize/arguments.h"
#include "weft/platform/language.h"
#include "weft/platform/numeric.h"

namespace weft::quantize {

// Where a tile starts.
struct Corner {
  WEFT_DEVICE int64_t OffsetIn(const PointerView& view) const {
    return view.batch.OffsetOf(batch) + view.OffsetOf(row, col);
  }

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

  // The first is at `first` from `corner`, which lies inside the matrix.
  WEFT_DEVICE Pieces(const Arguments& arguments, Corner corner, Coord first)
      : arguments_(arguments),
        corner_(corner),
        first_(first),
        left_{Narrow(arguments.in.rows - corner.row) - first.row,
              Narrow(arguments.in.cols - corner.col) - first.col} {}

  // What lies outside the matrix is read at the corner instead. That changes no
  // maximum, and with no branch between loads, none waits for the one before.
  WEFT_DEVICE Values Load() const {
    const PointerView& in = arguments_.in;
    const int64_t corner = corner_.OffsetIn(in);
    const auto load = [&]<class T>(T /*type*/) WEFT_INLINE {
      const T* at = static_cast<const T*>(in.data) + corner;
      return arguments_.loads_vectors ? LoadVectors(at) : LoadElements(at);
    };
    if (in.dtype == DType::kBf16) return load(Bf16{});
    return in.dtype == DType::kF16 ? load(F16{}) : load(float{});
  }

  WEFT_DEVICE void Store(const Codes& codes) const {
    const PointerView& out = arguments_.out;
    uint8_t* at = static_cast<uint8_t*>(out.data) + corner_.OffsetIn(out) +
                  OffsetOf(first_, out);
    arguments_.stores_vectors ? StoreVectors(at, codes)
                              : StoreElements(at, codes);
  }

 private:
  static WEFT_DEVICE int Narrow(int64_t count) {
    return static_cast<int>(Min<int64_t>(count, INT32_MAX));
  }
  static WEFT_DEVICE int64_t OffsetOf(Coord at, const PointerView& view) {
    return view.OffsetOf(at.row, at.col);
  }

  // How many columns the matrix has from the start of a piece, if any.
  WEFT_DEVICE int CountOf(int piece) const {
    const Coord step = arguments_.step;
    return piece * step.row < left_.row ? left_.col - piece * step.col : 0;
  }

  template <class T>
  WEFT_DEVICE Values LoadVectors(const T* corner) const {
    using Part = Vector<uint32_t, 4>;
    constexpr int kParts = kPieceElements * sizeof(T) / sizeof(Part);
    Array<Part, kPieces * kParts> parts;
    const T* at = corner + OffsetOf(first_, arguments_.in);
    WEFT_UNROLL
    for (int piece = 0; piece < kPieces; ++piece, at += arguments_.in_step) {
      const auto* from =
          reinterpret_cast<const Part*>(CountOf(piece) > 0 ? at : corner);
      WEFT_UNROLL
      for (int i = 0; i < kParts; ++i) {
        parts[piece * kParts + i] = Arch::LoadGlobal(from + i);
      }
    }
    const auto elements = BitCast<Array<T, kElements>>(parts);
    Values values;
    WEFT_UNROLL
    for (int i = 0; i < kElements; ++i) {
      values[i] = Arch::template Convert<float>(elements[i]);
    }
    return values;
  }

  WEFT_DEVICE void StoreVectors(uint8_t* at, const Codes& codes) const {
    using Whole = Vector<uint32_t, kPieceElements / 4>;
    const auto wholes = BitCast<Array<Whole, kPieces>>(codes);
    WEFT_UNROLL
    for (int piece = 0; piece < kPieces; ++piece, at += arguments_.out_step) {
      if (CountOf(piece) <= 0) continue;
      Arch::StoreGlobal(reinterpret_cast<Whole*>(at), wholes[piece]);
    }
  }

  // The loops over pieces below stay rolled, to spare code and registers. A
  // register has no run-time index, so the pieces move past one fixed place.
  template <class Registers>
  static WEFT_DEVICE void DropFirstPiece(Registers& registers) {
    constexpr int kDropped = Registers::kSize / kPieces;
    WEFT_UNROLL
    for (int i = kDropped; i < Registers::kSize; ++i) {
      registers[i - kDropped] = registers[i];
    }
  }

  template <class T>
  WEFT_DEVICE Values LoadElements(const T* corner) const {
    Values values = {};
    const T* start = corner + OffsetOf(first_, arguments_.in);
    WEFT_ROLLED
    for (int piece = 0; piece < kPieces; ++piece, start += arguments_.in_step) {
      DropFirstPiece(values);
      const T* at = start;
      WEFT_UNROLL
      for (int i = 0; i < kPieceElements; ++i, at += arguments_.in.col_stride) {
        values[kElements - kPieceElements + i] = Arch::template Convert<float>(
            Arch::LoadGlobal(i < CountOf(piece) ? at : corner));
      }
    }
    return values;
  }

  WEFT_DEVICE void StoreElements(uint8_t* start, Codes codes) const {
    WEFT_ROLLED
    for (int piece = 0; piece < kPieces;
         ++piece, start += arguments_.out_step) {
      uint8_t* at = start;
      WEFT_UNROLL
      for (int i = 0; i < kPieceElements;
           ++i, at += arguments_.out.col_stride) {
        const auto code = static_cast<uint8_t>(codes[i / 4] >> 8 * (i % 4));
        if (i < CountOf(piece)) Arch::StoreGlobal(at, code);
      }
      DropFirstPiece(codes);
    }
  }

  const Arguments& arguments_;
  Corner corner_;
  Coord first_;
  Coord left_;  // The rows and columns of the matrix from the first piece on.
};

}  // namespace weft::quantize

#endif  // WEFT_MATMUL_QUANTIZE_PIECES_H_
