// Probes of sm90's clusters, elections, register splits and dependent launches.

#include <vector>

#include "weft/tests/probes/probe.h"

namespace weft::probes {
namespace {

constexpr int kClusterBlocks = 4;
constexpr int kBlocks = 2 * kClusterBlocks;

Trial Elect() {
  return {.kernel = "elect",
          .expected = Encode(
              DType::kI32, std::vector<double>(size_t{2} * kProbeThreads, 1))};
}

Trial SplitRegisters() {
  const Bytes words = RandomBytes(4 * 3 * kWarpgroupThreads);
  return {.kernel = "setmaxnreg", .input = words, .expected = words};
}

Trial DependentLaunches() {
  constexpr int kLaunches = 5;
  const double untouched = Decode(DType::kI32, Bytes(4, kUntouched))[0];
  const auto sum = [=](int) { return untouched + kLaunches; };
  return {
      .kernel = "dependent",
      .blocks = kBlocks,
      .dependent_launches = kLaunches - 1,
      .expected = Encode(DType::kI32, Tabulate(kBlocks * kProbeThreads, sum))};
}

Trial ReadNeighbour() {
  constexpr int kBlockBytes = 16 * kProbeThreads;
  const Bytes input = RandomBytes(kBlocks * kBlockBytes);
  const auto next = [](int block) {
    return block - block % kClusterBlocks + (block + 1) % kClusterBlocks;
  };
  return {.kernel = "read_neighbour",
          .blocks = kBlocks,
          .input = input,
          .expected = Rearrange(input, kBlockBytes, next)};
}

Trial SignalNeighbour() {
  const auto rank = [](int block) { return block % kClusterBlocks; };
  return {.kernel = "signal_neighbour",
          .blocks = kBlocks,
          .expected = Encode(DType::kI32, Tabulate(kBlocks, rank))};
}

std::vector<Probe> List(const Architecture& architecture) {
  if (!architecture.has_bulk_copy) return {};
  return {MakeProbe("elect", Elect), MakeProbe("setmaxnreg", SplitRegisters),
          MakeProbe("griddepcontrol", DependentLaunches),
          MakeProbe("store_async_in_cluster", ReadNeighbour),
          MakeProbe("mbarrier_arrive_in_cluster", SignalNeighbour)};
}

const Registered<ProbeList> kProbes(List);

}  // namespace
}  // namespace weft::probes
