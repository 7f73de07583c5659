// Reads a test's `data`, whose files differ with the build's architectures.

#ifndef WEFT_TESTS_MACHINE_CODE_DATA_FILES_H_
#define WEFT_TESTS_MACHINE_CODE_DATA_FILES_H_

#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>
#include <string>

namespace weft::machine_code {

// The text of each file with this extension, by path. Bazel runs a test in a
// folder that holds only its data.
inline std::map<std::string, std::string> ReadDataFiles(const char* extension) {
  std::map<std::string, std::string> texts;
  for (const auto& file : std::filesystem::recursive_directory_iterator(".")) {
    if (file.path().extension() != extension) continue;
    std::ostringstream text;
    text << std::ifstream(file.path()).rdbuf();
    texts[file.path().string()] = text.str();
  }
  return texts;
}

}  // namespace weft::machine_code

#endif  // WEFT_TESTS_MACHINE_CODE_DATA_FILES_H_
