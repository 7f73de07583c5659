// A job is one thread's part in filling one operand's stage, step after step.
// Every job has
//
//   kStarts, Start<i>(to)   tasks that read global memory and never wait
//   kLands, Land<i>(to)     tasks that store what those left in registers
//   FillFirst(to)           all tasks for the first step, which may be ragged
//   IsAtEdge()              optional: a later step needs FillFirst too
//   CountedBytes()          optional: what this fill will credit to
//   `to.barrier` Advance()               moves on; past the final step it reads
//   nothing

#ifndef WEFT_MATMUL_GLOBAL_JOB_H_
#define WEFT_MATMUL_GLOBAL_JOB_H_

#include "weft/platform/shared_memory.h"

namespace weft {

struct Destination {
  SharedAddress stage;
  SharedAddress barrier;
};

}  // namespace weft

#endif  // WEFT_MATMUL_GLOBAL_JOB_H_
