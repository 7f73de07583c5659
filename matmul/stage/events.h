// What the partition loop tells its listener. A listener is called with each
// event in turn; the counts are types, so it decides at compile time.

#ifndef WEFT_MATMUL_STAGE_EVENTS_H_
#define WEFT_MATMUL_STAGE_EVENTS_H_

#include "weft/platform/language.h"

namespace weft::event {

struct Begin {};
template <int kCurrent, int kTotal>
struct LhsLoaded {};
template <int kCurrent, int kTotal>
struct RhsLoaded {};
template <int kCurrent, int kTotal>
struct TileCompleted {};
struct Finish {};

// The empty listener, and a base for one that wants only some events.
struct Ignore {
  template <class Event>
  WEFT_DEVICE void operator()(Event /*event*/) const {}
};

}  // namespace weft::event

#endif  // WEFT_MATMUL_STAGE_EVENTS_H_
