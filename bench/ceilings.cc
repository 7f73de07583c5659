#include "weft/bench/ceilings.h"

#include <algorithm>
#include <vector>

#include "weft/bench/check/workload.h"
#include "weft/bench/report/row.h"
#include "weft/bench/timing/contest.h"
#include "weft/runtime/status.h"

namespace weft::bench {
namespace {

// Filling and draining the chip, which no overlap hides.
constexpr double kLaunchUs = 2;

absl::StatusOr<double> BurstUs(const Rig& rig, const Candidate& candidate,
                               int copies) {
  WEFT_ASSIGN_OR_RETURN(
      const Contest contest,
      RunContest(*rig.clock, {candidate}, {}, copies, kBurst));
  return contest.timings.front().us;
}

absl::StatusOr<double> MeasureTeraflops(const Rig& rig, const Product& cube) {
  WEFT_ASSIGN_OR_RETURN(const Workload workload,
                        Workload::Create(*rig.device, cube, 1));
  WEFT_ASSIGN_OR_RETURN(const std::vector<PeerChoice> choices,
                        rig.WorkingChoices(cube, workload));
  WEFT_ASSIGN_OR_RETURN(
      const double us, BurstUs(rig, CandidateOf(choices.front(), workload), 1));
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

double FloorUs(const Product& product, const Ceilings& ceilings) {
  return kLaunchUs +
         std::max(2 * MultiplyAdds(product) / ceilings.teraflops,
                  OperandBytes(product) / ceilings.terabytes_per_second) /
             1e6;
}

absl::StatusOr<Ceilings> MeasureCeilings(const Rig& rig, DType dtype,
                                         int64_t side) {
  if (!rig.peer) return absl::UnavailableError("it takes a peer to find them");
  Ceilings ceilings;
  WEFT_ASSIGN_OR_RETURN(
      ceilings.teraflops,
      MeasureTeraflops(rig, {.m = side, .n = side, .k = side, .dtype = dtype}));
  WEFT_ASSIGN_OR_RETURN(ceilings.terabytes_per_second,
                        MeasureTerabytesPerSecond(rig));
  return ceilings;
}

}  // namespace weft::bench
