// Timed winners, for Options::tuning, and the text file that keeps them.
// tune.h finds them, and docs/planner.md gives the format.

#ifndef WEFT_MATMUL_TUNING_H_
#define WEFT_MATMUL_TUNING_H_

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "weft/matmul/problem.h"
#include "weft/runtime/device.h"

namespace weft {

// Many threads may plan with one tuning, while none changes it.
class Tuning {
 public:
  struct Winner {
    std::string kernel;
    Tactic tactic;  // With nothing left open.
  };

  // An empty one, for devices like this.
  explicit Tuning(const Device& device) : device_(device.info()) {}

  // NotFound if there is no such file, DataLoss if it is cut off,
  // InvalidArgument if a line is damaged, and FailedPrecondition if it is no
  // tuning file, or one for another chip or of a later format. An entry whose
  // kernel is gone is listed in `notices`, and kept for programs that have it.
  static absl::StatusOr<Tuning> Load(const Device& device,
                                     const std::filesystem::path& path);

  // Adds these winners to the file's, and replaces it in one step, so a reader
  // sees the old one or the new. Refuses a file that Load would refuse, unless
  // it is cut off: then its whole lines are kept.
  absl::Status Save(const std::filesystem::path& path) const;

  int size() const { return static_cast<int>(winners_.size()); }
  const std::vector<std::string>& notices() const { return notices_; }

  // For the planner and the tuner.
  bool IsFor(const DeviceInfo& device) const {
    return device.name == device_.name &&
           device.multiprocessors == device_.multiprocessors &&
           std::string_view(device.architecture.name) ==
               device_.architecture.name;
  }
  const Winner* Find(std::string_view key) const {
    const auto found = winners_.find(key);
    return found == winners_.end() ? nullptr : &found->second;
  }
  void Set(std::string_view key, Winner winner) {
    winners_.insert_or_assign(std::string(key), std::move(winner));
  }

 private:
  std::string DeviceLine() const;
  absl::Status Read(const std::filesystem::path& path);
  absl::Status ReadEntry(const std::vector<std::string>& words);

  DeviceInfo device_;
  std::map<std::string, Winner, std::less<>> winners_;
  std::vector<std::string> notices_;
};

}  // namespace weft

#endif  // WEFT_MATMUL_TUNING_H_
