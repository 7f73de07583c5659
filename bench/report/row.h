// What the benchmark learns about one kernel on one product.

#ifndef WEFT_BENCH_REPORT_ROW_H_
#define WEFT_BENCH_REPORT_ROW_H_

#include <cstdint>
#include <optional>
#include <string>

#include "absl/strings/str_cat.h"
#include "weft/bench/input/product.h"
#include "weft/bench/timing/contest.h"
#include "weft/matmul/problem.h"
#include "weft/runtime/simulator.h"

namespace weft::bench {

enum class Outcome : uint8_t {
  kOk,
  kWrong,
  kPlanned,
  kUnsupported,  // Nothing was tried; the note says why.
  kFailed,       // A call returned an error.
  kTimed,        // In a sweep, which checks no results.
};

constexpr const char* NameOf(Outcome outcome) {
  constexpr const char* kNames[] = {"ok",          "wrong",  "planned",
                                    "unsupported", "failed", "timed"};
  return kNames[static_cast<int>(outcome)];
}

struct Row {
  void AddNote(absl::string_view text) {
    if (!text.empty()) absl::StrAppend(&note, note.empty() ? "" : "; ", text);
  }
  void Fail(const absl::Status& status) {
    outcome = Outcome::kFailed;
    AddNote(status.message());
  }

  Product product;
  std::string device;
  Outcome outcome = Outcome::kUnsupported;
  std::string note;

  std::string kernel;
  std::string instruction;
  bool chosen = false;  // The planner picks this kernel when it is free to.
  Tactic tactic;
  bool tuned = false;
  std::optional<double> modelled_busy;
  std::optional<double> modelled_us;
  std::string explanation;
  std::optional<double> error;  // As in Verdict.

  // From a simulator only.
  std::optional<sim::Counts> counts;

  // From a GPU only.
  std::optional<Timing> burst;
  std::optional<Timing> sustained;
  std::optional<double> floor_us;
  std::string baseline;  // What `burst` and `sustained` are against.
  bool baseline_is_plain = false;
  std::string peer;
  std::optional<double> peer_error;
  // A grouped product has a second baseline.
  std::string other_baseline;
  std::optional<Timing> other_burst;
  std::optional<double> other_peer_error;
};

// A ratio against a baseline with such an error says nothing.
inline bool IsWrong(std::optional<double> peer_error) { return peer_error > 1; }

inline double Teraflops(const Product& product, double us) {
  return 2 * MultiplyAdds(product) / us / 1e6;
}

}  // namespace weft::bench

#endif  // WEFT_BENCH_REPORT_ROW_H_
