// Two teams of consumers that take a ring's blocks in turn, so that one
// multiplies while the other writes. With one team there is nothing to do.

#ifndef WEFT_MATMUL_GLOBAL_TURNS_H_
#define WEFT_MATMUL_GLOBAL_TURNS_H_

#include "weft/platform/language.h"
#include "weft/platform/shared_memory.h"

namespace weft {

// Each team has a barrier, at which the other's kThreads threads give it the
// turn. That also keeps a team from waiting for a slot that is laps ahead.
template <class Arch, int kTeams, int kThreads>
class Turns {
 public:
  // By one thread, before the pipeline opens.
  static WEFT_DEVICE void Init(SharedAddress barriers) {
    if constexpr (kTeams == 2) {
      Arch::InitBarrier(barriers, kThreads);
      Arch::InitBarrier(barriers + 8, kThreads);
    }
  }

  WEFT_DEVICE Turns(SharedAddress barriers, int team)
      : barriers_(barriers), team_(team) {}

  // Called once for each block. Waits for the turn if the block is this team's.
  WEFT_DEVICE bool Take() {
    if constexpr (kTeams == 2) {
      const unsigned block = blocks_++;
      if (block % 2 != team_) return false;
      // Team 0's first wait passes at once.
      Arch::WaitBarrier(barriers_ + 8 * team_, (block / 2 + team_ + 1) % 2);
    }
    return true;
  }

  // Once the block's last multiply has started.
  WEFT_DEVICE void Pass() const {
    if constexpr (kTeams == 2) Arch::Arrive(barriers_ + 8 * (1 - team_));
  }

 private:
  SharedAddress barriers_;
  unsigned team_;
  unsigned blocks_ = 0;
};

}  // namespace weft

#endif  // WEFT_MATMUL_GLOBAL_TURNS_H_
