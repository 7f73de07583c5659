#include "weft/bench/ceilings_text.h"

#include <cmath>

#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "weft/bench/input/variant.h"
#include "weft/runtime/status.h"

namespace weft::bench {

absl::StatusOr<Ceilings> ParseCeilings(const std::vector<std::string>& rates,
                                       DType unnamed) {
  const auto read = [](absl::string_view text, double& rate) {
    return absl::SimpleAtod(text, &rate) && rate > 0 && std::isfinite(rate);
  };
  Ceilings ceilings;
  bool readable =
      rates.size() >= 2 && read(rates.back(), ceilings.terabytes_per_second);
  for (size_t index = 0; readable && index + 1 < rates.size(); ++index) {
    const std::vector<std::string> parts =
        absl::StrSplit(rates[index], absl::MaxSplits('=', 1));
    Product typed = {.dtype = unnamed};
    if (parts.size() == 2) {
      WEFT_RETURN_IF_ERROR(Apply({.dtype = parts[0]}, typed));
    }
    readable = read(parts.back(), ceilings.teraflops[RateType(typed)]);
  }
  if (readable) return ceilings;
  return Invalid(
      "--ceilings takes TFLOP/s,TB/s, such as 798,3.0 or "
      "bf16=798,e4m3=1400,3.0");
}

std::string CeilingsText(const Ceilings& ceilings) {
  std::vector<std::string> rates;
  rates.reserve(ceilings.teraflops.size());
  for (const auto& [dtype, rate] : ceilings.teraflops) {
    rates.push_back(absl::StrFormat("%s=%.1f", NameOf(dtype), rate));
  }
  return absl::StrFormat("%s TFLOP/s, %.3f TB/s", absl::StrJoin(rates, ","),
                         ceilings.terabytes_per_second);
}

}  // namespace weft::bench
