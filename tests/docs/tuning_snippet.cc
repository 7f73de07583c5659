// The manual's sample of tuning. It is compiled, not run.

#include <iostream>
#include <string>

#include "weft/matmul/tune.h"  // @weft//matmul:tune

namespace snippets {

absl::Status Tuned(weft::Device& device, const weft::Problem& problem,
                   const weft::Buffer& scratch, const char* path) {
  absl::StatusOr<weft::Tuning> tuning = weft::Tuning::Load(device, path);
  if (absl::IsNotFound(tuning.status())) tuning = weft::Tuning(device);
  if (!tuning.ok()) return tuning.status();
  for (const std::string& notice : tuning->notices()) {
    std::clog << notice << "\n";
  }
  absl::Status status =
      weft::Tune(device, problem, {.workspace = scratch}, *tuning).status();
  if (status.ok()) status = tuning->Save(path);
  if (status.ok()) {
    status = weft::Matmul(device, problem,
                          {.workspace = scratch, .tuning = &*tuning});
  }
  return status;
}

}  // namespace snippets
