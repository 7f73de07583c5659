// A probe is the trials of one instruction. Each becomes one test on the
// simulator and one on a GPU.

#ifndef WEFT_TESTS_PROBES_PROBE_H_
#define WEFT_TESTS_PROBES_PROBE_H_

#include <functional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "weft/platform/architecture.h"
#include "weft/platform/registry.h"
#include "weft/runtime/device.h"
#include "weft/tests/probes/trial.h"

namespace weft::probes {

using Trials = std::vector<Trial>;

struct Probe {
  std::string name;
  // Is handed the simulator of the architecture under test.
  std::function<absl::StatusOr<Trials>(Device&)> trials;
  // Its subject is rounding that a manual leaves open, so a GPU that disagrees
  // shows a flaw in the simulator's model and none in a wrapper.
  bool numerics = false;
};

// A probe whose trials depend on nothing but `values`.
template <class Make, class... Values>
Probe MakeProbe(const std::string& name, Make make, const Values&... values) {
  return {name, [=](Device&) { return Trials{make(values...)}; }};
}

inline Probe Numerics(Probe probe) {
  probe.numerics = true;
  return probe;
}

// A namespace-scope `const Registered<ProbeList>` adds the probes that its
// function lists for an architecture.
using ProbeList = std::vector<Probe> (*)(const Architecture&);

}  // namespace weft::probes

#endif  // WEFT_TESTS_PROBES_PROBE_H_
