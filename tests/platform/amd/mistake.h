// The parameters of the small kernels that test AMD's simulated instructions.

#ifndef WEFT_TESTS_PLATFORM_AMD_MISTAKE_H_
#define WEFT_TESTS_PLATFORM_AMD_MISTAKE_H_

#include <cstdint>

namespace weft::amd_test {

// Each kernel is right unless it is told to make one of these.
enum class Mistake : uint8_t {
  kNone,
  kDestinationByLane,
  kWeakWait,
  kNoBarrierAfterWait,
  kRefillBeforeReadsEnd,
  kExitWithCopyPending,
  kStoreNotWaitedFor,
  kWordAcrossTheEnd,
  kMisalignedRange,
  kRangePastAllocation,
  kHalvesDiffer,
  kLaneSkipsMultiply,
};

inline constexpr int kDataBytes = 4096;

struct Params {
  void* data = nullptr;  // kDataBytes.
  Mistake mistake = Mistake::kNone;
  int pitch_bytes = 0;
  int swizzle_mask = 0;
};

}  // namespace weft::amd_test

#endif  // WEFT_TESTS_PLATFORM_AMD_MISTAKE_H_
