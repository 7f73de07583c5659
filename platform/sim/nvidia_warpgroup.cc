// A block's warpgroups, and the registers that setmaxnreg moves among them.

#include "weft/platform/sim/nvidia_warpgroup.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/strings/str_format.h"
#include "weft/platform/sim/instruction.h"
#include "weft/platform/sim/nvidia_sm90.h"

namespace weft::sim {
namespace {

constexpr int kMaxWarpgroups = 8;
constexpr int kMultiprocessorRegisters = 65536;
constexpr int kRegisterStep = 8;
constexpr int kFewestRegisters = 24;
constexpr int kMostRegisters = 256;

struct Warpgroups final : Extension {
  std::array<Team, kMaxWarpgroups> teams;
};

// Counts are for each thread of one warpgroup.
struct RegisterPool final : Extension, Awaited {
  struct Share {
    int registers;
    Stamp set_at;  // By its last thread.
  };

  std::string Describe() const override {
    return absl::StrFormat(
        "registers: the block's pool has %d more for each thread", spare);
  }
  Rule Blame() const override { return Rule::kRegisterBudget; }

  int spare = 0;
  std::array<std::optional<Share>, kMaxWarpgroups> shares;
  std::vector<Thread*> sleepers;
};

// A kernel with setmaxnreg starts with all that its launch bounds allow.
int RegistersAtLaunch(const KernelInfo& info) {
  const int threads = RoundUp(info.threads, kWarpgroupThreads);
  const int most = kMultiprocessorRegisters / (threads * info.resident_blocks);
  return std::min(kMostRegisters, most - most % kRegisterStep);
}

void SetRegisters(Thread& thread, int registers, bool grow) {
  if (registers < kFewestRegisters || registers > kMostRegisters ||
      registers % kRegisterStep != 0) {
    Fail(thread, Rule::kIllegalOperand,
         "%d registers, not a multiple of %d from %d to %d", registers,
         kRegisterStep, kFewestRegisters, kMostRegisters);
  }
  Team& team = WarpgroupOf(thread);
  if (!Assemble(thread, team)) return;
  RegisterPool& pool = thread.block->extensions.Get<RegisterPool>();
  auto& share = pool.shares[thread.place.thread / kWarpgroupThreads];
  if (share && !team.threads.front().knowledge.Has(share->set_at)) {
    Fail(thread, Rule::kRegisterBudget,
         "the warpgroup has met at no barrier since it last set its registers");
  }
  const int held =
      share ? share->registers
            : RegistersAtLaunch(thread.machine->launch().kernel.info);
  if (grow ? registers < held : registers > held) {
    Fail(thread, Rule::kRegisterBudget, "cannot %s from %d registers to %d",
         grow ? "grow" : "shrink", held, registers);
  }
  while (pool.spare < registers - held) {
    pool.sleepers.push_back(&thread);
    thread.machine->Sleep(thread, pool);
  }
  pool.spare -= registers - held;
  share = {registers, team.threads.back().knowledge.Now()};
  for (Thread* sleeper : pool.sleepers) Machine::Wake(*sleeper);
  pool.sleepers.clear();
  Dismiss(team);
}

}  // namespace

Team& WarpgroupOf(Thread& thread) {
  const size_t index = thread.place.thread / kWarpgroupThreads;
  Team& team = thread.block->extensions.Get<Warpgroups>().teams[index];
  if (team.size == 0) {
    const auto rest = thread.block->threads.subspan(index * kWarpgroupThreads);
    team.size = kWarpgroupThreads;
    team.threads = rest.first(std::min<size_t>(team.size, rest.size()));
  }
  return team;
}

namespace execute {

void ShrinkRegisters(int registers, Site site) {
  SetRegisters(Begin("ShrinkRegisters", site), registers, false);
}

void GrowRegisters(int registers, Site site) {
  SetRegisters(Begin("GrowRegisters", site), registers, true);
}

}  // namespace execute
}  // namespace weft::sim
