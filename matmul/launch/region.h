// The memory of one argument, and the checks of where it lies.

#ifndef WEFT_MATMUL_LAUNCH_REGION_H_
#define WEFT_MATMUL_LAUNCH_REGION_H_

#include "absl/status/status.h"
#include "weft/matmul/launch/overlap.h"
#include "weft/matmul/view.h"

namespace weft::launch {

struct Region {
  Region() = default;
  // `elements` has passed CheckView. Its pointer is ignored.
  Region(const char* argument, const View& elements);

  const char* name = "";
  View view;
  ByteSpan span;  // Empty if the call does not touch it.
};

// An empty region passes these two at any address.
absl::Status CheckAlignment(const Region& region, const void* at);
absl::Status CheckAddress(const Region& region, const void* at);

// Neither is empty, and both have passed CheckAddress.
absl::Status CheckApart(const Region& written, const void* at,
                        const Region& other, const void* other_at);

}  // namespace weft::launch

#endif  // WEFT_MATMUL_LAUNCH_REGION_H_
