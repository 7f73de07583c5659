// The listener that runs a loader's tasks between matrix instructions. Its
// cursor into the tasks exists only at compile time.

#ifndef WEFT_MATMUL_GLOBAL_INTERLEAVER_H_
#define WEFT_MATMUL_GLOBAL_INTERLEAVER_H_

#include "weft/matmul/global/blueprint.h"
#include "weft/matmul/global/ring.h"
#include "weft/matmul/stage/events.h"
#include "weft/platform/capabilities.h"
#include "weft/platform/language.h"

namespace weft {

struct TaskSchedule {
  Placement placement = Placement::kSpread;
  int tasks = 0;
  int tiles = 0;
  // Tasks from `first_held` on wait until more than `held_tiles` are done.
  int first_held = 0;
  int held_tiles = 0;
  int starts = 0;  // The tasks that read global memory, which come first.

  // How many tasks have run when `done` tiles have. Finish runs the rest.
  WEFT_HOST_DEVICE constexpr int Due(int done) const {
    int due = placement == Placement::kAround ? starts : 0;
    if (placement == Placement::kSpread) due = CeilDiv(done * tasks, tiles);
    if (placement == Placement::kEnd) due = done - Max(0, tiles - tasks);
    return Max(0, done > held_tiles ? due : Min(due, first_held));
  }
};

template <class Arch, class Loader, TaskSchedule kSchedule>
struct Interleaver : event::Ignore {
  using event::Ignore::operator();

  WEFT_DEVICE void operator()(event::Begin) const { Run<0, kDue<0>>(); }
  template <int kCurrent, int kTotal>
  WEFT_DEVICE void operator()(event::TileCompleted<kCurrent, kTotal>) const {
    Run<kDue<kCurrent>, kDue<kCurrent + 1>>();
  }
  WEFT_DEVICE void operator()(event::Finish) const {
    Run<kDue<kSchedule.tiles>, Loader::kTasks>();
  }

  Loader& loader;
  Slot slot;

 private:
  template <int kDone>
  static constexpr int kDue = kSchedule.Due(kDone);

  template <int kFirst, int kLast>
  WEFT_DEVICE void Run() const {
    if constexpr (kFirst < kLast) {
      Arch::PinSchedule();
      if constexpr (HasLoadPin<Arch> &&
                    Loader::template kLoadsRegisters<kFirst>) {
        Arch::PinLoads();
      }
      loader.template Execute<kFirst, kLast>(slot);
      Arch::PinSchedule();
    }
  }
};

}  // namespace weft

#endif  // WEFT_MATMUL_GLOBAL_INTERLEAVER_H_
