#include "weft/bench/ceilings.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "weft/bench/baseline/baselines.h"
#include "weft/bench/check/workload.h"
#include "weft/bench/input/variant.h"
#include "weft/bench/report/row.h"
#include "weft/bench/timing/contest.h"
#include "weft/runtime/status.h"

namespace weft::bench {
namespace {

// Filling and draining the chip, which no overlap hides.
constexpr double kLaunchUs = 2;
// Of the nine products of three terms by three, those that reach f32's last
// bit.
constexpr int kFastF32Products = 6;

absl::StatusOr<double> BurstUs(const Rig& rig, const Candidate& candidate,
                               int copies) {
  WEFT_ASSIGN_OR_RETURN(
      const Contest contest,
      RunContest(*rig.clock, {candidate}, {}, copies, kBurst));
  return contest.timings.front().us;
}

absl::StatusOr<double> MeasureTeraflops(const Rig& rig, const Product& cube) {
  WEFT_ASSIGN_OR_RETURN(Workload workload,
                        Workload::Create(*rig.device, cube, 1));
  Baselines baselines(rig, workload);
  WEFT_ASSIGN_OR_RETURN(const Baseline call, baselines.OfCalls());
  WEFT_ASSIGN_OR_RETURN(const double us, BurstUs(rig, call.choices.front(), 1));
  return Teraflops(cube, us);
}

absl::StatusOr<double> MeasureTerabytesPerSecond(const Rig& rig) {
  const int64_t bytes = rig.rotated_bytes;
  WEFT_ASSIGN_OR_RETURN(const Buffer from, rig.device->Allocate(bytes));
  WEFT_ASSIGN_OR_RETURN(const Buffer to, rig.device->Allocate(bytes));
  WEFT_RETURN_IF_ERROR(
      rig.device->Memset(from.data(), 0x5A, bytes, rig.stream));
  const Candidate copy = [&](int /*copy*/) {
    return rig.device->CopyOnDevice(to.data(), from.data(), bytes, rig.stream);
  };
  WEFT_ASSIGN_OR_RETURN(const double us, BurstUs(rig, copy, 1));
  return 2 * static_cast<double>(bytes) / us / 1e6;
}

}  // namespace

DType RateType(const Product& product) {
  if (product.precision == Precision::kFastF32) return DType::kBf16;
  return IsFp8(product.dtype) ? DType::kE4m3 : product.dtype;
}

std::optional<double> FloorUs(const Product& product,
                              const Ceilings& ceilings) {
  const auto rate = ceilings.teraflops.find(RateType(product));
  if (rate == ceilings.teraflops.end()) return std::nullopt;
  const int products =
      product.precision == Precision::kFastF32 ? kFastF32Products : 1;
  return kLaunchUs +
         std::max(2 * products * MultiplyAdds(product) / rate->second,
                  OperandBytes(product) / ceilings.terabytes_per_second) /
             1e6;
}

absl::Status MeasureCeilings(const Rig& rig, DType dtype, Ceilings& ceilings,
                             int64_t side) {
  if (ceilings.teraflops.contains(dtype)) return absl::OkStatus();
  if (!rig.peer) return absl::UnavailableError("it takes a peer to find it");
  if (ceilings.terabytes_per_second == 0) {
    WEFT_ASSIGN_OR_RETURN(ceilings.terabytes_per_second,
                          MeasureTerabytesPerSecond(rig));
  }
  WEFT_ASSIGN_OR_RETURN(
      const double teraflops,
      MeasureTeraflops(rig, {.m = side, .n = side, .k = side, .dtype = dtype}));
  ceilings.teraflops[dtype] = teraflops;
  return absl::OkStatus();
}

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
