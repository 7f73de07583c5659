// Probes of AMD's own instructions.

#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "weft/tests/probes/probe.h"

namespace weft::probes {
namespace {

// Thread t reads item t ^ swap: wholly inside the range, with the range's end
// within an item, from an offset that is only a multiple of 4, and far outside.
Trials ReadRange(const std::string& kernel, int bytes, int swap) {
  const int all = bytes * kProbeThreads;
  const Bytes input = RandomBytes(2 * all);
  Trials trials;
  for (const Arguments& arguments :
       {Arguments{2 * all, all}, Arguments{all + 100, all},
        Arguments{2 * all, 4}, Arguments{0, 0},
        Arguments{2 * all, int64_t{1} << 31}}) {
    Bytes expected(all, 0);
    for (int i = 0; i < all; ++i) {
      const int64_t from = arguments[1] + (i ^ (swap * bytes));
      if (from < arguments[0]) expected[i] = input[from];
    }
    trials.push_back(
        {.kernel = kernel,
         .label = absl::StrCat(arguments[0], " bytes from ", arguments[1]),
         .arguments = arguments,
         .input = input,
         .expected = expected});
  }
  return trials;
}

Probe RangeProbe(const char* stem, int bytes, int swap) {
  const std::string kernel = absl::StrCat(stem, bytes);
  return {kernel, [=](Device&) { return ReadRange(kernel, bytes, swap); }};
}

Trial Rendezvous() {
  const Bytes input = RandomBytes(16 * kProbeThreads);
  return {.kernel = "rendezvous", .input = input, .expected = input};
}

// Among 16 lanes, row r of the matrix is the runs that lanes 4r to 4r + 3 name.
Trial LoadTransposed() {
  const auto run_of = [](int thread) {
    return (37 * thread + 5) % kProbeThreads;
  };
  const Bytes image = RandomBytes(8 * kProbeThreads);
  return {.kernel = "load_transposed",
          .input = Join(
              {image, Encode(DType::kI32, Tabulate(kProbeThreads, run_of))}),
          .expected = Rearrange(image, 2, [&](int item) {
            const int first_lane = item / 64 * 16;
            const int column = item / 4 % 16;
            const int row = item % 4;
            return 4 * run_of(first_lane + 4 * row + column / 4) + column % 4;
          })};
}

std::vector<Probe> List(const Architecture& architecture) {
  if (!architecture.has_range_loads) return {};
  std::vector<Probe> probes = {MakeProbe("rendezvous", Rendezvous),
                               RangeProbe("load_range_", 8, 0),
                               RangeProbe("load_range_", 16, 0)};
  for (int bytes = 4; bytes <= architecture.async_copy_bytes; bytes *= 4) {
    probes.push_back(RangeProbe("copy_in_lane_order_", bytes, 1));
  }
  if (architecture.has_transposing_load) {
    probes.push_back(MakeProbe("load_transposed", LoadTransposed));
  }
  return probes;
}

const Registered<ProbeList> kProbes(List);

}  // namespace
}  // namespace weft::probes
