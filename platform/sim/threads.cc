#include "weft/platform/sim/threads.h"

#include <cstdint>
#include <span>

#include "weft/platform/sim/instruction.h"

namespace weft::sim::execute {
namespace {

// An atomic takes far longer to simulate than other instructions, and a spin on
// one should spend the budget in about the same time.
constexpr int kAtomicInstructions = 1000;

inline Thread& BeginAccess(const char* name, Site site) {
  Thread& thread = Begin(name, site);
  BoundLog(thread);
  return thread;
}

inline Thread& BeginGlobal(const char* name, const void* address, int bytes,
                           Site site) {
  Thread& thread = BeginAccess(name, site);
  CheckAligned(thread, "the global address",
               reinterpret_cast<uintptr_t>(address), bytes);
  return thread;
}

}  // namespace

const void* LoadShared(uint32_t address, int bytes, Site site) {
  Thread& thread = BeginAccess("LoadShared", site);
  return ReadShared(thread, ActorOf(thread), address, bytes);
}

void* StoreShared(uint32_t address, int bytes, Site site) {
  Thread& thread = BeginAccess("StoreShared", site);
  return WriteShared(thread, ActorOf(thread), address, bytes);
}

const void* LoadGlobal(const void* address, int bytes, Site site) {
  Thread& thread = BeginGlobal("LoadGlobal", address, bytes, site);
  ReadGlobal(thread, ActorOf(thread), address, bytes);
  return address;
}

void* StoreGlobal(void* address, int bytes, Site site) {
  Thread& thread = BeginGlobal("StoreGlobal", address, bytes, site);
  WriteGlobal(thread, ActorOf(thread), address, bytes);
  return address;
}

int32_t AtomicAdd(int32_t* counter, int32_t value, Site site) {
  Thread& thread = BeginGlobal("AtomicAdd", counter, sizeof(*counter), site);
  Machine& machine = *thread.machine;
  machine.Spend(thread, kAtomicInstructions - 1);
  machine.Yield(thread);
  machine.global().Acquire(thread.knowledge, counter);
  WriteGlobal(thread, ActorOf(thread), counter, sizeof(*counter));
  machine.global().Release(thread.knowledge, counter);
  const int32_t old = *counter;
  *counter = static_cast<int32_t>(int64_t{old} + value);
  return old;
}

void SyncBlock(Site site) {
  Thread* thread = BeginSync("SyncBlock", site);
  if (thread == nullptr) return;
  ArriveAndWait(*thread, thread->block->barriers[0],
                ThreadBarrier::kAllThreads);
}

void SyncWarp(Site site) {
  Thread* thread = BeginSync("SyncWarp", site);
  if (thread == nullptr) return;
  Team& team = thread->warp->team;
  if (!Assemble(*thread, team)) return;
  Gathering gathering;
  for (Thread& lane : team.threads) gathering.Add(lane.knowledge);
  const SharedClock clock = gathering.Take();
  for (Thread& lane : team.threads) lane.knowledge.Adopt(clock);
  Dismiss(team);
}

uint64_t Shuffle(uint64_t bits, int from_lane, Site site) {
  struct Operands {
    uint64_t given;
    unsigned from_lane;
    uint64_t received;
  };
  Thread& thread = Begin("Shuffle", site);
  Operands own = {bits, static_cast<unsigned>(from_lane), 0};
  Collective(thread, thread.warp->team, own, [](std::span<Thread> lanes) {
    for (const Thread& lane : lanes) {
      Operands& to = OperandsOf<Operands>(lane);
      to.received =
          OperandsOf<Operands>(lanes[to.from_lane % lanes.size()]).given;
    }
  });
  return own.received;
}

}  // namespace weft::sim::execute
