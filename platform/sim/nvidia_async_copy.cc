// cp.async: each thread copies a few bytes, and waits for its own groups.

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "weft/platform/sim/instruction.h"
#include "weft/platform/sim/nvidia_sm80.h"

namespace weft::sim::execute {

void CopyAsync(uint32_t to, const void* from, int bytes, int valid_bytes,
               Site site) {
  Thread& thread = Begin("CopyAsync", site);
  BoundLog(thread);
  const auto source = reinterpret_cast<uintptr_t>(from);
  CheckAligned(thread, "the global address", source, bytes);
  if (valid_bytes < 0 || valid_bytes > bytes) {
    Fail(thread, Rule::kIllegalOperand, "%d valid bytes in a copy of %d",
         valid_bytes, bytes);
  }
  const Allocations& allocations = thread.machine->launch().allocations;
  if (valid_bytes == 0 && !allocations.Holds(from, 1)) {
    Fail(thread, Rule::kOutOfBounds,
         "a copy of no bytes still needs a valid address, not %s",
         allocations.Describe(source));
  }
  const Actor copy =
      ActorOf(thread, {thread.knowledge.copy_agent(), thread.copies.Issue()});
  ReadGlobal(thread, copy, from, valid_bytes);
  std::byte* target = WriteShared(thread, copy, to, bytes);
  std::memcpy(target, from, valid_bytes);
  std::memset(target + valid_bytes, 0, bytes - valid_bytes);
}

void CommitCopies(Site site) {
  Thread* thread = BeginSync("CommitCopies", site);
  if (thread != nullptr) thread->copies.Commit();
}

void WaitCopies(int pending, Site site) {
  Thread* thread = BeginSync("WaitCopies", site, pending);
  if (thread != nullptr && thread->copies.Wait(pending)) {
    thread->knowledge.FinishCopies(thread->copies.finished());
  }
}

}  // namespace weft::sim::execute
