#include "weft/platform/sim/nvidia_wgmma.h"

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <tuple>
#include <vector>

#include "weft/platform/sim/instruction.h"
#include "weft/platform/sim/matrix_unit.h"
#include "weft/platform/sim/nvidia_descriptor.h"
#include "weft/platform/sim/nvidia_warpgroup.h"

namespace weft::sim::execute {
namespace {

constexpr int kLanes = 32;
constexpr int kWarps = 4;
constexpr int kWarpRows = 16;
constexpr int kMaxColumns = 256;
constexpr int kMaxDepth = Descriptor::kDepthBytes;

int DepthOf(DType dtype) { return Descriptor::kDepthBytes / BytesOf(dtype); }

Summation SummationOf(DType dtype) {
  if (dtype == DType::kI8) return Summation::kWrapped;
  return IsFp8(dtype) ? Summation::kShort : Summation::kTruncated;
}

// One warp's wgmmas.
struct Queue final : Extension {
  void CheckExit(Thread& /*last*/) override {
    if (groups.finished() == groups.issued()) return;
    throw Fault{Rule::kEarlyExit, last_wgmma,
                "the warp exits without waiting for this wgmma"};
  }

  std::optional<Agent> agent;
  GroupQueue groups;
  uint32_t fences = 0;
  Origin last_wgmma;
};

Queue& QueueOf(const Thread& thread) {
  return thread.warp->extensions.Get<Queue>();
}

void HandToWgmma(const Thread& thread, RegisterState& state, const char* what,
                 bool is_read) {
  const Queue& queue = QueueOf(thread);
  const bool used = state.phase == RegisterState::kUsed;
  if (queue.fences == 0) {
    Fail(thread, Rule::kWgmmaFence, "no FenceWgmma comes before this");
  }
  if ((used || state.phase == RegisterState::kPinned) &&
      state.mark == queue.fences) {
    Fail(thread, Rule::kWgmmaFence,
         "no FenceWgmma follows the last use or Pin of the %s", what);
  }
  if (used || (state.phase == RegisterState::kFresh && is_read)) {
    Fail(thread, Rule::kUnpinnedRegisters,
         "without a Pin before FenceWgmma, uses of the %s can move past it",
         what);
  }
  state = {RegisterState::kIssued, queue.groups.issued() + 1};
}

void CheckSameInstruction(std::span<Thread> threads) {
  const auto instruction = [](const Thread& thread) {
    const WgmmaOperands& own = OperandsOf<WgmmaOperands>(thread);
    return std::tuple(own.dtype, own.columns, own.lhs_transposed,
                      own.rhs_transposed, own.accumulate, own.lhs == nullptr,
                      own.lhs_descriptor, own.rhs_descriptor);
  };
  for (const Thread& thread : threads) {
    if (instruction(thread) != instruction(threads[0])) {
      Fail(thread, Rule::kDivergence,
           "its descriptors or form differ from those of thread %d",
           threads[0].place.thread);
    }
  }
}

// An operand in shared memory.
class SharedOperand {
 public:
  SharedOperand(const Thread& thread, const char* name, uint64_t descriptor,
                bool transposed, DType dtype)
      : memory_(*thread.block->shared),
        descriptor_(descriptor),
        transposed_(transposed),
        dtype_(dtype) {
    if (const char* flaw = descriptor_.Flaw(transposed)) {
      Fail(thread, Rule::kIllegalOperand, "the %s descriptor is %#x: %s", name,
           descriptor, flaw);
    }
  }

  // Each of `readers` reads `count` rows or columns from `first`. Element
  // (first + i, k) goes to to[i * mn_stride + k * k_stride].
  void Load(std::span<const Actor> readers, int first, int count, double* to,
            ptrdiff_t mn_stride, ptrdiff_t k_stride) const {
    const int element_bytes = BytesOf(dtype_);
    const int chunk_elements = kCellBytes / element_bytes;
    const int depth = DepthOf(dtype_);
    for (int i = 0; i < count; i += transposed_ ? chunk_elements : 1) {
      for (int k = 0; k < depth; k += transposed_ ? 1 : chunk_elements) {
        const uint32_t address =
            transposed_ ? descriptor_.MnMajor(first + i, k, element_bytes)
                        : descriptor_.KMajor(first + i, k, element_bytes);
        const std::byte* chunk = nullptr;
        for (const Actor& reader : readers) {
          chunk = memory_.Read(reader, address, kCellBytes);
        }
        Widen(dtype_, Inputs::kExact, chunk, chunk_elements,
              to + i * mn_stride + k * k_stride,
              transposed_ ? mn_stride : k_stride);
      }
    }
  }

