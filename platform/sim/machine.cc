#include "weft/platform/sim/machine.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <numeric>
#include <optional>
#include <span>
#include <string>
#include <utility>

namespace weft::sim {
namespace {

// No more aligned than promised, and as far as can be from more under seed 0.
uint32_t SharedBase(const Launch& launch) {
  constexpr uint32_t kLargestAlignment = 1024;
  return kLargestAlignment + launch.architecture.shared_alignment *
                                 (2 * launch.options.seed + 1) %
                                 kLargestAlignment;
}

}  // namespace

constinit thread_local Thread* running_thread = nullptr;

const Place& Here() { return running_thread->place; }

void Enter(LaneGroup lane_group) {
  running_thread->machine->traffic().UseLaneGroups(lane_group);
}

std::optional<std::string> Run(const Launch& launch, LaunchReport& report) {
  thread_local const auto machine = std::make_unique<Machine>();
  return machine->Run(launch, report);
}

std::optional<std::string> Machine::Run(const Launch& launch,
                                        LaunchReport& report) {
  const KernelInfo& info = launch.kernel.info;
  launch_ = &launch;
  report = {.kernel = info.name.c_str()};
  if (!Reserve()) return "the host cannot map a stack for each thread";
  random_state_ = launch.options.seed;
  fault_.reset();
  lines_.Reset(launch.options.omit);
  traffic_.Reset(launch.architecture.shared_banks);
  global_.BeginLaunch(launch.allocations, info.cluster_blocks);

  // A step that is coprime with the count visits every cluster once.
  const int64_t clusters = launch.blocks / info.cluster_blocks;
  const int64_t first = Random(clusters);
  int64_t step = Random(clusters);
  while (std::gcd(step, clusters) != 1) ++step;
  for (int64_t i = 0; i < clusters && !fault_; ++i) {
    BeginCluster(static_cast<int>((first + i * step) % clusters));
    Switch(host_, Resume(PickAnyWarp()));
  }
  running_thread = nullptr;
  lines_.Report(report);
  if (!fault_) return std::nullopt;
  for (TouchLog& log : logs_) log.clear();
  return Explain(*fault_);
}

bool Machine::Reserve() {
  const KernelInfo& info = launch_->kernel.info;
  const size_t blocks = info.cluster_blocks;
  while (stacks_.size() < blocks * info.threads) {
    if (!stacks_.emplace_back(stacks_.size()).mapped()) {
      stacks_.pop_back();
      return false;
    }
  }
  logs_.resize(
      std::max(logs_.size(), blocks * RoundUp(info.threads, kMaxWarpSize)));
  shared_.resize(std::max(shared_.size(), blocks));
  return true;
}

void Machine::BeginCluster(int cluster) {
  const KernelInfo& info = launch_->kernel.info;
  const size_t blocks = info.cluster_blocks;
  live_threads_ = info.cluster_blocks * info.threads;
  next_agent_ = live_threads_ * kEntriesPerThread;
  earlier_launch_end_ = {NewAgent(), 1};
  budget_ = launch_->options.instruction_budget;
  deferred_.clear();
  cluster_barrier_ = {};
  cluster_barrier_.live_threads = &live_threads_;
  global_.BeginCluster(cluster);
  threads_.clear();
  warps_.clear();
  blocks_.clear();
  threads_.resize(live_threads_);
  warps_.resize(blocks *
                CeilDiv(info.threads, launch_->architecture.warp_size));
  blocks_.resize(blocks);
  for (int rank = 0; rank < info.cluster_blocks; ++rank) {
    BeginBlock(rank, cluster * info.cluster_blocks + rank);
  }
}

void Machine::BeginBlock(int rank, int index) {
  const size_t threads = launch_->kernel.info.threads;
  const size_t warp_size = launch_->architecture.warp_size;
  const size_t warps = CeilDiv(threads, warp_size);
  Block& block = blocks_[rank];
  block.index = index;
  block.live_threads = static_cast<int>(threads);
  block.threads = std::span(threads_).subspan(rank * threads, threads);
  block.warps = std::span(warps_).subspan(rank * warps, warps);
  block.shared = &shared_[rank];
  block.shared->Reset(SharedBase(*launch_), launch_->kernel.info.shared_bytes);
  for (ThreadBarrier& barrier : block.barriers) {
    barrier.live_threads = &block.live_threads;
  }
  for (size_t first = 0; first < threads; first += warp_size) {
    Warp& warp = block.warps[first / warp_size];
    warp.live_threads = static_cast<int>(std::min(warp_size, threads - first));
    warp.last_lane = static_cast<int>(Random(warp_size));
    warp.team.size = static_cast<int>(warp_size);
    warp.team.threads = block.threads.subspan(first, warp.live_threads);
    warp.logs =
        std::span(logs_).subspan(rank * warps * warp_size + first, warp_size);
    for (int lane = 0; lane < warp.live_threads; ++lane) {
      Thread& thread = warp.team.threads[lane];
      thread.machine = this;
      thread.block = &block;
      thread.warp = &warp;
      thread.log = &warp.logs[lane];
      thread.number = rank * threads + first + lane;
      thread.knowledge = Knowledge(thread.number);
      thread.place = {.thread = static_cast<int>(first) + lane,
                      .lane = lane,
                      .block = index,
                      .blocks = launch_->blocks,
                      .cluster_rank = rank,
                      .shared_base = block.shared->base()};
      Wake(thread);
    }
  }
}

void Machine::ThreadMain() {
  Thread& thread = *running_thread;
  Machine& machine = *thread.machine;
  try {
    machine.launch_->kernel.simulated_entry(machine.launch_->params);
    machine.Exit(thread);
  } catch (const Fault& fault) {
    machine.fault_ = fault;
  } catch (const Hazard& hazard) {
    machine.fault_ = machine.Explain(hazard);
  }
  Switch(thread.context, machine.host_);
}

// Returns only in the cluster's last thread.
void Machine::Exit(Thread& thread) {
  Warp& warp = *thread.warp;
  Block& block = *thread.block;
  thread.exited = true;
  warp.runnable &= ~(uint64_t{1} << thread.place.lane);
  if (--warp.live_threads == 0) CountTraffic(warp);
  if (--block.live_threads == 0) {
    for (Warp& each : block.warps) each.extensions.CheckExit(thread);
    block.extensions.CheckExit(thread);
  }
  if (--live_threads_ == 0) return;
  OpenIfFull(block.barriers[0]);
  OpenIfFull(cluster_barrier_);
  Yield(thread);
}

Agent Machine::NewAgent() {
  if (next_agent_ > UINT16_MAX) {
    throw Fault{Rule::kIllegalOperand, running_thread->origin(),
                "the cluster has more barriers than the simulator can follow"};
  }
  return std::exchange(next_agent_, next_agent_ + kEntriesPerAgent);
}

}  // namespace weft::sim
