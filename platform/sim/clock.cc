#include "weft/platform/sim/clock.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

namespace weft::sim {

void Clock::Grow(Agent agent) {
  constexpr size_t kStep = 256;
  times_.resize((agent / kStep + 1) * kStep);
}

void Clock::Join(const Clock& other) {
  const size_t size = other.times_.size();
  if (times_.size() < size) times_.resize(size);
  for (size_t i = 0; i < size; ++i) {
    times_[i] = std::max(times_[i], other.times_[i]);
  }
}

void Clock::Fence() {
  for (size_t i = 0; i < times_.size(); i += kEntriesPerAgent) {
    times_[i + 1] = times_[i];
  }
}

SharedClock Clock::Share(Clock clock) {
  thread_local uint32_t last_serial = 0;
  clock.serial_ = ++last_serial;
  return std::make_shared<Clock>(std::move(clock));
}

SharedClock Joined(const Clock& a, const Clock& b) {
  Clock joined = a;
  joined.Join(b);
  return Clock::Share(std::move(joined));
}

const SharedClock& EmptyClock() {
  // With no owner, copying it counts no references.
  static const Clock kClock;
  static const SharedClock kEmpty(SharedClock(), &kClock);
  return kEmpty;
}

void Gathering::Add(Knowledge& thread, Release release) {
  if (last_joined_ != thread.others_) {
    last_joined_ = thread.others_;
    clock_.Join(*last_joined_);
  }
  for (int entry = 0; entry < kEntriesPerThread; ++entry) {
    const bool held_back =
        entry == Knowledge::kAccesses && release == Release::kFenced;
    clock_.Add({static_cast<Agent>(thread.first_ + entry),
                thread.own_[held_back ? Knowledge::kFencedAccesses : entry]});
  }
  ++thread.own_[Knowledge::kAccesses];
}

SharedClock Gathering::Take() {
  last_joined_ = nullptr;
  return Clock::Share(std::exchange(clock_, {}));
}

Broadcast::Broadcast(Stamp stamp) {
  Gathering gathering;
  gathering.Add(stamp);
  clock_ = gathering.Take();
}

void Broadcast::Deliver(Knowledge& thread) {
  if (clock_ == EmptyClock() || thread.others() == last_after_) return;
  if (thread.others() != last_before_) {
    last_before_ = thread.others();
    last_after_ = Joined(*last_before_, *clock_);
  }
  thread.Adopt(last_after_);
}

void Fencer::Fence(Knowledge& thread) {
  thread.FenceOwn();
  if (thread.others() == last_after_) return;
  if (thread.others() != last_before_) {
    last_before_ = thread.others();
    Clock fenced = *last_before_;
    fenced.Fence();
    last_after_ = Clock::Share(std::move(fenced));
  }
  thread.Adopt(last_after_);
}

bool GroupQueue::Wait(int pending) {
  if (std::ssize(group_ends_) <= pending) return false;
  const auto kept = group_ends_.end() - pending;
  const uint32_t before = std::exchange(finished_, kept[-1]);
  group_ends_.erase(group_ends_.begin(), kept);
  return finished_ != before;
}

}  // namespace weft::sim
