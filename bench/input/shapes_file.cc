#include "weft/bench/input/shapes_file.h"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <optional>
#include <utility>
#include <variant>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "absl/types/span.h"
#include "weft/bench/input/csv.h"
#include "weft/bench/input/parse.h"
#include "weft/runtime/status.h"

namespace weft::bench {
namespace {

constexpr std::streamsize kMostFileBytes = 4 << 20;

using Field = std::variant<std::string Product::*, int64_t Product::*,
                           bool Product::*, std::string Variant::*>;

// What one row says.
struct Entry : Product, Variant {};

// Lets "Trans A" stand for "trans_a".
std::string ColumnKey(std::string title) {
  std::erase_if(title, [](char c) { return !absl::ascii_isalnum(c); });
  return absl::AsciiStrToLower(title);
}

std::optional<Field> FindField(const std::string& title) {
  constexpr std::pair<const char*, Field> kFields[] = {
      {"source", &Product::source},
      {"name", &Product::name},
      {"class", &Product::shape_class},
      {"batch", &Product::batch},
      {"m", &Product::m},
      {"n", &Product::n},
      {"k", &Product::k},
      {"transa", &Product::trans_a},
      {"transb", &Product::trans_b}};
  const std::string key = ColumnKey(title);
  for (const auto& [name, field] : kFields) {
    if (key == name) return field;
  }
  for (const auto& [name, word] : kVariantWords) {
    if (key == name) return word;
  }
  return std::nullopt;
}

bool IsHeader(const CsvRecord& record) {
  return std::ranges::all_of(std::string("mnk"), [&](char extent) {
    return std::ranges::contains(record.cells, std::string{extent}, ColumnKey);
  });
}

template <class... Text>
absl::Status BadLine(const CsvRecord& record, const Text&... text) {
  return absl::InvalidArgumentError(
      absl::StrCat("line ", record.line, ": ", text...));
}

absl::Status Read(const std::string& cell, std::string& text) {
  if (!cell.empty()) text = cell;
  return absl::OkStatus();
}

absl::Status Read(const std::string& cell, int64_t& extent) {
  WEFT_ASSIGN_OR_RETURN(extent, ParseExtent(cell));
  return absl::OkStatus();
}

// "t" and "n" also mean here what they mean to BLAS.
absl::Status Read(const std::string& cell, bool& transposed) {
  if (absl::SimpleAtob(WithoutZeroFraction(cell), &transposed)) {
    return absl::OkStatus();
  }
  return Invalid("\"%s\" is neither 0 nor 1", cell);
}

absl::StatusOr<Product> ParseRow(const CsvRecord& header, CsvRecord row,
                                 const Variant& defaults) {
  if (row.unclosed_quote) return BadLine(row, "a quote is never closed");
  row.cells.resize(std::max(row.cells.size(), header.cells.size()));
  Entry entry = {Product(), defaults};
  for (size_t column = 0; column < row.cells.size(); ++column) {
    const std::string& cell = row.cells[column];
    if (column >= header.cells.size()) {
      if (cell.empty()) continue;
      return BadLine(row, "\"", cell, "\" is past the header's last column");
    }
    const std::optional<Field> field = FindField(header.cells[column]);
    if (!field) continue;
    const absl::Status status = std::visit(
        [&](auto member) { return Read(cell, entry.*member); }, *field);
    if (!status.ok()) {
      return BadLine(row, header.cells[column], ": ", status.message());
    }
  }
  Product& product = entry;
  if (const absl::Status status = Apply(entry, product); !status.ok()) {
    return BadLine(row, status.message());
  }
  absl::AsciiStrToLower(&product.shape_class);
  return Completed(std::move(product));
}

absl::StatusOr<Shapes> ParseTable(const CsvRecord& header,
                                  absl::Span<const CsvRecord> rows,
                                  const Variant& defaults) {
  Shapes shapes;
  for (const std::string& title : header.cells) {
    if (!FindField(title)) {
      if (!title.empty()) shapes.ignored_columns.push_back(title);
    } else if (std::ranges::count(header.cells, ColumnKey(title), ColumnKey) >
               1) {
      return BadLine(header, "two columns are called ", title);
    }
  }
  if (rows.empty()) return BadLine(header, "no product follows the header");
  for (const CsvRecord& row : rows) {
    if (row.cells == header.cells) continue;  // Files put end to end.
    WEFT_ASSIGN_OR_RETURN(shapes.products.emplace_back(),
                          ParseRow(header, row, defaults));
  }
  return shapes;
}

}  // namespace

absl::StatusOr<Shapes> ParseShapes(absl::string_view text,
                                   const Variant& defaults) {
  if (absl::StrContains(text, '\0')) {
    return absl::InvalidArgumentError(
        "it is UTF-16 or binary; save it as CSV in UTF-8");
  }
  absl::ConsumePrefix(&text, "\xEF\xBB\xBF");
  for (const char separator : {',', ';', '\t'}) {
    const std::vector<CsvRecord> records = SplitCsv(text, separator);
    const auto header = std::ranges::find_if(records, IsHeader);
    if (header == records.end()) continue;
    return ParseTable(
        *header,
        absl::MakeConstSpan(records).subspan(header - records.begin() + 1),
        defaults);
  }
  return absl::InvalidArgumentError(
      "no line is a header with the columns m, n and k, separated by commas, "
      "semicolons or tabs");
}

absl::StatusOr<Shapes> ReadShapesFile(const std::filesystem::path& path,
                                      const Variant& defaults) {
  const auto failure = [&](absl::string_view cause) {
    return absl::InvalidArgumentError(absl::StrCat(path.string(), ": ", cause));
  };
  std::ifstream file(path, std::ios::binary);
  std::string text(kMostFileBytes + 1, '\0');
  if (file.read(text.data(), kMostFileBytes + 1)) {
    return failure("a shapes file may hold at most 4 MiB");
  }
  if (!file.eof()) return failure(std::strerror(errno));
  text.resize(file.gcount());
  absl::StatusOr<Shapes> shapes = ParseShapes(text, defaults);
  if (!shapes.ok()) return failure(shapes.status().message());
  return shapes;
}

}  // namespace weft::bench
