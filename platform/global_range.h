// A span of global memory that a load checks its offset against.

#ifndef WEFT_PLATFORM_GLOBAL_RANGE_H_
#define WEFT_PLATFORM_GLOBAL_RANGE_H_

#include <cstdint>

namespace weft {

inline constexpr uint32_t kMaxRangeBytes = uint32_t{1} << 31;

// The same in every lane of a warp. Each 4 bytes at or past `bytes` read as
// zero; 4 bytes that straddle the end must not be asked for.
struct GlobalRange {
  const void* base = nullptr;
  uint32_t bytes = 0;
};

}  // namespace weft

#endif  // WEFT_PLATFORM_GLOBAL_RANGE_H_
