// The tensor memory accelerator: boxes and runs of bytes, to and from shared
// memory.

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <map>

#include "weft/platform/sim/instruction.h"
#include "weft/platform/sim/nvidia_barrier.h"
#include "weft/platform/sim/nvidia_box.h"
#include "weft/platform/sim/nvidia_cluster.h"
#include "weft/platform/sim/nvidia_sm90.h"

namespace weft::sim::execute {
namespace {

constexpr int kMaxRowBytes = 256 * 8;

// The stores of each thread that has made any.
struct StoreQueues final : Extension {
  struct Queue {
    Agent agent;
    GroupQueue groups;
    Origin last_store;
  };

  void CheckExit(Thread& /*last*/) override {
    for (const auto& [thread, queue] : of_thread) {
      if (queue.groups.finished() == queue.groups.issued()) continue;
      throw Fault{Rule::kEarlyExit, queue.last_store,
                  "the block exits while this store may still be reading its "
                  "shared memory"};
    }
  }

  std::map<int, Queue> of_thread;
};

StoreQueues::Queue& QueueOf(Thread& thread) {
  const auto [entry, fresh] =
      thread.block->extensions.Get<StoreQueues>().of_thread.try_emplace(
          thread.number);
  if (fresh) entry->second.agent = thread.machine->NewAgent();
  return entry->second;
}

struct Landing {
  std::byte* bytes;
  Stamp stamp;
};

// Claims shared memory for a load that credits `barrier`.
Landing StartLoad(Thread& thread, Block& block, uint32_t to, int bytes,
                  uint32_t barrier) {
  const Stamp stamp =
      Mbarrier::Find(thread, block, barrier, Mbarrier::User::kBeyondFence)
          .StartCopy(thread, bytes);
  return {block.shared->Write(ActorOf(thread, stamp, Proxy::kAsync), to, bytes),
          stamp};
}

void CheckRun(Thread& thread, const void* from, int bytes) {
  if (bytes <= 0) Fail(thread, Rule::kIllegalOperand, "%d bytes", bytes);
  CheckAligned(thread, "the size", bytes, kChunkBytes);
  CheckAligned(thread, "the global address", reinterpret_cast<uintptr_t>(from),
               kChunkBytes);
}

void ReadRun(Thread& thread, Stamp stamp, const void* from, int bytes,
             void* to) {
  GlobalOf(thread).Read(ActorOf(thread, stamp, Proxy::kAsync),
                        thread.place.block, from, bytes);
  CountRange(reinterpret_cast<uintptr_t>(from), bytes, CountsOf(thread));
  if (bytes != 0) std::memcpy(to, from, bytes);
}

void LoadInto(Thread& thread, unsigned ranks, uint32_t to, const Box& box,
              uint32_t barrier) {
  // Loads into one block, its own if it can, and copies from there.
  const int own = thread.place.cluster_rank;
  const int first = (ranks >> own & 1) != 0 ? own : std::countr_zero(ranks);
  const auto start = [&](int rank) {
    return StartLoad(thread, BlockOfRank(thread, rank), to, box.bytes(),
                     barrier);
  };
  const Landing landing = start(first);
  box.ForEachRow(1, [&](const Box::Row& row) {
    std::array<uint16_t, kMaxRowBytes / 2> items;
    std::fill_n(items.begin(), box.row_bytes() / 2, box.fill());
    auto* bytes = reinterpret_cast<std::byte*>(items.data());
    ReadRun(thread, landing.stamp, row.global, row.end - row.begin,
            bytes + row.begin);
    for (int byte = 0; byte < box.row_bytes(); byte += kChunkBytes) {
      std::memcpy(landing.bytes + (box.ChunkAddress(row, byte) - to),
                  bytes + byte, kChunkBytes);
    }
  });
  for (ranks &= ~(1U << first); ranks != 0; ranks &= ranks - 1) {
    std::memcpy(start(std::countr_zero(ranks)).bytes, landing.bytes,
                box.bytes());
  }
}

}  // namespace

void PrefetchTensorMap(const TensorMap& map, Site site) {
  Decode(Begin("PrefetchTensorMap", site), map);
}

void PrefetchBox(const TensorMap& map, const BoxCoord& at, Site site) {
  [[maybe_unused]] const Box checked(Begin("PrefetchBox", site), map, at, 0);
}

void PrefetchBulk(const void* from, int bytes, Site site) {
  CheckRun(Begin("PrefetchBulk", site), from, bytes);
}

void LoadBox(uint32_t to, const TensorMap& map, const BoxCoord& at,
             uint32_t barrier, Site site) {
  Thread& thread = Begin("LoadBox", site);
  LoadInto(thread, 1U << thread.place.cluster_rank, to,
           Box(thread, map, at, to), barrier);
}

void MulticastBox(uint32_t to, const TensorMap& map, const BoxCoord& at,
                  uint32_t barrier, uint16_t blocks, Site site) {
  Thread& thread = Begin("MulticastBox", site);
  if (blocks == 0) Fail(thread, Rule::kIllegalOperand, "no block is chosen");
  LoadInto(thread, blocks, to, Box(thread, map, at, to), barrier);
}

void LoadBulk(uint32_t to, const void* from, int bytes, uint32_t barrier,
              Site site) {
  Thread& thread = Begin("LoadBulk", site);
  CheckRun(thread, from, bytes);
  CheckAligned(thread, "the shared address", to, kChunkBytes);
  const Landing landing = StartLoad(thread, *thread.block, to, bytes, barrier);
  ReadRun(thread, landing.stamp, from, bytes, landing.bytes);
}

void StoreBox(const TensorMap& map, const BoxCoord& at, uint32_t from,
              Site site) {
  Thread& thread = Begin("StoreBox", site);
  const Box box(thread, map, at, from);
  if (const int least = std::ranges::min(at.items); least < 0) {
    Fail(thread, Rule::kIllegalOperand, "a store has the coordinate %d", least);
  }
  StoreQueues::Queue& queue = QueueOf(thread);
  queue.last_store = thread.origin();
  const Actor reader =
      ActorOf(thread, {queue.agent, queue.groups.Issue()}, Proxy::kAsync);
  // No instruction here waits for the writes themselves.
  const Actor writer = ActorOf(thread, kNever, Proxy::kAsync);
  box.ForEachRow(kChunkBytes, [&](const Box::Row& row) {
    GlobalOf(thread).Write(writer, thread.place.block, row.global, row.end);
    CountRange(reinterpret_cast<uintptr_t>(row.global), row.end,
               CountsOf(thread));
    for (int byte = 0; byte < row.end; byte += kChunkBytes) {
      std::memcpy(row.global + byte,
                  thread.block->shared->Read(
                      reader, box.ChunkAddress(row, byte), kChunkBytes),
                  kChunkBytes);
    }
  });
}

void CommitStores(Site site) {
  Thread* thread = BeginSync("CommitStores", site);
  if (thread != nullptr) QueueOf(*thread).groups.Commit();
}

void WaitStoresRead(int pending, Site site) {
  Thread* thread = BeginSync("WaitStoresRead", site, pending);
  if (thread == nullptr) return;
  StoreQueues::Queue& queue = QueueOf(*thread);
  if (queue.groups.Wait(pending)) {
    Learn({thread, 1}, {queue.agent, queue.groups.finished()});
  }
}

}  // namespace weft::sim::execute
