// How fast a typical chip of each architecture is, in round figures from data
// sheets. They serve to rank plans; none has been fitted to a measurement.

#ifndef WEFT_PLATFORM_RATES_H_
#define WEFT_PLATFORM_RATES_H_

#include <string_view>

#include "weft/platform/architecture.h"

namespace weft {

// Of one multiprocessor in one cycle, with sums of at least 32 bits.
struct MultiplyAddRates {
  float warpgroup_half = 0;
  // Of the warp's matrix instruction.
  float half = 0;
  float tf32 = 0;
  float f32 = 0;
  float f64 = 0;
  float i8 = 0;
  float fp8 = 0;
  // Without a matrix instruction.
  float scalar_f32 = 0;
  float scalar_f64 = 0;
};

struct Rates {
  const Architecture* architecture = nullptr;
  // For a device that does not report its own.
  float clock_ghz = 0;
  float memory_gigabytes_per_second = 0;
  int l2_mebibytes = 0;
  MultiplyAddRates multiply_adds;
};

// In order: A100, RTX 4090, H100 (where mma.sync reaches about 5/8 of wgmma),
// RTX 5090, half an MI250, MI300X, MI355X, RX 7900 XTX and RX 9070 XT.
inline constexpr Rates kRates[] = {
    {&kSm80, 1.4F, 2000, 40, {0, 1024, 512, 0, 64, 2048, 0, 64, 32}},
    {&kSm89, 2.5F, 1000, 72, {0, 256, 128, 0, 2, 1024, 512, 128, 2}},
    {&kSm90, 1.8F, 3350, 50, {2048, 1280, 640, 0, 128, 2560, 0, 128, 64}},
    {&kSm120, 2.4F, 1800, 96, {0, 256, 128, 0, 2, 1024, 512, 128, 2}},
    {&kGfx90a, 1.7F, 1600, 8, {0, 512, 0, 128, 128, 512, 0, 64, 64}},
    {&kGfx942, 2.1F, 5300, 32, {0, 1024, 512, 128, 128, 2048, 2048, 64, 64}},
    {&kGfx950, 2.4F, 8000, 32, {0, 2048, 0, 128, 64, 4096, 2048, 64, 64}},
    {&kGfx1100, 2.5F, 960, 6, {0, 512, 0, 0, 0, 512, 0, 128, 4}},
    {&kGfx1201, 3.0F, 640, 8, {0, 1024, 0, 0, 0, 2048, 2048, 128, 4}},
};
static_assert(std::size(kRates) == std::size(kArchitectures));

// An architecture of the caller's own is taken to be like the first.
constexpr const Rates& RatesOf(const Architecture& architecture) {
  for (const Rates& rates : kRates) {
    if (std::string_view(rates.architecture->name) == architecture.name) {
      return rates;
    }
  }
  return kRates[0];
}

}  // namespace weft

#endif  // WEFT_PLATFORM_RATES_H_
