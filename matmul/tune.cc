#include "weft/matmul/tune.h"

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "weft/matmul/launch/catalogue.h"
#include "weft/matmul/launch/search.h"
#include "weft/matmul/launch/stand_in.h"
#include "weft/matmul/launch/tuning_key.h"
#include "weft/runtime/status.h"

namespace weft {
namespace {

// A timing should last about this long, to dwarf the error of its events.
constexpr double kLapUs = 500;
constexpr int kMaxRuns = 128;

// A graph keeps the host's launch time out. Its first replay uploads it.
absl::StatusOr<double> TimeWithEvents(
    Device& device, Stream stream, absl::FunctionRef<absl::Status()> enqueue) {
  WEFT_ASSIGN_OR_RETURN(const Graph graph, device.Capture(stream, enqueue));
  WEFT_ASSIGN_OR_RETURN(const Event start, device.CreateEvent());
  WEFT_ASSIGN_OR_RETURN(const Event stop, device.CreateEvent());
  WEFT_RETURN_IF_ERROR(device.Replay(graph, stream));
  WEFT_RETURN_IF_ERROR(device.Record(start, stream));
  WEFT_RETURN_IF_ERROR(device.Replay(graph, stream));
  WEFT_RETURN_IF_ERROR(device.Record(stop, stream));
  return device.MicrosecondsBetween(start, stop);
}

absl::Status CheckTunable(const Device& device, const Options& options,
                          const Tuning& tuning, const TuneOptions& how) {
  if (how.max_ways < 0 || how.rounds < 1) {
    return Invalid("max_ways is %d and rounds is %d; the least are 0 and 1",
                   how.max_ways, how.rounds);
  }
  if (options.batch_invariant) {
    return Invalid("batch_invariant is set, and such a call uses no tuning");
  }
  if (!tuning.IsFor(device.info())) {
    return Invalid("tuning is for another device than this %s",
                   device.info().name);
  }
  if (device.info().simulated && !how.timer) {
    return absl::UnimplementedError("a simulator has no time to tune by");
  }
  return absl::OkStatus();
}

// The model's favourite comes first.
absl::StatusOr<std::vector<Plan>> Contenders(Device& device,
                                             const Problem& problem,
                                             const Options& options,
                                             const TuneOptions& how) {
  const auto& catalogue = device.Derived<launch::Catalogue>();
  const launch::Request request(problem, options);
  std::vector<Plan> plans;
  for (const launch::Choice& way :
       launch::Search(catalogue, request)
           .All(catalogue.For(request.product).candidates, options.tactic)) {
    Options forced = options;
    forced.kernel = way.candidate->name();
    forced.tactic = way.tactic();
    if (!options.kernel.empty() && options.kernel != forced.kernel) continue;
    WEFT_ASSIGN_OR_RETURN(const Plan plan,
                          MakePlanWithoutMemory(device, problem, forced));
    if (!plans.empty() &&
        plan.modelled_us() >
            how.max_modelled_ratio * plans.front().modelled_us()) {
      break;
    }
    plans.push_back(plan);
    if (std::ssize(plans) == how.max_ways) break;
  }
  return plans;
}

// Returns each plan's median microseconds for one run.
absl::StatusOr<std::vector<double>> Race(Device& device, const Problem& problem,
                                         const std::vector<Plan>& plans,
                                         const TuneOptions& how) {
  WEFT_ASSIGN_OR_RETURN(const auto memory,
                        launch::StandIn::Make(device, problem));
  WEFT_ASSIGN_OR_RETURN(const Buffer workspace,
                        device.Allocate(std::ranges::max_element(
                                            plans, {}, &Plan::workspace_bytes)
                                            ->workspace_bytes()));
  WEFT_ASSIGN_OR_RETURN(const OwnedStream stream, device.CreateStream());
  std::vector<std::vector<double>> laps(plans.size());
  for (int round = 0; round < how.rounds; ++round) {
    for (size_t turn = 0; turn < plans.size(); ++turn) {
      // Every other round runs backwards, so no plan always meets a hot chip.
      const size_t index = round % 2 == 0 ? turn : plans.size() - 1 - turn;
      const Plan& plan = plans[index];
      const int runs = RoundUp(static_cast<int>(std::clamp<double>(
                                   kLapUs / plan.modelled_us(), 1, kMaxRuns)),
                               memory.copies());
      const auto enqueue = [&]() -> absl::Status {
        for (int run = 0; run < runs; ++run) {
          WEFT_RETURN_IF_ERROR(plan.Run(memory.ForRun(run), stream, workspace));
        }
        return absl::OkStatus();
      };
      WEFT_ASSIGN_OR_RETURN(
          const double us, how.timer ? how.timer(plan, runs, stream, enqueue)
                                     : TimeWithEvents(device, stream, enqueue));
      if (!(us >= 0)) return Invalid("the timer returned %f us", us);
      laps[index].push_back(us / runs);
    }
  }
  WEFT_RETURN_IF_ERROR(device.Synchronize(stream));
  std::vector<double> medians;
  for (std::vector<double>& own : laps) {
    std::ranges::sort(own);
    medians.push_back(own[own.size() / 2]);
  }
  return medians;
}

}  // namespace

absl::StatusOr<std::vector<TimedWay>> Tune(Device& device,
                                           const Problem& problem,
                                           const Options& options,
                                           Tuning& tuning,
                                           const TuneOptions& how) {
  WEFT_RETURN_IF_ERROR(CheckTunable(device, options, tuning, how));
  WEFT_RETURN_IF_ERROR(
      MakePlanWithoutMemory(device, problem, options).status());
  std::vector<TimedWay> ways;
  if (problem.is_empty()) return ways;
  WEFT_ASSIGN_OR_RETURN(const std::vector<Plan> plans,
                        Contenders(device, problem, options, how));
  WEFT_ASSIGN_OR_RETURN(const std::vector<double> times,
                        Race(device, problem, plans, how));
  for (const Plan& plan : plans) {
    ways.push_back({plan.kernel_name(), plan.tactic(), plan.repacks(),
                    plan.workspace_bytes(), plan.modelled_us(),
                    times[ways.size()]});
  }
  std::ranges::stable_sort(ways, {}, &TimedWay::us);
  tuning.Set(launch::TuningKey(launch::Request(problem, options)).text(),
             {ways.front().kernel, ways.front().tactic});
  return ways;
}

}  // namespace weft
