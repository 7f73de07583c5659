// Puts a machine's faults into words.

#include <algorithm>
#include <cstddef>
#include <string>

#include "absl/strings/str_format.h"
#include "weft/platform/sim/machine.h"

namespace weft::sim {
namespace {

int Suspicion(const Thread& stuck) {
  if (stuck.awaited->Blame() != Rule::kDeadlock) return 2;
  return stuck.awaited->IsMeeting() ? 0 : 1;
}

}  // namespace

std::string Team::Describe() const {
  return absl::StrFormat("the other %d of the %d threads that run it together",
                         size - arrived, size);
}

Rule Team::Blame() const {
  const bool short_handed = std::ssize(threads) < size ||
                            std::ranges::any_of(threads, &Thread::exited);
  return short_handed ? Rule::kDivergence : Rule::kDeadlock;
}

std::string ThreadBarrier::Describe() const {
  return absl::StrFormat("a barrier that %d of %d threads have reached",
                         waiting.size(),
                         expected == kAllThreads ? *live_threads : expected);
}

std::string Machine::Describe(Origin origin, int block) const {
  const Place& place = threads_[origin.thread].place;
  return absl::StrFormat("block %d, thread %d, %s",
                         block < 0 ? place.block : block, place.thread,
                         lines_.Describe(origin.line));
}

void Machine::ThrowOverBudget(const Thread& thread) const {
  throw Fault{Rule::kInstructionBudget, thread.origin(),
              absl::StrFormat("the cluster has not ended after %d "
                              "instructions; does it spin on another block?",
                              launch_->options.instruction_budget)};
}

void Machine::ThrowDeadlock() const {
  constexpr int kMaxRuns = 24;
  const Thread* culprit = nullptr;
  std::string detail = "no thread can go on";
  int runs = 0;
  for (size_t first = 0, end = 0; first < threads_.size(); first = end) {
    const Thread& thread = threads_[first];
    const auto waits_alike = [&](const Thread& other) {
      return other.block == thread.block && other.exited == thread.exited &&
             other.awaited == thread.awaited && other.line == thread.line;
    };
    while (end < threads_.size() && waits_alike(threads_[end])) ++end;
    if (thread.exited) continue;
    if (culprit == nullptr || Suspicion(thread) > Suspicion(*culprit)) {
      culprit = &thread;
    }
    if (++runs > kMaxRuns) continue;
    absl::StrAppendFormat(
        &detail, "\n  block %d, threads %d to %d, in %s, wait for %s",
        thread.place.block, thread.place.thread, threads_[end - 1].place.thread,
        lines_.Describe(thread.line), thread.awaited->Describe());
  }
  if (runs > kMaxRuns) detail += "\n  and more";
  throw Fault{culprit->awaited->Blame(), culprit->origin(), detail};
}

Fault Machine::Explain(const Hazard& hazard) const {
  const bool global = hazard.earlier_block >= 0;
  const std::string where =
      global ? launch_->allocations.Describe(hazard.address)
             : absl::StrFormat("shared address %d", hazard.address);
  const std::string who =
      Describe(hazard.earlier.origin(), hazard.earlier_block);
  if (!global && hazard.earlier.time == kNever.time) {
    return {Rule::kBarrierMisuse, hazard.later.origin(),
            absl::StrFormat("overlaps the mbarrier near %s (%s)", where, who)};
  }
  const char* missing = hazard.rule == Rule::kProxyFence ? "proxy fence"
                        : global ? "wait, barrier or atomic"
                                 : "wait or barrier";
  return {hazard.rule, hazard.later.origin(),
          absl::StrFormat("no %s orders this after a %s of the 16 bytes at %s "
                          "(%s)",
                          missing, hazard.earlier_wrote ? "write" : "read",
                          where, who)};
}

std::string Machine::Explain(const Fault& fault) const {
  return absl::StrFormat(
      "kernel %s on sim:%s with seed %d, %s: %s: %s",
      launch_->kernel.info.name.c_str(), launch_->architecture.name,
      launch_->options.seed, Describe(fault.origin),
      kRuleNames[static_cast<int>(fault.rule)], fault.detail);
}

}  // namespace weft::sim
