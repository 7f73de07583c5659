// Probes of the instructions that came with sm80, and of stmatrix beside its
// inverse.

#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "weft/tests/probes/matrix_trials.h"
#include "weft/tests/probes/probe.h"

namespace weft::probes {
namespace {

// Four lanes share a row of each 8 x 8 matrix, two items to a lane.
Placement MatrixItems(bool transposed) {
  return Place(32, 8, [=](int lane, int i) {
    const int first_row = i / 2 * 8;
    const int along = lane % 4 * 2 + i % 2;
    return transposed ? Coord{first_row + along, lane / 4}
                      : Coord{first_row + lane / 4, along};
  });
}

Trial CopyAsync(int bytes) {
  const Bytes source = RandomBytes(bytes * kProbeThreads, 1);
  Bytes expected(source.size(), 0);
  for (int thread = 0; thread < kProbeThreads; ++thread) {
    CopyBytes(expected, bytes * thread, source, bytes * thread,
              thread % (bytes + 1));
  }
  return {.kernel = absl::StrCat("cp_async_", bytes),
          .input = Join({RandomBytes(bytes * kProbeThreads), source}),
          .expected = expected};
}

Trial CopyInRounds(const char* kernel, int rounds) {
  const Bytes input = RandomBytes(16 * kProbeThreads * rounds);
  return {.kernel = kernel,
          .arguments = {rounds},
          .input = input,
          .expected = input};
}

std::vector<Probe> List(const Architecture& architecture) {
  if (architecture.async_copy != weft::AsyncCopy::kPerLane) return {};
  std::vector<Probe> probes = {
      MakeProbe("cp_async_wait_group", CopyInRounds, "cp_async_groups", 2),
      MakeProbe("bar_sync", CopyInRounds, "named_barriers", 1),
      MakeProbe("mbarrier_arrive_and_wait", CopyInRounds, "phases", 5),
      MakeProbe("cp_async_mbarrier_arrive", CopyInRounds, "cp_async_phases",
                5)};
  for (const int bytes : {4, 8, 16}) {
    probes.push_back(
        MakeProbe(absl::StrCat("cp_async_", bytes), CopyAsync, bytes));
  }
  for (const bool transposed : {false, true}) {
    const std::string suffix = transposed ? "_trans" : "";
    probes.push_back(MakeProbe("ldmatrix" + suffix, LoadMatricesTrial,
                               transposed, MatrixItems(transposed)));
    if (!architecture.has_warpgroup_matrix) continue;
    probes.push_back(MakeProbe("stmatrix" + suffix, StoreMatricesTrial,
                               transposed, MatrixItems(transposed)));
  }
  return probes;
}

const Registered<ProbeList> kProbes(List);

}  // namespace
}  // namespace weft::probes
