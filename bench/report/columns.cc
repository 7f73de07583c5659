#include "weft/bench/report/columns.h"

#include <optional>
#include <vector>

#include "absl/strings/str_cat.h"
#include "weft/bench/input/csv.h"
#include "weft/bench/input/variant.h"

namespace weft::bench {
namespace {

struct Cells {
  template <class Value>
  void Add(const char* title, const Value& value) {
    titles.emplace_back(title);
    values.push_back(absl::StrCat(value));
  }
  template <class Value>
  void Add(const char* title, const std::optional<Value>& value) {
    Add(title, value ? absl::StrCat(*value) : "");
  }
  template <class Whole, class Part>
  void Add(const char* title, const std::optional<Whole>& whole,
           Part Whole::* part) {
    whole ? Add(title, (*whole).*part) : Add(title, "");
  }

  std::vector<std::string> titles;
  std::vector<std::string> values;
};

Cells CellsOf(const Row& row) {
  const Product& product = row.product;
  Cells cells;
  cells.Add("name", product.name);
  cells.Add("class", product.shape_class);
  cells.Add("device", row.device);
  cells.Add("kernel", row.kernel);
  cells.Add("instruction", row.instruction);
  cells.Add("status", NameOf(row.outcome));
  cells.Add("modelled_busy", row.modelled_busy);
  cells.Add("us", row.burst, &Timing::us);
  cells.Add("peer_us", row.burst, &Timing::peer_us);
  cells.Add("peer_first_us", row.burst, &Timing::peer_first_us);
  cells.Add("ratio", row.burst, &Timing::ratio);
  cells.Add("spread", row.burst, &Timing::spread);
  cells.Add("noise", row.burst, &Timing::noise);
  cells.Add("floor_us", row.floor_us);
  cells.Add("in_graphs", row.burst, &Timing::in_graphs);
  cells.Add("sustained_us", row.sustained, &Timing::us);
  cells.Add("sustained_peer_us", row.sustained, &Timing::peer_us);
  cells.Add("sustained_ratio", row.sustained, &Timing::ratio);
  cells.Add("sustained_noise", row.sustained, &Timing::noise);
  cells.Add("peer", row.peer);
  cells.Add("baseline", row.baseline);
  cells.Add("other_baseline", row.other_baseline);
  cells.Add("other_peer_us", row.other_burst, &Timing::peer_us);
  cells.Add("other_ratio", row.other_burst, &Timing::ratio);
  cells.Add("other_peer_error", row.other_peer_error);
  cells.Add("error", row.error);
  cells.Add("peer_error", row.peer_error);
  cells.Add("chosen", row.chosen);
  cells.Add("swapped", row.tactic.swapped);
  cells.Add("cluster_parts", row.tactic.cluster_parts);
  cells.Add("workspace_parts", row.tactic.workspace_parts);
  cells.Add("tuned", row.tuned);
  cells.Add("modelled_us", row.modelled_us);
  cells.Add("source", product.source);
  const Variant variant = VariantOf(product);
  for (const auto& [title, word] : kVariantWords) {
    cells.Add(title, variant.*word);
  }
  cells.Add("batch", product.batch);
  cells.Add("m", product.m);
  cells.Add("n", product.n);
  cells.Add("k", product.k);
  cells.Add("trans_a", product.trans_a);
  cells.Add("trans_b", product.trans_b);
  cells.Add("matrix_instructions", row.counts,
            &sim::Counts::matrix_instructions);
  cells.Add("global_bytes", row.counts, &sim::Counts::global_bytes);
  cells.Add("global_sectors", row.counts, &sim::Counts::global_sectors);
  cells.Add("bank_conflicts", row.counts, &sim::Counts::bank_conflicts);

  cells.Add("note", row.note);
  return cells;
}

}  // namespace

std::string ReportHeader() { return CsvLine(CellsOf({}).titles); }

std::string ReportLine(const Row& row) { return CsvLine(CellsOf(row).values); }

}  // namespace weft::bench
