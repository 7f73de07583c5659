#include "weft/matmul/launch/replace_file.h"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <random>
#include <string>
#include <system_error>

#include "absl/strings/str_cat.h"

namespace weft::launch {

namespace fs = std::filesystem;

absl::Status ReplaceFile(const fs::path& link, const std::string& text) {
  std::error_code error;
  const fs::path path = fs::weakly_canonical(link, error);
  const std::string draft =
      absl::StrCat(path.string(), ".", std::random_device()(), ".tmp");
  std::FILE* const file = error ? nullptr : std::fopen(draft.c_str(), "wx");
  bool done = file != nullptr &&
              std::fwrite(text.data(), 1, text.size(), file) == text.size() &&
              std::fflush(file) == 0 && fsync(fileno(file)) == 0;
  if (file != nullptr) done = std::fclose(file) == 0 && done;
  std::error_code absent;
  if (const fs::file_status old = fs::status(path, absent); done && !absent) {
    fs::permissions(draft, old.permissions(), error);
    done = !error;
  }
  if (done && std::rename(draft.c_str(), path.c_str()) == 0) {
    return absl::OkStatus();
  }
  if (!error) error.assign(errno, std::generic_category());
  if (file != nullptr) std::remove(draft.c_str());
  return absl::UnavailableError(
      absl::StrCat("cannot write ", link.string(), ": ", error.message()));
}

}  // namespace weft::launch
