#include "weft/bench/program.h"

#include <benchmark/benchmark.h>
#include <unistd.h>

#include <cstdlib>
#include <iostream>
#include <vector>

#include "absl/flags/parse.h"
#include "absl/flags/usage.h"
#include "absl/flags/usage_config.h"
#include "absl/strings/match.h"
#include "weft/runtime/status.h"

namespace weft::bench {
namespace {

absl::Status ParseFlags(int argc, char** argv, const char* usage) {
  const char* const directory = std::getenv("BUILD_WORKING_DIRECTORY");
  if (directory != nullptr && chdir(directory) != 0) {
    return Invalid("cannot return to %s", directory);
  }
  // Each library gets only its own flags, since both would answer --help.
  std::vector<char*> ours = {argv[0]}, theirs = {argv[0]};
  for (int index = 1; index < argc; ++index) {
    (absl::StartsWith(argv[index], "--benchmark_") ? theirs : ours)
        .push_back(argv[index]);
  }
  absl::SetProgramUsageMessage(usage);
  absl::FlagsUsageConfig config;
  config.contains_help_flags = [](absl::string_view file) {
    return absl::StrContains(file, "bench/");
  };
  absl::SetFlagsUsageConfig(config);
  ours = absl::ParseCommandLine(static_cast<int>(ours.size()), ours.data());
  int left = static_cast<int>(theirs.size());
  benchmark::Initialize(&left, theirs.data());
  if (ours.size() == 1 && left == 1) return absl::OkStatus();
  return Invalid("\"%s\" is no flag; see --help",
                 left > 1 ? theirs[1] : ours[1]);
}

}  // namespace

int RunProgram(int argc, char** argv, const char* usage,
               absl::FunctionRef<absl::StatusOr<int>()> body) {
  const absl::Status parsed = ParseFlags(argc, argv, usage);
  const absl::StatusOr<int> code = parsed.ok() ? body() : parsed;
  if (code.ok()) return *code;
  std::cerr << "Error: " << code.status().message() << '\n';
  return 2;
}

}  // namespace weft::bench
