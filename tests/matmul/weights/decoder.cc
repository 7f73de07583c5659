#include "weft/tests/matmul/weights/decoder.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "gtest/gtest.h"
#include "weft/platform/convert.h"

namespace weft::test {
namespace {

struct File {
  int64_t Integer(int64_t offset, int size) const {
    uint64_t value = 0;
    for (int i = 0; i < size; ++i) {
      value |= uint64_t{static_cast<uint8_t>(bytes.at(offset + i))} << 8 * i;
    }
    return static_cast<int64_t>(value);
  }
  double Real(int64_t offset) const {
    const auto bits = static_cast<uint16_t>(Integer(offset, 2));
    return is_bf16 ? ToDouble(Bf16{bits}) : ToDouble(F16{bits});
  }

  double Weight(int64_t slab, int64_t r, int64_t j) const {
    const int64_t run = 128 / code_bits;
    const int64_t word = slab + 16 * (64 * (j / run) + r) + 4 * (j % 8 / 2);
    const int64_t shift = 16 * (j % 2) + code_bits * (j % run / 8);
    const int64_t code = Integer(word, 4) >> shift & ((1 << code_bits) - 1);
    const int64_t slot = 16 * (r / 16) + 2 * (r % 8) + r % 16 / 8;
    const int64_t record =
        slab + 1024 * code_bits + 4 * (64 * (j / group) + slot);
    if (format == 3) {
      const int power = static_cast<int>(code >> 1 & 3);
      const double magnitude =
          std::ldexp((power > 0 ? 2 : 0) + (code & 1), std::max(power, 1) - 2);
      const int field = static_cast<int>(Integer(record + j / 32, 1));
      EXPECT_TRUE(field > 0 && field < (is_bf16 ? 255 : 31)) << field;
      return std::ldexp(code < 8 ? magnitude : -magnitude,
                        field - (is_bf16 ? 127 : 15));
    }
    const int bf16_bias = format == 1 ? 128 : -128;
    const double exact =
        (code + (is_bf16 ? bf16_bias : 1024) - Real(record + 2)) * Real(record);
    return is_bf16 ? ToDouble(Convert<Bf16>(exact))
                   : ToDouble(Convert<F16>(exact));
  }

  std::string_view bytes;
  int64_t format = Integer(12, 1);
  bool is_bf16 = Integer(13, 1) == 1;
  bool is_reordered = (Integer(14, 1) & 1) != 0;
  bool is_stacked = (Integer(14, 1) & 2) != 0;
  int64_t group = Integer(15, 1);
  int64_t k = Integer(16, 8);
  int64_t n = Integer(24, 8);
  int64_t depth = Integer(32, 8);
  int64_t matrices = std::max<int64_t>(1, Integer(40, 8));
  int64_t code_bits = format == 2 ? 8 : 4;
  int64_t slab_bytes = 1024 * code_bits + 256 * (128 / group);
};

// Returns where the matrix ends.
int64_t DecodeMatrix(const File& file, int64_t start, double* values) {
  const int64_t rows = (file.n + 63) / 64 * 64;
  const auto slab = [&](int64_t row, int64_t j) {
    return start + (row / 64 * (file.depth / 128) + j / 128) * file.slab_bytes;
  };
  const int64_t order = slab(rows, 0);
  int64_t bad_filler = 0;
  for (int64_t j = 0; j < file.depth; ++j) {
    const int64_t k = file.is_reordered
                          ? static_cast<int32_t>(file.Integer(order + 4 * j, 4))
                          : j;
    for (int64_t row = 0; row < rows; ++row) {
      const double weight = file.Weight(slab(row, j), row % 64, j % 128);
      if (row >= file.n || k < 0 || k >= file.k) {
        bad_filler += weight != 0 ? 1 : 0;
      } else {
        const int64_t n =
            file.is_stacked ? row % 2 * file.n / 2 + row / 2 : row;
        values[n * file.k + k] = weight;
      }
    }
  }
  EXPECT_EQ(bad_filler, 0);
  return order + (file.is_reordered ? 4 * file.depth : 0);
}

}  // namespace

std::vector<double> Decode(std::string_view file) {
  const File parsed = {file};
  const int64_t elements = parsed.n * parsed.k;
  std::vector<double> values(parsed.matrices * elements, std::nan(""));
  int64_t offset = 64;
  for (int64_t i = 0; i < parsed.matrices; ++i) {
    offset = DecodeMatrix(parsed, offset, &values[i * elements]);
  }
  EXPECT_EQ(offset, std::ssize(file));
  return values;
}

}  // namespace weft::test
