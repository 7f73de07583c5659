// Replaces a file's contents in one step.

#ifndef WEFT_MATMUL_LAUNCH_REPLACE_FILE_H_
#define WEFT_MATMUL_LAUNCH_REPLACE_FILE_H_

#include <filesystem>
#include <string>

#include "absl/status/status.h"

namespace weft::launch {

// The bytes reach the disk before the name does, so a crash leaves one whole
// file or the other.
absl::Status ReplaceFile(const std::filesystem::path& link,
                         const std::string& text);

}  // namespace weft::launch

#endif  // WEFT_MATMUL_LAUNCH_REPLACE_FILE_H_
