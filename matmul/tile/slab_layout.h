// Where each bit of packed weights lies. This is a stored format: see
// docs/weights.md.
//
// A slab is 64 rows (the n of a caller's rhs) by 128 of k, and is the same in a
// file, in global memory and in a stage. Its codes come first, in units of 16
// bytes that each hold one row's run of k. Then come the rows' records.

#ifndef WEFT_MATMUL_TILE_SLAB_LAYOUT_H_
#define WEFT_MATMUL_TILE_SLAB_LAYOUT_H_

#include <cstdint>

#include "weft/platform/language.h"
#include "weft/platform/numeric.h"

namespace weft {

// A record is one word. For integers, a weight is (code - zero point) * scale:
// the record's low half is the scale, and its high half the zero point plus
// ZeroPointBias, both in the activations' type. For MXFP4, a code is an e2m1
// and byte i is the exponent field, in that type, of the scale of k from 32 i.
enum class WeightFormat : uint8_t { kNone, kInt4, kInt8, kMxfp4 };

constexpr const char* NameOf(WeightFormat format) {
  constexpr const char* kNames[] = {"plain", "int4", "int8", "mxfp4"};
  return kNames[static_cast<int>(format)];
}

// What a code has gained once it has been masked into a 16-bit float.
constexpr int ZeroPointBias(WeightFormat format, DType activations) {
  if (activations == DType::kF16) return 1024;
  return format == WeightFormat::kInt4 ? 128 : -128;
}

struct SlabLayout {
  static constexpr int kRows = 64;
  static constexpr int kDepth = 128;
  static constexpr int kUnitBytes = 16;
  static constexpr int kLeastGroup = 32;
  static constexpr int kRecordBytes = 4;

  WEFT_HOST_DEVICE constexpr int CodeBits() const {
    return format == WeightFormat::kInt8 ? 8 : 4;
  }
  WEFT_HOST_DEVICE constexpr int UnitDepth() const {
    return 8 * kUnitBytes / CodeBits();
  }
  WEFT_HOST_DEVICE constexpr int CodeBytes() const {
    return kRows * kDepth * CodeBits() / 8;
  }
  // With a record for each `group` of k: 32, 64 or 128.
  WEFT_HOST_DEVICE constexpr int Bytes(int group) const {
    return CodeBytes() + kDepth / group * kRows * kRecordBytes;
  }
  WEFT_HOST_DEVICE constexpr int MostBytes() const {
    return Bytes(format == WeightFormat::kMxfp4 ? kDepth : kLeastGroup);
  }

  WEFT_HOST_DEVICE constexpr int UnitOffset(Coord at) const {
    return (at.col / UnitDepth() * kRows + at.row) * kUnitBytes;
  }
  // Within a unit. Neighbours in k are 16 bits apart, so that one mask makes
  // them a register of a matrix instruction. The four words are those that a
  // matrix load deals to four lanes.
  static WEFT_HOST_DEVICE constexpr int WordOf(int k) { return k % 8 / 2; }
  WEFT_HOST_DEVICE constexpr int BitOf(int k) const {
    return k % UnitDepth() / 8 * CodeBits() + k % 2 * 16;
  }

  // Rows r and r + 8 are neighbours, since one lane may need both.
  WEFT_HOST_DEVICE constexpr int RecordOffset(int row, int group_index) const {
    const int slot = row / 16 * 16 + row % 8 * 2 + row / 8 % 2;
    return CodeBytes() + (group_index * kRows + slot) * kRecordBytes;
  }

  WeightFormat format = WeightFormat::kNone;
};

}  // namespace weft

#endif  // WEFT_MATMUL_TILE_SLAB_LAYOUT_H_
