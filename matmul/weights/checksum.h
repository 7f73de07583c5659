// CRC-32 as zlib computes it, so that any language can check a stored file.

#ifndef WEFT_MATMUL_WEIGHTS_CHECKSUM_H_
#define WEFT_MATMUL_WEIGHTS_CHECKSUM_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace weft::weights {

// Table i is the effect of a byte that has i more after it.
inline constexpr auto kCrcTables = [] {
  std::array<std::array<uint32_t, 256>, 8> tables = {};
  for (uint32_t byte = 0; byte < 256; ++byte) {
    uint32_t crc = byte;
    for (auto& table : tables) {
      for (int bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ (crc & 1) * 0xEDB88320;
      table[byte] = crc;
    }
  }
  return tables;
}();

inline uint32_t Crc32(std::string_view bytes) {
  uint32_t crc = ~0U;
  for (; bytes.size() >= sizeof(uint64_t);
       bytes.remove_prefix(sizeof(uint64_t))) {
    uint64_t word = 0;
    std::memcpy(&word, bytes.data(), sizeof(word));
    word ^= crc;
    crc = 0;
    for (int i = 0; i < 8; ++i) crc ^= kCrcTables[7 - i][word >> 8 * i & 0xFF];
  }
  for (const char byte : bytes) {
    crc = crc >> 8 ^ kCrcTables[0][(crc ^ byte) & 0xFF];
  }
  return ~crc;
}

}  // namespace weft::weights

#endif  // WEFT_MATMUL_WEIGHTS_CHECKSUM_H_
