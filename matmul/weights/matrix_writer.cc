#include "weft/matmul/weights/matrix_writer.h"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <vector>

#include "weft/matmul/global/pairing.h"
#include "weft/matmul/weights/arrangement.h"
#include "weft/matmul/weights/record.h"
#include "weft/runtime/status.h"

namespace weft::weights {
namespace {

constexpr int kRows = SlabLayout::kRows;
constexpr int kDepth = SlabLayout::kDepth;

// Writes one row's codes in one slab. Unrolled, every shift is a constant.
template <WeightFormat kFormat>
void WriteCodes(const uint8_t* codes, int row, uint8_t* slab) {
  constexpr SlabLayout kLayout = {kFormat};
  constexpr int kUnitDepth = kLayout.UnitDepth();
  for (int start = 0; start < kDepth; start += kUnitDepth) {
    uint32_t unit[SlabLayout::kUnitBytes / sizeof(uint32_t)] = {};
#pragma GCC unroll 32
    for (int k = 0; k < kUnitDepth; ++k) {
      unit[SlabLayout::WordOf(k)] |= uint32_t{codes[start + k]}
                                     << kLayout.BitOf(k);
    }
    std::memcpy(slab + kLayout.UnitOffset({row, start}), unit, sizeof(unit));
  }
}

class MatrixWriter {
 public:
  MatrixWriter(const QuantizedWeights& matrix,
               const WeightsDescription& description)
      : matrix_(matrix),
        activations_(description.activations),
        packing_(description.packing),
        layout_{matrix.format},
        arrangement_(Arrange(matrix, packing_)) {}

  absl::Status Write(uint8_t* out) const {
    for (int64_t first_row = 0; first_row < matrix_.n; first_row += kRows) {
      uint8_t* const slabs = out + packing_.OrderOffsetBytes(first_row);
      for (int row = 0; row < kRows; ++row) {
        for (int64_t slab = 0; slab < packing_.depth / kDepth; ++slab) {
          WEFT_RETURN_IF_ERROR(
              WriteRow(first_row + row, slab * kDepth,
                       slabs + slab * layout_.Bytes(packing_.group)));
        }
      }
    }
    if (packing_.is_reordered) {
      std::memcpy(out + packing_.OrderOffsetBytes(matrix_.n),
                  arrangement_.order.data(), packing_.depth * sizeof(int32_t));
    }
    return absl::OkStatus();
  }

 private:
  int64_t CallersRow(int64_t packed_row) const {
    return Unpaired(packed_row,
                    packing_.is_stacked ? static_cast<int>(matrix_.n / 2) : 0);
  }

  // Copies the codes of the run that starts at `packed_k`, and fills it up.
  Block Gather(int64_t row, int64_t packed_k, Run run, uint8_t* codes) const {
    Block block = {matrix_.format, {codes, static_cast<size_t>(run.count)}};
    if (run.count > 0) {
      const int64_t index = row * matrix_.groups() + run.group;
      block.scale = matrix_.scales[index];
      if (!is_mxfp4()) block.zero_point = matrix_.zero_points[index];
      const uint8_t* const from = &matrix_.codes[row * matrix_.k];
      if (packing_.is_reordered) {
        const int32_t* const order = &arrangement_.order[packed_k];
        for (int i = 0; i < run.count; ++i) codes[i] = from[order[i]];
      } else {
        std::copy_n(from + packed_k, run.count, codes);
      }
    }
    std::fill(codes + run.count, codes + arrangement_.run_depth,
              block.zero_point);
    return block;
  }

  // Writes a row's part of the slab that starts at `first_k`.
  absl::Status WriteRow(int64_t packed_row, int64_t first_k,
                        uint8_t* slab) const {
    const int64_t row = CallersRow(packed_row);
    const int slab_row = static_cast<int>(packed_row % kRows);
    const int run_depth = arrangement_.run_depth;
    const Run* const runs = &arrangement_.runs[first_k / run_depth];
    uint8_t codes[kDepth];
    for (int i = 0; i * run_depth < kDepth; ++i) {
      const Run run = packed_row < matrix_.n ? runs[i] : Run{};
      const absl::StatusOr<uint32_t> record = RecordOf(
          Gather(row, first_k + i * run_depth, run, codes + i * run_depth),
          activations_);
      if (!record.ok()) {
        return Invalid("row %d, group %d: %s", row, run.group,
                       record.status().message());
      }
      if (is_mxfp4()) {
        slab[layout_.RecordOffset(slab_row, 0) + i] = *record;
      } else {
        std::memcpy(slab + layout_.RecordOffset(slab_row, i), &*record,
                    SlabLayout::kRecordBytes);
      }
    }
    if (layout_.CodeBits() == 8) {
      WriteCodes<WeightFormat::kInt8>(codes, slab_row, slab);
    } else {
      WriteCodes<WeightFormat::kInt4>(codes, slab_row, slab);
    }
    return absl::OkStatus();
  }

  bool is_mxfp4() const { return matrix_.format == WeightFormat::kMxfp4; }

  const QuantizedWeights& matrix_;
  DType activations_;
  Packing packing_;
  SlabLayout layout_;
  Arrangement arrangement_;
};

}  // namespace

absl::Status WriteMatrix(const QuantizedWeights& matrix,
                         const WeightsDescription& description, uint8_t* out) {
  return MatrixWriter(matrix, description).Write(out);
}

}  // namespace weft::weights
