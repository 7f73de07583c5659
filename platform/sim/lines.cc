#include "weft/platform/sim/lines.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "absl/strings/str_format.h"

namespace weft::sim {
namespace {

// Bazel shows a header as .../_virtual_includes/TARGET/weft/...
SourceLine SourceOf(const Line& line) {
  constexpr std::string_view kVirtual = "_virtual_includes/";
  std::string_view file = line.site.file;
  if (const size_t at = file.rfind(kVirtual); at != std::string_view::npos) {
    file.remove_prefix(file.find('/', at + kVirtual.size()) + 1);
  }
  return {std::string(file), line.site.line,
          line.pending == kNotCounted
              ? line.instruction
              : absl::StrFormat("%s<%d>", line.instruction, line.pending)};
}

}  // namespace

void Lines::Reset(const SourceLine& omit) {
  omit_ = omit;
  lines_.assign(1, {"", {"", 0}});
  cache_.fill(0);
}

uint16_t Lines::Search(const char* instruction, Site site, int pending) {
  const size_t index =
      std::find_if(lines_.begin(), lines_.end(),
                   [&](const Line& line) {
                     return Matches(line, instruction, site, pending);
                   }) -
      lines_.begin();
  if (index == lines_.size()) {
    Line& line = lines_.emplace_back(Line{instruction, site, pending});
    line.omitted = site.line == omit_.line && SourceOf(line) == omit_;
  }
  return cache_[Slot(instruction, site, pending)] =
             static_cast<uint16_t>(index);
}

std::string Lines::Describe(uint16_t line) const {
  if (line == 0) return "the kernel's entry";
  const SourceLine source = SourceOf(lines_[line]);
  return absl::StrFormat("%s at %s:%d", source.instruction, source.file,
                         source.line);
}

void Lines::Report(LaunchReport& report) const {
  for (size_t i = 1; i < lines_.size(); ++i) {
    const Line& line = lines_[i];
    report.counts += line.counts;
    report.lines.push_back({SourceOf(line), line.synchronises, line.counts});
  }
}

}  // namespace weft::sim
