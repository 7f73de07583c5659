// Probes of what every architecture's threads can do.

#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "weft/tests/probes/probe.h"

namespace weft::probes {
namespace {

Trial Indices(int warp_size) {
  constexpr int kBlocks = 3;
  const auto place = [=](int i) {
    const int thread = i / 4 % kProbeThreads;
    const int fields[] = {thread, thread % warp_size, i / 4 / kProbeThreads,
                          kBlocks};
    return fields[i % 4];
  };
  return {.kernel = "indices",
          .blocks = kBlocks,
          .expected = Encode(DType::kI32,
                             Tabulate(4 * kBlocks * kProbeThreads, place))};
}

Trials Reverse(int group) {
  Trials trials;
  for (const int bytes : {1, 2, 4, 8, 16}) {
    const Bytes input = RandomBytes(bytes * kProbeThreads);
    const auto mirror = [=](int i) {
      return i / group * group + group - 1 - i % group;
    };
    trials.push_back({.kernel = absl::StrCat("reverse_", bytes),
                      .arguments = {group},
                      .input = input,
                      .expected = Rearrange(input, bytes, mirror)});
  }
  return trials;
}

Trial Tickets() {
  constexpr int kBlocks = 4;
  constexpr int kStep = -3;
  return {.kernel = "tickets",
          .arguments = {kStep},
          .blocks = kBlocks,
          .input = Encode(DType::kI32, {0}),
          .expected =
              Encode(DType::kI32, Tabulate(kBlocks * kProbeThreads,
                                           [](int i) { return kStep * i; }))};
}

Trials Shuffle(int warp_size) {
  Trials trials;
  for (const DType dtype : {DType::kI32, DType::kF32, DType::kF64}) {
    const Bytes input = RandomBytes(BytesOf(dtype) * kProbeThreads);
    for (const int factor : {0, 5}) {
      const auto source = [=](int i) {
        return i / warp_size * warp_size + (i * factor + 19) % warp_size;
      };
      trials.push_back({.kernel = absl::StrCat("shuffle_", NameOf(dtype)),
                        .label = factor == 0 ? "from one lane" : "permuted",
                        .arguments = {factor, 19},
                        .input = input,
                        .expected = Rearrange(input, BytesOf(dtype), source)});
    }
  }
  return trials;
}

Trial Uniform(int warp_size) {
  const auto warp = [=](int thread) { return thread / warp_size; };
  return {.kernel = "uniform",
          .expected = Encode(DType::kI32, Tabulate(kProbeThreads, warp))};
}

std::vector<Probe> List(const Architecture& architecture) {
  const int warp_size = architecture.warp_size;
  return {MakeProbe("indices", Indices, warp_size),
          MakeProbe("loads_stores_and_block_barrier", Reverse, kProbeThreads),
          MakeProbe("warp_barrier", Reverse, warp_size),
          MakeProbe("atomic_add", Tickets),
          MakeProbe("shuffle", Shuffle, warp_size),
          MakeProbe("uniform", Uniform, warp_size)};
}

const Registered<ProbeList> kProbes(List);

}  // namespace
}  // namespace weft::probes
