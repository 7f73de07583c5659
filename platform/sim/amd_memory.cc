#include "weft/platform/sim/amd_memory.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include "weft/platform/language.h"
#include "weft/platform/sim/banks.h"
#include "weft/platform/sim/instruction.h"

namespace weft::sim::amd {
namespace {

constexpr int kWordBytes = 4;

// A warp's direct-to-LDS copies, which finish in order.
struct Copies final : Extension {
  void CheckExit(Thread& /*last*/) override {
    if (queue.finished() == queue.issued()) return;
    throw Fault{Rule::kEarlyExit, newest,
                "no WaitGlobal covers this copy, so it may land in the shared "
                "memory of a later block"};
  }

  Agent agent = 0;
  GroupQueue queue;
  Origin newest;
};

// The range is checked word by word, and words past its end are zero.
void ReadRange(Thread& thread, const Actor& actor, void* to, int bytes,
               GlobalRange range, uint32_t offset) {
  const auto inside = static_cast<int>(
      std::clamp<int64_t>(int64_t{range.bytes} - offset, 0, bytes));
  std::memset(to, 0, bytes);
  if (inside == 0) return Log(thread, Touch::kGlobal, 0, 0);
  if (inside % kWordBytes != 0) {
    Fail(thread, Rule::kIllegalOperand,
         "the range ends after %d bytes, within a word that is read",
         range.bytes);
  }
  const std::byte* from = static_cast<const std::byte*>(range.base) + offset;
  CheckAligned(thread, "the global address", reinterpret_cast<uintptr_t>(from),
               kWordBytes);
  ReadGlobal(thread, actor, from, inside);
  std::memcpy(to, from, inside);
}

}  // namespace

void LoadRange(void* to, int bytes, GlobalRange range, uint32_t offset,
               Site site) {
  Thread& thread = Begin("LoadRange", site);
  BoundLog(thread);
  ReadRange(thread, ActorOf(thread), to, bytes, range, offset);
}

void CopyInLaneOrder(uint32_t to, int bytes, GlobalRange range, uint32_t offset,
                     Site site) {
  struct Operands {
    uint32_t to;
    GlobalRange range;
    uint32_t offset;
  };
  Thread& thread = Begin("CopyInLaneOrder", site);
  Operands own = {to, range, offset};
  Collective(thread, thread.warp->team, own, [&](std::span<Thread> lanes) {
    auto& copies = thread.warp->extensions.Get<Copies>();
    if (copies.queue.issued() == 0) copies.agent = thread.machine->NewAgent();
    const Stamp stamp = {copies.agent, copies.queue.Issue()};
    copies.queue.Commit();
    copies.newest = lanes[0].origin();
    const uint32_t base = OperandsOf<Operands>(lanes[0]).to;
    for (Thread& lane : lanes) {
      const auto& given = OperandsOf<Operands>(lane);
      if (given.to != base) {
        Fail(lane, Rule::kIllegalOperand,
             "the destination differs by lane: %d here and %d in lane 0, and "
             "the hardware would use only lane 0's",
             given.to, base);
      }
      const Actor actor = ActorOf(lane, stamp);
      ReadRange(lane, actor,
                WriteShared(lane, actor, base + lane.place.lane * bytes, bytes),
                bytes, given.range, given.offset);
    }
  });
}

uint64_t LoadTransposed(uint32_t from, Site site) {
  using Items = std::array<uint16_t, 4>;
  struct Operands {
    Items read;
    Items received;
  };
  Thread& thread = Begin("LoadTransposed", site);
  Operands own = {};
  std::memcpy(own.read.data(),
              ReadShared(thread, ActorOf(thread), from, sizeof(Items)),
              sizeof(Items));
  Collective(thread, thread.warp->team, own, [](std::span<Thread> lanes) {
    for (size_t lane = 0; lane < lanes.size(); ++lane) {
      const size_t first_source = lane / 16 * 16 + lane % 16 / 4;
      for (size_t i = 0; i < 4; ++i) {
        OperandsOf<Operands>(lanes[lane]).received[i] =
            OperandsOf<Operands>(lanes[first_source + 4 * i]).read[lane % 4];
      }
    }
  });
  return BitCast<uint64_t>(own.received);
}

void WaitGlobal(int pending, Site site) {
  Thread* thread = BeginSync("WaitGlobal", site, pending);
  if (thread == nullptr) return;
  Team& team = thread->warp->team;
  if (!Assemble(*thread, team)) return;
  auto& copies = thread->warp->extensions.Get<Copies>();
  if (copies.queue.Wait(pending)) {
    Learn(team.threads, {copies.agent, copies.queue.finished()});
  }
  Dismiss(team);
}

void WaitShared(Site site) {
  Thread* thread = BeginSync("WaitShared", site);
  if (thread != nullptr) thread->knowledge.FenceOwn();
}

void Rendezvous(Site site) {
  Thread* thread = BeginSync("Rendezvous", site);
  if (thread == nullptr) return;
  ArriveAndWait(*thread, thread->block->barriers[0], ThreadBarrier::kAllThreads,
                Release::kFenced);
}

// A 16-byte load pairs the fours of lanes {0, 5}, {1, 4}, {2, 7} and {3, 6} of
// each half of the warp.
int Cdna3LaneGroup(int lane, int bytes, bool store) {
  if (store || bytes != 16) return ConsecutiveLanes(lane, bytes, store);
  constexpr std::array kGroupOfFour = {0, 1, 2, 3, 1, 0, 3, 2};
  return lane / 32 * 4 + kGroupOfFour[lane % 32 / 4];
}

// With twice the banks, it serves the fours {0, 3, 5, 6} and {1, 2, 4, 7}, and
// half a warp of an 8-byte load.
int Cdna4LaneGroup(int lane, int bytes, bool store) {
  if (store || bytes < 8) return ConsecutiveLanes(lane, bytes, store);
  if (bytes == 8) return lane / 32;
  constexpr std::array kGroupOfFour = {0, 1, 1, 0, 1, 0, 0, 1};
  return lane / 32 * 2 + kGroupOfFour[lane % 32 / 4];
}

}  // namespace weft::sim::amd
