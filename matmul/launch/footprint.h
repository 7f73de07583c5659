// The memory that a problem touches, kept so that new pointers are quick to
// check.

#ifndef WEFT_MATMUL_LAUNCH_FOOTPRINT_H_
#define WEFT_MATMUL_LAUNCH_FOOTPRINT_H_

#include <array>

#include "absl/status/status.h"
#include "weft/matmul/launch/overlap.h"
#include "weft/matmul/problem.h"

namespace weft::launch {

class Footprint {
 public:
  // `problem` has passed CheckProblem.
  explicit Footprint(const Problem& problem);

  // Each pointer must be aligned to its element. Here and below, the pointer of
  // an operand that is never read may be anything.
  absl::Status CheckAlignment(const Pointers& pointers) const;

  // As above. Also none may be null, and neither out nor the workspace may
  // overlap anything else, except for an acc that is exactly out.
  absl::Status Check(const Pointers& pointers, Workspace workspace) const;

 private:
  struct Region {
    Region() = default;
    Region(const char* argument, const View& elements);

    const char* name = "";
    View view;
    ByteSpan span;  // Empty if the call does not touch it.
  };

  static absl::Status CheckAddress(const Region& region, const void* pointer);
  static absl::Status CheckApart(const Region& written, const void* at,
                                 const Region& other, const void* other_at);
  absl::Status CheckWorkspace(const Pointers& pointers,
                              Workspace workspace) const;

  std::array<Region, 7> regions_;  // In the order of Pointers.
  bool acc_is_laid_out_as_out_ = false;
};

}  // namespace weft::launch

#endif  // WEFT_MATMUL_LAUNCH_FOOTPRINT_H_
