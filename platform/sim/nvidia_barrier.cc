#include "weft/platform/sim/nvidia_barrier.h"

#include <cstdint>
#include <cstdlib>
#include <map>
#include <string>

#include "absl/strings/str_format.h"
#include "weft/platform/sim/instruction.h"

namespace weft::sim {
namespace {

constexpr int kBarrierBytes = 8;
constexpr int kMaxCount = (1 << 20) - 1;

struct BlockBarriers final : Extension {
  void CheckExit(Thread& last) override {
    for (const auto& entry : at) entry.second.CheckDrained(*last.block);
  }

  std::map<uint32_t, Mbarrier> at;
};

}  // namespace

void Mbarrier::Initialise(Thread& thread, uint32_t address, int arrivals) {
  CheckAligned(thread, "the barrier's address", address, kBarrierBytes);
  if (arrivals < 1 || arrivals > kMaxCount) {
    Fail(thread, Rule::kBarrierMisuse, "%d arrivals, not from 1 to %d",
         arrivals, kMaxCount);
  }
  // Nothing comes after this write, so any other use of the bytes is a fault.
  thread.block->shared->Write(ActorOf(thread, kNever), address, kBarrierBytes);
  thread.block->extensions.Get<BlockBarriers>().at.try_emplace(
      address, thread, address, arrivals);
}

void Mbarrier::FenceInitialised(Thread& thread) {
  for (auto& [address, barrier] :
       thread.block->extensions.Get<BlockBarriers>().at) {
    if (barrier.initialiser_.thread == thread.number &&
        barrier.fenced_.time == kNever.time) {
      barrier.fenced_ = thread.knowledge.Now();
    }
  }
}

bool Mbarrier::HasFenced(Thread& thread) {
  for (const auto& [address, barrier] :
       thread.block->extensions.Get<BlockBarriers>().at) {
    if (barrier.initialiser_.thread == thread.number &&
        barrier.fenced_.time != kNever.time) {
      return true;
    }
  }
  return false;
}

Mbarrier& Mbarrier::Find(Thread& thread, Block& block, uint32_t address,
                         User user) {
  auto& barriers = block.extensions.Get<BlockBarriers>().at;
  const auto found = barriers.find(address);
  if (found == barriers.end()) {
    Fail(thread, Rule::kBarrierMisuse,
         "block %d has not initialised an mbarrier at shared address %d, or "
         "the barrier after that is missing",
         block.index, address);
  }
  Mbarrier& barrier = found->second;
  if (!thread.knowledge.Has(barrier.initialised_)) {
    Fail(thread, Rule::kSharedRace,
         "no barrier orders this after the mbarrier's initialisation (%s)",
         thread.machine->Describe(barrier.initialiser_));
  }
  if (user == User::kBeyondFence && !thread.knowledge.Has(barrier.fenced_)) {
    Fail(thread, Rule::kBarrierInitFence,
         "no FenceBarrierInit lies between this and the initialisation (%s)",
         thread.machine->Describe(barrier.initialiser_));
  }
  return barrier;
}

Mbarrier::Mbarrier(const Thread& thread, uint32_t address, int arrivals)
    : address_(address),
      arrivals_(arrivals),
      initialiser_(thread.origin()),
      initialised_(thread.knowledge.Now()),
      pending_arrivals_(arrivals),
      last_copy_{thread.machine->NewAgent(), 0} {}

void Mbarrier::Arrive(Thread& thread, int expected_bytes) {
  gathering_.Add(thread.knowledge);
  CountBytes(thread.origin(), expected_bytes);
  CountArrival(thread.origin());
  EndPhaseIfDone();
}

void Mbarrier::ArriveAfterCopies(Thread& thread) {
  Send(thread, {thread.origin(),
                {thread.knowledge.copy_agent(), thread.copies.issued()}});
}

Stamp Mbarrier::StartCopy(Thread& thread, int bytes) {
  ++last_copy_.time;
  last_copier_ = thread.origin();
  Send(thread, {last_copier_, last_copy_, bytes});
  return last_copy_;
}

void Mbarrier::Send(Thread& thread, const Signal& signal) {
  signals_.push_back(signal);
  thread.machine->Defer([this] {
    const Signal oldest = signals_.front();
    signals_.pop_front();
    gathering_.Add(oldest.stamp);
    if (oldest.bytes) {
      CountBytes(oldest.origin, -*oldest.bytes);
    } else {
      CountArrival(oldest.origin);
    }
    EndPhaseIfDone();
  });
}

void Mbarrier::CountArrival(Origin origin) {
  if (pending_arrivals_ == 0 || seen_phase_ != phase_) {
    throw Fault{
        Rule::kOverArrival, origin,
        absl::StrFormat("the mbarrier at shared address %d has had the %d "
                        "arrivals of phase %d, and no thread has seen it end",
                        address_, arrivals_, seen_phase_)};
  }
  --pending_arrivals_;
}

void Mbarrier::CountBytes(Origin origin, int64_t bytes) {
  pending_bytes_ += bytes;
  if (std::abs(pending_bytes_) > kMaxCount) {
    throw Fault{Rule::kBarrierMisuse, origin,
                absl::StrFormat("the mbarrier's byte count is %d, beyond %d",
                                pending_bytes_, kMaxCount)};
  }
}

void Mbarrier::EndPhaseIfDone() {
  if (pending_arrivals_ != 0 || pending_bytes_ != 0) return;
  ++phase_;
  pending_arrivals_ = arrivals_;
  ended_phases_ = Broadcast(gathering_.Snapshot());
  for (Thread* sleeper : sleepers_) Machine::Wake(*sleeper);
  sleepers_.clear();
}

void Mbarrier::Wait(Thread& thread, int parity) {
  // A sleeper looks again when it runs, and so can miss two quick phases.
  while (phase_ % 2 == parity) {
    sleepers_.push_back(&thread);
    thread.machine->Sleep(thread, *this);
  }
  seen_phase_ = phase_;
  ended_phases_.Deliver(thread.knowledge);
}

void Mbarrier::CheckDrained(const Block& block) const {
  if (last_copy_.time == 0 || block.AnyThreadHas(last_copy_)) return;
  throw Fault{Rule::kEarlyExit, last_copier_,
              absl::StrFormat("block %d exits without waiting for this copy "
                              "into its shared memory",
                              block.index)};
}

std::string Mbarrier::Describe() const {
  return absl::StrFormat(
      "phase %d of the mbarrier at shared address %d, which lacks %d of %d "
      "arrivals and %d bytes",
      phase_, address_, pending_arrivals_, arrivals_, pending_bytes_);
}

}  // namespace weft::sim
