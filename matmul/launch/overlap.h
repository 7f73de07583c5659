// Which bytes a view covers, and whether two views share any.

#ifndef WEFT_MATMUL_LAUNCH_OVERLAP_H_
#define WEFT_MATMUL_LAUNCH_OVERLAP_H_

#include <cstdint>
#include <optional>

#include "weft/matmul/view.h"

namespace weft::launch {

// No view may reach this far, so that sums of a few offsets cannot overflow.
inline constexpr int64_t kSizeLimit = int64_t{1} << 60;

// A view's first byte and the one after its last, counted from its pointer.
struct ByteSpan {
  bool empty() const { return begin == end; }

  int64_t begin = 0;
  int64_t end = 0;
};

// Nothing if the span or the number of elements reaches kSizeLimit. The
// functions below take only views that have a span, and one that is not empty.
std::optional<ByteSpan> SpanOf(const View& view);

// False for any permutation or slice of a dense array.
bool MayOverlapItself(const View& view);

// `b` starts `distance_bytes` after `a`, whatever their pointers say. The
// answer is exact for disjoint spans and for blocks of one array with equal
// strides. For others it is true if a short search does not settle it.
bool MayOverlap(const View& a, const View& b, int64_t distance_bytes);

}  // namespace weft::launch

#endif  // WEFT_MATMUL_LAUNCH_OVERLAP_H_
