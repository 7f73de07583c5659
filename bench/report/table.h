// The table that a person reads, written as the results come in.

#ifndef WEFT_BENCH_REPORT_TABLE_H_
#define WEFT_BENCH_REPORT_TABLE_H_

#include <cstdint>
#include <map>
#include <ostream>
#include <string>
#include <utility>
#include <vector>

#include "absl/types/span.h"
#include "weft/bench/report/row.h"

namespace weft::bench {

// Returns the name of the products' variant, or nothing if they differ.
std::string CommonVariant(absl::Span<const Product> products);

class Table {
 public:
  enum class Figures : uint8_t { kNone, kCounts, kTimes };

  // Writes the titles, with room for the names of `products`.
  Table(std::ostream& out, Figures figures, absl::Span<const Product> products);

  // Writes the left of a line, which shows what is running.
  void Start(int index);
  // Completes it, and adds a line for each further row.
  void Finish(absl::Span<const Row> rows);
  // Writes how many rows ended each way, and the mean ratio of each class and
  // variant, without those against a wrong baseline.
  void Summarize() const;

 private:
  std::string Left(const std::string& progress, const std::string& label,
                   const std::string& shape, const std::string& layout,
                   const std::string& variant) const;
  void AddToSummary(const Row& row);

  std::ostream& out_;
  absl::Span<const Product> products_;
  int label_width_ = 7;
  int shape_width_ = 5;
  int variant_width_ = 0;  // No column, if the products are all of one.
  std::map<Outcome, int> outcomes_;
  int wrong_baselines_ = 0;
  // By class and variant, and then by baseline.
  std::map<std::pair<std::string, std::string>, std::vector<double>> ratios_;
};

}  // namespace weft::bench

#endif  // WEFT_BENCH_REPORT_TABLE_H_
