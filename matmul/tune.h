// Times the ways to run a problem, and keeps the fastest. Unlike any other call
// this one allocates and waits, so make it before the real work starts.

#ifndef WEFT_MATMUL_TUNE_H_
#define WEFT_MATMUL_TUNE_H_

#include <cmath>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "weft/matmul/matmul.h"
#include "weft/matmul/tuning.h"

namespace weft {

// Returns the microseconds taken by what `enqueue` puts on the stream, which is
// `runs` runs of `plan`.
using Timer = std::function<absl::StatusOr<double>(
    const Plan& plan, int runs, Stream stream,
    absl::FunctionRef<absl::Status()> enqueue)>;

struct TuneOptions {
  // So many of the model's favourites are timed. 0 is all, for a sweep.
  int max_ways = 24;
  // Leaves out those modelled at over so many times the favourite's time.
  double max_modelled_ratio = HUGE_VAL;
  // The ways take turns so many times, and each counts with its median.
  int rounds = 5;
  // By default the device's events, round the replay of a graph.
  Timer timer;
};

struct TimedWay {
  std::string kernel;
  Tactic tactic;
  int repacks = 0;
  int64_t workspace_bytes = 0;
  double modelled_us = 0;
  double us = 0;
};

// Returns each way that was timed, the fastest first, and puts that one in
// `tuning`. Runs on memory of its own, so pointers count only for their
// alignment, and the workspace only for its size. A kernel or tactic in
// `options` narrows the field.
absl::StatusOr<std::vector<TimedWay>> Tune(Device& device,
                                           const Problem& problem,
                                           const Options& options,
                                           Tuning& tuning,
                                           const TuneOptions& how = {});

}  // namespace weft

#endif  // WEFT_MATMUL_TUNE_H_