 private:
  SharedMemory& memory_;
  Descriptor descriptor_;
  bool transposed_;
  DType dtype_;
};

// Lane 4g + q holds rows g and g + 8, and two of every eight columns.
void LoadLhsRegisters(std::span<Thread> lanes, double* lhs) {
  for (int lane = 0; lane < kLanes; ++lane) {
    const WgmmaOperands& own = OperandsOf<WgmmaOperands>(lanes[lane]);
    for (int i = 0; i < 4; ++i) {
      const int m = lane / 4 + 8 * (i % 2);
      const int k = 2 * (lane % 4) + 8 * (i / 2);
      Widen(own.dtype, Inputs::kExact, &own.lhs[i], 2,
            &lhs[m * DepthOf(own.dtype) + k]);
    }
  }
}

// Calls `visit(sum in a register, the same sum in the warp's matrix)`.
template <class Sum, class Visitor>
void ForEachSum(std::span<Thread> lanes, int columns, double* sums,
                Visitor visit) {
  for (int lane = 0; lane < kLanes; ++lane) {
    auto* held = static_cast<Sum*>(OperandsOf<WgmmaOperands>(lanes[lane]).sums);
    double* upper = &sums[lane / 4 * columns + 2 * (lane % 4)];
    double* lower = &upper[ptrdiff_t{8} * columns];
    for (int n = 0; n < columns; n += 8, held += 4) {
      visit(held[0], upper[n]);
      visit(held[1], upper[n + 1]);
      visit(held[2], lower[n]);
      visit(held[3], lower[n + 1]);
    }
  }
}

// Opens a wgmma in the warp's queue.
Actor Issue(Thread& first_lane) {
  Queue& queue = QueueOf(first_lane);
  if (!queue.agent) queue.agent = first_lane.machine->NewAgent();
  queue.last_wgmma = first_lane.origin();
  return ActorOf(first_lane, {*queue.agent, queue.groups.Issue()},
                 Proxy::kAsync);
}

template <class Sum>
void Multiply(std::span<Thread> threads) {
  // Too large to be on the stack of every thread.
  thread_local std::vector<double> rhs(size_t{kMaxDepth} * kMaxColumns);
  thread_local std::vector<double> sums(size_t{kWarpRows} * kMaxColumns);
  const auto warp_lanes = [&](size_t warp) {
    return threads.subspan(warp * kLanes, kLanes);
  };
  const WgmmaOperands& form = OperandsOf<WgmmaOperands>(threads[0]);
  const int depth = DepthOf(form.dtype);
  const std::array<Actor, kWarps> warps = {
      Issue(warp_lanes(0)[0]), Issue(warp_lanes(1)[0]), Issue(warp_lanes(2)[0]),
      Issue(warp_lanes(3)[0])};
  SharedOperand(threads[0], "rhs", form.rhs_descriptor, form.rhs_transposed,
                form.dtype)
      .Load(warps, 0, form.columns, rhs.data(), 1, form.columns);
  for (int warp = 0; warp < kWarps; ++warp) {
    double lhs[kWarpRows * kMaxDepth];
    if (form.lhs != nullptr) {
      LoadLhsRegisters(warp_lanes(warp), lhs);
    } else {
      SharedOperand(threads[0], "lhs", form.lhs_descriptor, form.lhs_transposed,
                    form.dtype)
          .Load({&warps[warp], 1}, warp * kWarpRows, kWarpRows, lhs, depth, 1);
    }
    ForEachSum<Sum>(warp_lanes(warp), form.columns, sums.data(),
                    [keep = form.accumulate](const Sum& held, double& sum) {
                      sum = keep ? held : 0;
                    });
    MultiplyAccumulate({kWarpRows, form.columns, depth},
                       SummationOf(form.dtype), lhs, rhs.data(), sums.data());
    ForEachSum<Sum>(
        warp_lanes(warp), form.columns, sums.data(),
        [](Sum& held, double sum) { held = static_cast<Sum>(sum); });
  }
}

// Calls `run` on the warp's queue once all its lanes have come.
template <class Body>
void OnQueue(Thread* thread, Body run) {
  if (thread == nullptr || !Assemble(*thread, thread->warp->team)) return;
  run(QueueOf(*thread), thread->warp->team.threads);
  Dismiss(thread->warp->team);
}

}  // namespace

void UseRegisters(RegisterState& state, Site site) {
  Thread& thread = Begin("a register's use", site);
  const Queue& queue = QueueOf(thread);
  if (state.phase == RegisterState::kIssued) {
    if (state.mark > queue.groups.finished()) {
      Fail(thread, Rule::kRegistersInFlight,
           "no WaitWgmma has covered the wgmma that uses it");
    }
    Fail(thread, Rule::kUnpinnedRegisters,
         "without a Pin after WaitWgmma, this can move before the wait");
  }
  state = {RegisterState::kUsed, queue.fences};
}

void Pin(RegisterState& state, Site site) {
  const Thread* thread = BeginSync("Pin", site);
  if (thread == nullptr) return;
  const Queue& queue = QueueOf(*thread);
  if (state.phase == RegisterState::kFresh ||
      state.phase == RegisterState::kUsed) {
    state = {RegisterState::kPinned, queue.fences};
  } else if (state.phase == RegisterState::kIssued &&
             state.mark <= queue.groups.finished()) {
    state.phase = RegisterState::kRetired;
  }
}

void Wgmma(WgmmaOperands& operands, Site site) {
  Thread& thread = Begin("Wgmma", site);
  HandToWgmma(thread, *operands.sums_state, "sums", operands.accumulate);
  if (operands.lhs_state != nullptr) {
    HandToWgmma(thread, *operands.lhs_state, "lhs registers", true);
  }
  Collective(thread, WarpgroupOf(thread), operands,
             [&](std::span<Thread> threads) {
               ++CountsOf(thread).matrix_instructions;
               CheckSameInstruction(threads);
               if (operands.dtype == DType::kI8) {
                 return Multiply<int32_t>(threads);
               }
               Multiply<float>(threads);
             });
}

void FenceWgmma(Site site) {
  OnQueue(BeginSync("FenceWgmma", site),
          [](Queue& queue, auto) { ++queue.fences; });
}

void CommitWgmma(Site site) {
  OnQueue(BeginSync("CommitWgmma", site),
          [](Queue& queue, auto) { queue.groups.Commit(); });
}

void WaitWgmma(int pending, Site site) {
  OnQueue(BeginSync("WaitWgmma", site, pending),
          [&](Queue& queue, std::span<Thread> lanes) {
            if (queue.groups.Wait(pending)) {
              Learn(lanes, {*queue.agent, queue.groups.finished()});
            }
          });
}

}  // namespace weft::sim::execute
