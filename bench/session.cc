#include "weft/bench/session.h"

#include <benchmark/benchmark.h>

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "weft/bench/ceilings_text.h"
#include "weft/bench/report/report_file.h"
#include "weft/bench/report/table.h"
#include "weft/runtime/status.h"

namespace weft::bench {
namespace {

// Gives Google Benchmark one result, for --benchmark_out and its statistics.
void Publish(const Row& row, benchmark::State& state) {
  const Timing timing = row.burst.value_or(Timing());
  while (state.KeepRunning()) state.SetIterationTime(timing.us / 1e6);
  state.SetLabel(absl::StrCat(NameOf(row.outcome), " ", row.kernel));
  if (IsWrong(row.peer_error)) return;
  if (timing.peer_us) state.counters["peer_us"] = *timing.peer_us;
  if (timing.ratio) state.counters["ratio"] = *timing.ratio;
}

// Google Benchmark calls ReportContext only if some case is about to run.
class Session final : public benchmark::BenchmarkReporter {
 public:
  Session(Rig& rig, const Request& request, std::ostream& out)
      : rig_(rig), request_(request), settings_(request.settings), out_(out) {}

  bool ReportContext(const Context& /*context*/) override {
    status_ = Begin();
    return status_.ok();
  }
  void ReportRuns(const std::vector<Run>& /*runs*/) override {}

  void RunCase(int index, benchmark::State& state) {
    table_->Start(index);
    const std::vector<Row> rows =
        Measure(rig_, request_.products[index], settings_);
    table_->Finish(rows);
    for (const Row& row : rows) {
      status_.Update(report_.Add(row));
      any_tried_ |= row.outcome != Outcome::kUnsupported;
      all_right_ &=
          row.outcome != Outcome::kWrong && row.outcome != Outcome::kFailed;
    }
    Publish(rows.front(), state);
  }

  absl::StatusOr<bool> End() const {
    if (table_) table_->Summarize();
    WEFT_RETURN_IF_ERROR(status_);
    if (table_ && !any_tried_) return Invalid("no product is supported");
    return all_right_;
  }

 private:
  absl::Status Begin() {
    if (!settings_.plan_only) {
      WEFT_RETURN_IF_ERROR(rig_.PrepareToRun());
      if (!settings_.once) rig_.PrepareToTime(GetErrorStream());
    }
    WEFT_RETURN_IF_ERROR(report_.Open(request_.report));
    const std::string variant = CommonVariant(request_.products);
    out_ << (variant.empty() ? "Products" : variant) << " on "
         << rig_.device->info().name
         << (rig_.peer ? ", against " + rig_.peer->name() : "") << '\n';
    if (rig_.clock) FindCeilings();
    table_ = std::make_unique<Table>(out_, Figures(), request_.products);
    return absl::OkStatus();
  }

  Table::Figures Figures() const {
    if (rig_.clock) return Table::Figures::kTimes;
    return rig_.device->info().simulated && !settings_.plan_only
               ? Table::Figures::kCounts
               : Table::Figures::kNone;
  }

  void FindCeilings() {
    std::set<DType> types;
    for (const Product& product : request_.products) {
      types.insert(RateType(product));
    }
    for (const DType dtype : types) {
      const absl::Status status =
          MeasureCeilings(rig_, dtype, settings_.ceilings);
      if (status.ok()) continue;
      out_ << "No ceiling for " << NameOf(dtype) << ": " << status.message()
           << '\n';
    }
    if (settings_.ceilings.teraflops.empty()) return;
    out_ << "Ceilings: " << CeilingsText(settings_.ceilings) << '\n';
  }

  Rig& rig_;
  const Request& request_;
  Settings settings_;
  std::ostream& out_;
  ReportFile report_;
  std::unique_ptr<Table> table_;
  absl::Status status_;
  bool any_tried_ = false;
  bool all_right_ = true;
};

}  // namespace

absl::StatusOr<bool> RunSession(Rig& rig, const Request& request,
                                std::ostream& out) {
  Session session(rig, request, out);
  for (int index = 0; index < std::ssize(request.products); ++index) {
    const std::string name =
        absl::StrCat(index + 1, "/", Label(request.products[index]));
    benchmark::RegisterBenchmark(name.c_str(),
                                 [&session, index](benchmark::State& state) {
                                   session.RunCase(index, state);
                                 })
        ->Iterations(1)
        ->UseManualTime()
        ->Unit(benchmark::kMicrosecond);
  }
  const size_t cases = benchmark::RunSpecifiedBenchmarks(&session);
  benchmark::ClearRegisteredBenchmarks();
  if (cases == 0) return Invalid("--benchmark_filter matches no product");
  return session.End();
}

}  // namespace weft::bench
