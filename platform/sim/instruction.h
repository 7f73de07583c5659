// What the simulated instructions of every vendor are written with.
//
// An asynchronous operation moves its data when it is issued, under a stamp
// that threads learn only by waiting for it. Any use of that memory in between
// is a fault, so one run covers every moment at which it could have finished.

#ifndef WEFT_PLATFORM_SIM_INSTRUCTION_H_
#define WEFT_PLATFORM_SIM_INSTRUCTION_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "absl/strings/str_format.h"
#include "weft/platform/sim/access.h"
#include "weft/platform/sim/cluster.h"
#include "weft/platform/sim/machine.h"
#include "weft/platform/sim/site.h"

namespace weft::sim {

// Starts an instruction of the running thread. `name` is a literal.
inline Thread& Begin(const char* name, Site site, int pending = kNotCounted) {
  Thread& thread = *running_thread;
  thread.line = thread.machine->lines().Find(name, site, pending);
  thread.machine->Spend(thread, 1);
  return thread;
}

// The same for a wait, barrier or fence. Null if Options::omit names it. Waits
// that leave different counts `pending` are different instructions.
inline Thread* BeginSync(const char* name, Site site,
                         int pending = kNotCounted) {
  Thread& thread = Begin(name, site, pending);
  Line& line = thread.machine->lines()[thread.line];
  line.synchronises = true;
  return line.omitted ? nullptr : &thread;
}

inline Counts& CountsOf(Thread& thread) {
  return thread.machine->lines()[thread.line].counts;
}

// Ends the launch.
template <class... Args>
[[noreturn, gnu::cold, gnu::noinline]] void Fail(
    const Thread& thread, Rule rule, const absl::FormatSpec<Args...>& format,
    const Args&... args) {
  throw Fault{rule, thread.origin(), absl::StrFormat(format, args...)};
}

// `alignment` is a power of two.
inline void CheckAligned(const Thread& thread, const char* what, uint64_t value,
                         int alignment) {
  if ((value & (alignment - 1)) == 0) return;
  Fail(thread, Rule::kMisaligned, "%s is %d past a multiple of %d", what,
       value % alignment, alignment);
}

// Collectives.

// True in the team's last thread to arrive. The others sleep until Dismiss.
inline bool Assemble(Thread& thread, Team& team) {
  if (team.arrived++ == 0) team.first = thread.origin();
  if (team.first.line != thread.line) {
    Fail(thread, Rule::kDivergence, "its warp or warpgroup is elsewhere (%s)",
         thread.machine->Describe(team.first));
  }
  if (team.arrived == team.size) return true;
  thread.machine->Sleep(thread, team);
  return false;
}
void Dismiss(Team& team);

// Calls `run` once, when the whole team has come. It finds each member's
// `operands` through OperandsOf, and can leave results there.
template <class Operands, class Body>
void Collective(Thread& thread, Team& team, Operands& operands, Body run) {
  thread.operands = &operands;
  if (Assemble(thread, team)) {
    run(team.threads);
    Dismiss(team);
  }
  thread.operands = nullptr;
}
template <class Operands>
Operands& OperandsOf(const Thread& member) {
  return *static_cast<Operands*>(member.operands);
}

// Sleeps at a barrier of `threads`, or of ThreadBarrier::kAllThreads. With
// Release::kFenced it orders only accesses made before Knowledge::FenceOwn.
void ArriveAndWait(Thread& thread, ThreadBarrier& barrier, int threads,
                   Release release = Release::kAll);

// Tells threads that an asynchronous operation has finished.
void Learn(std::span<Thread> threads, Stamp stamp);

// Memory.

// The thread's current instruction, as an ordinary or an asynchronous access.
inline Actor ActorOf(const Thread& thread, Stamp stamp,
                     Proxy proxy = Proxy::kGeneric) {
  return {thread.knowledge, {stamp, thread.origin(), proxy}};
}
inline Actor ActorOf(const Thread& thread) {
  return ActorOf(thread, thread.knowledge.Now());
}

// Adds one lane's part of a request to the counts.
inline void Log(Thread& thread, Touch::Kind kind, uint64_t address, int bytes) {
  thread.warp->has_logged = true;
  thread.log->push_back(
      {address, thread.line, kind, static_cast<uint8_t>(bytes)});
}

// Keeps logs short in a loop with no barrier or collective. Others may run, so
// it comes before an access, and never inside a collective.
inline void BoundLog(Thread& thread) {
  constexpr size_t kMaxTouches = 1024;
  if (thread.log->size() < kMaxTouches) return;
  thread.machine->Yield(thread);
  if (thread.log->size() >= kMaxTouches) {
    thread.machine->CountTraffic(*thread.warp);
  }
}

// One lane's access of 1, 2, 4, 8 or 16 aligned bytes, checked and counted.
inline const std::byte* ReadShared(Thread& thread, const Actor& actor,
                                   uint32_t address, int bytes) {
  CheckAligned(thread, "the shared address", address, bytes);
  Log(thread, Touch::kSharedLoad, address, bytes);
  return thread.block->shared->Read(actor, address, bytes);
}
inline std::byte* WriteShared(Thread& thread, const Actor& actor,
                              uint32_t address, int bytes) {
  CheckAligned(thread, "the shared address", address, bytes);
  Log(thread, Touch::kSharedStore, address, bytes);
  return thread.block->shared->Write(actor, address, bytes);
}

// Global memory, once the thread may touch it.
inline GlobalShadow& GlobalOf(const Thread& thread) {
  Machine& machine = *thread.machine;
  if (machine.launch().dependent &&
      !thread.knowledge.Has(machine.earlier_launch_end())) {
    Fail(thread, Rule::kEarlyGlobalAccess,
         "no WaitForEarlierLaunch comes before this in a dependent launch");
  }
  return machine.global();
}

// Checks and counts one lane's access of up to 16 bytes, but not its alignment.
// The caller moves the data.
inline void ReadGlobal(Thread& thread, const Actor& actor, const void* address,
                       int bytes) {
  Log(thread, Touch::kGlobal, reinterpret_cast<uintptr_t>(address), bytes);
  GlobalOf(thread).Read(actor, thread.place.block, address, bytes);
}
inline void WriteGlobal(Thread& thread, const Actor& actor, const void* address,
                        int bytes) {
  Log(thread, Touch::kGlobal, reinterpret_cast<uintptr_t>(address), bytes);
  GlobalOf(thread).Write(actor, thread.place.block, address, bytes);
}

}  // namespace weft::sim

#endif  // WEFT_PLATFORM_SIM_INSTRUCTION_H_
