#include "weft/bench/tuner.h"

#include <ostream>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_format.h"
#include "weft/bench/check/problem_of.h"
#include "weft/bench/report/report_file.h"
#include "weft/runtime/status.h"

namespace weft::bench {
namespace {

Tuning LoadOrNotice(const Device& device, const Request& request,
                    std::ostream& notices) {
  if (request.tuning.empty()) return Tuning(device);
  absl::StatusOr<Tuning> tuning = Tuning::Load(device, request.tuning);
  if (!tuning.ok()) {
    if (!request.tune || !absl::IsNotFound(tuning.status())) {
      notices << tuning.status().message() << ".\n";
    }
    return Tuning(device);
  }
  for (const std::string& notice : tuning->notices()) {
    notices << notice << ".\n";
  }
  return *std::move(tuning);
}

// A way's result is not checked.
Row RowOf(const Device& device, const Product& product, const TimedWay& way) {
  return {.product = product,
          .device = device.info().name,
          .outcome = Outcome::kTimed,
          .kernel = way.kernel,
          .tactic = way.tactic,
          .modelled_us = way.modelled_us,
          .burst = Timing{.us = way.us}};
}

}  // namespace

absl::StatusOr<Tuning> PrepareTuning(Device& device, const Request& request,
                                     std::ostream& notices,
                                     const Timer& timer) {
  Tuning tuning = LoadOrNotice(device, request, notices);
  const bool sweeps = !request.sweep.empty();
  if (!request.tune && !sweeps) return tuning;
  if (device.info().simulated && !timer) {
    return Invalid("--tune and --sweep need a GPU: a simulator has no speed");
  }
  // Finds out about a file that cannot be written before the work, not after.
  if (request.tune) WEFT_RETURN_IF_ERROR(tuning.Save(request.tuning));
  ReportFile sweep;
  WEFT_RETURN_IF_ERROR(sweep.Open(request.sweep));

  TuneOptions how = {.timer = timer};
  if (sweeps) how.max_ways = 0, how.max_modelled_ratio = 3, how.rounds = 3;
  const auto tune =
      [&](const Product& product) -> absl::StatusOr<std::vector<TimedWay>> {
    WEFT_ASSIGN_OR_RETURN(
        const Options options,
        OptionsOf(device, product, request.settings.selection));
    return Tune(device, ProblemOf(product), options, tuning, how);
  };
  for (const Product& product : request.products) {
    const auto ways = tune(product);
    if (absl::IsInternal(ways.status())) return ways.status();
    if (!ways.ok()) {
      notices << Label(product) << " is not tuned: " << ways.status().message()
              << '\n';
      continue;
    }
    notices << absl::StrFormat("%s: the best of %d ways takes %.1f us\n",
                               Label(product), ways->size(), ways->front().us);
    for (const TimedWay& way : *ways) {
      WEFT_RETURN_IF_ERROR(sweep.Add(RowOf(device, product, way)));
    }
    if (request.tune) WEFT_RETURN_IF_ERROR(tuning.Save(request.tuning));
  }
  return tuning;
}

}  // namespace weft::bench
