// The three moves from which every checkpoint format is read. Each takes a
// checked matrix, and gives a row-major one.

#ifndef WEFT_MATMUL_WEIGHTS_UNPACK_H_
#define WEFT_MATMUL_WEIGHTS_UNPACK_H_

#include <cstdint>
#include <vector>

#include "absl/types/span.h"
#include "weft/matmul/weights/host_tensor.h"

namespace weft::weights {

// Of a matrix of 32-bit words, whatever they hold.
std::vector<uint32_t> TransposedWords(const HostTensor& words);

// Each row holds its own codes, lowest bits first, and perhaps spare ones.
std::vector<uint8_t> UnpackAlongRows(absl::Span<const uint8_t> bytes, int bits,
                                     int64_t rows, int64_t columns);

enum class FieldOrder : uint8_t {
  kPlain,
  kEvenFirst,  // From the lowest bits: rows 0, 2, 4, 6, 1, 3, 5, 7.
};

// Each 32-bit word holds one column of as many neighbouring rows as fit.
std::vector<uint8_t> UnpackAcrossRows(absl::Span<const uint8_t> words, int bits,
                                      int64_t rows, int64_t columns,
                                      FieldOrder order = FieldOrder::kPlain);

inline absl::Span<const uint8_t> BytesIn(const std::vector<uint32_t>& words) {
  return HostTensor::Of(words, {}).bytes;
}

}  // namespace weft::weights

#endif  // WEFT_MATMUL_WEIGHTS_UNPACK_H_
