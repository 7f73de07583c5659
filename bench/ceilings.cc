#include "weft/bench/ceilings.h"

#include <algorithm>

#include "weft/bench/baseline/baselines.h"
#include "weft/bench/check/workload.h"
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

}  // namespace weft::bench
