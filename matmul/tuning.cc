#include "weft/matmul/tuning.h"

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <string>
#include <system_error>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "weft/matmul/launch/checks.h"
#include "weft/matmul/launch/replace_file.h"
#include "weft/matmul/launch/tuning_key.h"
#include "weft/runtime/status.h"

namespace weft {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

constexpr char kMagic[] = "weft-tuning";
constexpr char kVersion[] = "1";
constexpr int kMaxLineBytes = 4096;

Words WordsOf(absl::string_view line) {
  absl::ConsumePrefix(&line, "\xEF\xBB\xBF");  // An editor's byte-order mark.
  return absl::StrSplit(line, absl::ByAnyChar(" \t\r"), absl::SkipEmpty());
}

// The lines of a file that are neither blank nor comments.
class Lines {
 public:
  explicit Lines(const fs::path& path) : file_(path) {}

  bool is_open() const { return file_.is_open(); }
  int number() const { return number_; }
  // Whether the last line ran into the end of the file.
  bool at_end() const { return file_.eof(); }

  // Empty at the end, or at a line that is too long.
  Words Next() {
    char line[kMaxLineBytes];
    while (file_.getline(line, kMaxLineBytes)) {
      ++number_;
      Words words = WordsOf(line);
      if (!words.empty() && words[0][0] != '#') return words;
    }
    return {};
  }

 private:
  std::ifstream file_;
  int number_ = 0;
};

bool ReadNumber(absl::string_view word, absl::string_view label, int& number) {
  return absl::ConsumePrefix(&word, label) && absl::SimpleAtoi(word, &number) &&
         number > 0;
}

absl::Status CutOff() { return absl::DataLossError("it is cut off"); }

absl::Status CheckHeading(Lines& lines, const Words& device) {
  const Words first = lines.Next();
  const std::string heading = absl::StrCat(kMagic, " ", kVersion);
  const std::string found = absl::StrJoin(first, " ");
  const bool only_comments = first.empty() && lines.number() > 0;
  if (lines.at_end() && heading.starts_with(found) && !only_comments) {
    return CutOff();
  }
  if (first.size() != 2 || first[0] != kMagic) {
    return absl::FailedPreconditionError(absl::StrCat(
        "it is no tuning file, which starts with \"", heading, "\" in UTF-8"));
  }
  if (first[1] != kVersion) {
    return absl::FailedPreconditionError(
        absl::StrCat("its format is version ", first[1],
                     ", and this Weft reads ", kVersion));
  }
  const Words second = lines.Next();
  if (lines.at_end()) return CutOff();
  if (second == device) return absl::OkStatus();
  return absl::FailedPreconditionError(
      absl::StrCat("it is for \"", absl::StrJoin(second, " "),
                   "\", and this is \"", absl::StrJoin(device, " "), "\""));
}

}  // namespace

absl::StatusOr<Tuning> Tuning::Load(const Device& device,
                                    const fs::path& path) {
  Tuning tuning(device);
  if (const absl::Status read = tuning.Read(path); !read.ok()) {
    return absl::Status(
        read.code(),
        absl::StrCat(path.string(), " is not used: ", read.message()));
  }
  for (const auto& [key, winner] : tuning.winners_) {
    const absl::Status found = device.FindKernel(winner.kernel).status();
    if (found.ok()) continue;
    tuning.notices_.push_back(absl::StrCat(path.string(), ": the entry for ",
                                           key,
                                           " is stale: ", found.message()));
  }
  return tuning;
}

absl::Status Tuning::Save(const fs::path& path) const {
  Tuning merged = *this;
  const absl::Status old = merged.Read(path);
  if (!old.ok() && !absl::IsNotFound(old) && !absl::IsDataLoss(old)) {
    return {old.code(),
            absl::StrCat(path.string(), " is not replaced: ", old.message())};
  }
  for (const auto& [key, winner] : winners_) merged.Set(key, winner);
  std::string text =
      absl::StrCat(kMagic, " ", kVersion, "\n", DeviceLine(), "\n");
  for (const auto& [key, winner] : merged.winners_) {
    absl::StrAppendFormat(
        &text, "%s -> %s %s cluster=%d workspace=%d\n", key, winner.kernel,
        winner.tactic.swapped == true ? "swapped" : "direct",
        winner.tactic.cluster_parts, winner.tactic.workspace_parts);
  }
  return launch::ReplaceFile(path, text + "end\n");
}

std::string Tuning::DeviceLine() const {
  return absl::StrCat("device ", device_.architecture.name, " ",
                      device_.multiprocessors, " ", device_.name);
}

absl::Status Tuning::Read(const fs::path& path) {
  std::error_code error;
  const fs::file_type type = fs::status(path, error).type();
  if (type == fs::file_type::not_found) {
    return absl::NotFoundError("there is no such file");
  }
  if (type != fs::file_type::regular) {
    return absl::FailedPreconditionError(error ? error.message()
                                               : "it is not a file");
  }
  Lines lines(path);
  if (!lines.is_open()) return absl::PermissionDeniedError("it cannot be read");
  WEFT_RETURN_IF_ERROR(CheckHeading(lines, WordsOf(DeviceLine())));
  for (Words words = lines.Next(); words != Words{"end"};
       words = lines.Next()) {
    if (lines.at_end()) return CutOff();
    if (const absl::Status entry = ReadEntry(words); !entry.ok()) {
      return Invalid("line %d is damaged: %s", lines.number(), entry.message());
    }
  }
  if (lines.Next().empty()) return absl::OkStatus();
  return absl::FailedPreconditionError(
      absl::StrCat("line ", lines.number(), " comes after its \"end\""));
}

absl::Status Tuning::ReadEntry(const Words& words) {
  constexpr int kKey = launch::TuningKey::kWords;
  Tactic tactic;
  if (words.size() != kKey + 5 || words[kKey] != "->" ||
      (words[kKey + 2] != "swapped" && words[kKey + 2] != "direct") ||
      !ReadNumber(words[kKey + 3], "cluster=", tactic.cluster_parts) ||
      !ReadNumber(words[kKey + 4], "workspace=", tactic.workspace_parts)) {
    return Invalid(
        "it is not like \"KEY -> KERNEL direct cluster=1 workspace=1\"");
  }
  tactic.swapped = words[kKey + 2] == "swapped";
  WEFT_RETURN_IF_ERROR(launch::CheckTactic(tactic));
  Set(absl::StrJoin(words.begin(), words.begin() + kKey, " "),
      {words[kKey + 1], tactic});
  return absl::OkStatus();
}

}  // namespace weft
