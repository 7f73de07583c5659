#include "weft/bench/report/table.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <set>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "weft/bench/input/variant.h"

namespace weft::bench {
namespace {

constexpr char kOutcome[] = "%-11s %-5s %4s";
constexpr char kCounts[] = " %10s %11s %10s %9s";
constexpr char kTimes[] = " %9s %7s %9s %9s %8s";

std::string Fixed(std::optional<double> value, int decimals) {
  return value ? absl::StrFormat("%.*f", decimals, *value) : "-";
}

std::string RatioText(const Timing& timing, std::optional<double> peer_error) {
  if (IsWrong(peer_error)) return "bad peer";
  return Fixed(timing.ratio, 2) + (IsTie(timing) ? " tie" : "    ");
}

std::string FiguresOf(const Row& row) {
  if (row.counts) {
    return absl::StrFormat(kCounts,
                           absl::StrCat(row.counts->matrix_instructions),
                           absl::StrCat(row.counts->global_bytes),
                           absl::StrCat(row.counts->global_sectors),
                           absl::StrCat(row.counts->bank_conflicts));
  }
  if (!row.burst) return "";
  return absl::StrFormat(kTimes, Fixed(row.burst->us, 2),
                         Fixed(Teraflops(row.product, row.burst->us), 1),
                         Fixed(row.burst->peer_us, 2),
                         RatioText(*row.burst, row.peer_error),
                         Fixed(row.floor_us, 1));
}

void WriteIndented(std::ostream& out, const std::string& text) {
  for (const auto line : absl::StrSplit(text, '\n', absl::SkipEmpty())) {
    out << "    " << line << '\n';
  }
}

void WriteBaseline(std::ostream& out, const std::string& baseline,
                   const std::optional<Timing>& timing,
                   std::optional<double> peer_error) {
  if (baseline.empty() || !timing) return;
  out << absl::StrFormat("    %s: %s us, ratio %s\n", baseline,
                         Fixed(timing->peer_us, 2),
                         RatioText(*timing, peer_error));
}

}  // namespace

std::string CommonVariant(absl::Span<const Product> products) {
  std::set<std::string> names;
  for (const Product& product : products) names.insert(VariantName(product));
  return names.size() == 1 ? *names.begin() : "";
}

Table::Table(std::ostream& out, Figures figures,
             absl::Span<const Product> products)
    : out_(out), products_(products) {
  for (const Product& product : products) {
    const auto label = static_cast<int>(Label(product).size());
    const auto shape = static_cast<int>(ShapeText(product).size());
    label_width_ = std::clamp(label, label_width_, 48);
    shape_width_ = std::max(shape, shape_width_);
    variant_width_ = std::max(static_cast<int>(VariantName(product).size()) + 2,
                              variant_width_);
  }
  if (!CommonVariant(products).empty()) variant_width_ = 0;
  out_ << Left("", "product", "shape", "", "")
       << absl::StrFormat(kOutcome, "status", "unit", "busy");
  if (figures == Figures::kCounts) {
    out_ << absl::StrFormat(kCounts, "matrix ops", "bytes", "sectors",
                            "conflicts");
  } else if (figures == Figures::kTimes) {
    out_ << absl::StrFormat(kTimes, "us", "TFLOP/s", "peer us", "ratio    ",
                            "floor us");
  }
  out_ << "  kernel\n";
}

std::string Table::Left(const std::string& progress, const std::string& label,
                        const std::string& shape, const std::string& layout,
                        const std::string& variant) const {
  const auto digits = static_cast<int>(absl::StrCat(products_.size()).size());
  return absl::StrFormat("%*s %-*s %*s %2s  %-*s", 2 * digits + 1, progress,
                         label_width_, label, shape_width_, shape, layout,
                         variant_width_, variant_width_ > 0 ? variant : "");
}

void Table::Start(int index) {
  const Product& product = products_[index];
  out_ << Left(absl::StrCat(index + 1, "/", products_.size()), Label(product),
               ShapeText(product), LayoutText(product), VariantName(product))
       << std::flush;
}

void Table::Finish(absl::Span<const Row> rows) {
  for (const Row& row : rows) {
    if (&row != rows.begin()) out_ << Left("", "", "", "", "");
    ++outcomes_[row.outcome];
    if (row.outcome == Outcome::kUnsupported) {
      out_ << NameOf(row.outcome) << ": " << row.note << '\n';
      continue;
    }
    out_ << absl::StrFormat(kOutcome, NameOf(row.outcome), row.instruction,
                            Fixed(row.modelled_busy, 2))
         << FiguresOf(row) << "  " << row.kernel
         << (row.chosen && rows.size() > 1 ? " (chosen)\n" : "\n");
    const bool stands_for_weft = row.chosen || rows.size() == 1;
    // The plain call goes without saying.
    if (stands_for_weft && !row.baseline_is_plain) {
      WriteBaseline(out_, row.baseline, row.burst, row.peer_error);
      WriteBaseline(out_, row.other_baseline, row.other_burst,
                    row.other_peer_error);
    }
    if (row.sustained) {
      out_ << absl::StrFormat("    sustained: %.2f us, peer %s us, ratio %s\n",
                              row.sustained->us,
                              Fixed(row.sustained->peer_us, 2),
                              RatioText(*row.sustained, row.peer_error));
    }
    WriteIndented(out_, row.note);
    if (row.outcome == Outcome::kPlanned) WriteIndented(out_, row.explanation);
    if (stands_for_weft) AddToSummary(row);
  }
  out_ << std::flush;
}

void Table::AddToSummary(const Row& row) {
  if (row.outcome != Outcome::kOk || !row.burst || !row.burst->ratio) return;
  if (IsWrong(row.peer_error)) {
    ++wrong_baselines_;
    return;
  }
  const std::string kind =
      row.product.shape_class + " " + VariantName(row.product);
  ratios_[{kind, row.baseline}].push_back(*row.burst->ratio);
}

void Table::Summarize() const {
  for (const auto& [key, ratios] : ratios_) {
    double logarithms = 0;
    for (const double ratio : ratios) logarithms += std::log(ratio);
    out_ << absl::StrFormat(
        "%s: %.2fx the peer's %s (geometric mean of %d, least %.2fx)\n",
        key.first, std::exp(logarithms / static_cast<double>(ratios.size())),
        key.second, ratios.size(), std::ranges::min(ratios));
  }
  if (wrong_baselines_ > 0) {
    out_ << "Left out for a wrong baseline: " << wrong_baselines_ << '\n';
  }
  const char* separator = "";
  for (const auto& [outcome, count] : outcomes_) {
    out_ << separator << count << ' ' << NameOf(outcome);
    separator = ", ";
  }
  out_ << '\n';
}

}  // namespace weft::bench
