#include "weft/matmul/weights/unpack.h"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <vector>

namespace weft::weights {
namespace {

uint32_t WordAt(const uint8_t* words, int64_t index) {
  uint32_t word = 0;
  std::memcpy(&word, words + index * sizeof(word), sizeof(word));
  return word;
}

}  // namespace

std::vector<uint32_t> TransposedWords(const HostTensor& words) {
  constexpr int64_t kBand = 16;  // A cache line of each row of the result.
  const int64_t rows = words.shape[0];
  const int64_t columns = words.shape[1];
  std::vector<uint32_t> transposed(rows * columns);
  for (int64_t band = 0; band < rows; band += kBand) {
    for (int64_t column = 0; column < columns; ++column) {
      for (int64_t row = band; row < std::min(rows, band + kBand); ++row) {
        transposed[column * rows + row] =
            WordAt(words.bytes.data(), row * columns + column);
      }
    }
  }
  return transposed;
}

std::vector<uint8_t> UnpackAlongRows(absl::Span<const uint8_t> bytes, int bits,
                                     int64_t rows, int64_t columns) {
  std::vector<uint8_t> codes(rows * columns);
  for (int64_t row = 0; row < rows; ++row) {
    const uint8_t* const from = &bytes[row * (bytes.size() / rows)];
    uint8_t* const to = &codes[row * columns];
    if (bits == 8) {
      std::copy_n(from, columns, to);
      continue;
    }
    for (int64_t pair = 0; pair < columns / 2; ++pair) {
      const uint8_t both = from[pair];
      to[2 * pair] = both & 0xF;
      to[2 * pair + 1] = both >> 4;
    }
    if (columns % 2 != 0) to[columns - 1] = from[columns / 2] & 0xF;
  }
  return codes;
}

std::vector<uint8_t> UnpackAcrossRows(absl::Span<const uint8_t> words, int bits,
                                      int64_t rows, int64_t columns,
                                      FieldOrder order) {
  const int fields = 32 / bits;
  const uint32_t mask = (1U << bits) - 1;
  std::vector<uint8_t> codes(rows * columns);
  for (int64_t row = 0; row < rows; ++row) {
    int field = static_cast<int>(row % fields);
    if (order == FieldOrder::kEvenFirst) {
      field = field / 2 + field % 2 * (fields / 2);
    }
    const uint8_t* const from = &words[row / fields * columns * 4];
    uint8_t* const to = &codes[row * columns];
    for (int64_t column = 0; column < columns; ++column) {
      to[column] = WordAt(from, column) >> (field * bits) & mask;
    }
  }
  return codes;
}

}  // namespace weft::weights
