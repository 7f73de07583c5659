// The job of a work split crossed with a copy mechanism.

#ifndef WEFT_MATMUL_GLOBAL_SPLIT_JOB_H_
#define WEFT_MATMUL_GLOBAL_SPLIT_JOB_H_

#include <type_traits>

#include "weft/matmul/global/copies.h"
#include "weft/matmul/global/job.h"
#include "weft/matmul/global/work_split.h"
#include "weft/matmul/stage/cursor.h"
#include "weft/platform/language.h"

namespace weft {

template <class Mechanism, int kPieces>
struct HeldPieces {};

template <class Mechanism, int kPieces>
  requires Mechanism::kIsStaged
struct HeldPieces<Mechanism, kPieces>
    : Array<typename Mechanism::Held, kPieces> {};

template <WorkSplit kSplit, class Mechanism, class Window>
class SplitJob {
 public:
  static constexpr int kStarts = kSplit.Tasks();
  static constexpr int kLands = Mechanism::kIsStaged ? kStarts : 0;

  // The remainder changes nothing, but tells the compiler the thread's range.
  WEFT_DEVICE SplitJob(const Window& window, int thread)
      : thread_(static_cast<int>(thread % kThreads)),
        window_(window),
        cursor_(Origin()) {
    window_.MoveTo(Origin());
  }

  template <int kTask>
  WEFT_DEVICE void Start(Destination to) {
    Issue</*kIsFirst=*/false>(kTask, to);
  }
  template <int kTask>
  WEFT_DEVICE void Land(Destination to) {
    Store(kTask, to);
  }

  WEFT_DEVICE void FillFirst(Destination to) {
    WEFT_UNROLL
    for (int task = 0; task < kStarts; ++task) Issue<true>(task, to);
    if constexpr (Mechanism::kIsStaged) {
      WEFT_UNROLL
      for (int task = 0; task < kStarts; ++task) Store(task, to);
      KeepMemoryOrder();
      WEFT_ROLLED
      for (int task = 0; task < kStarts; ++task) {
        ForEachPiece(task, to, [](int, const auto& transfer) WEFT_INLINE {
          Mechanism::FinishEdge(transfer);
        });
      }
    }
  }

  WEFT_DEVICE bool IsAtEdge() const
    requires requires(Window window) { Mechanism::IsAtEdge(window); }
  {
    return Mechanism::IsAtEdge(window_);
  }

  WEFT_DEVICE int CountedBytes() const {
    if constexpr (requires { mechanism_.bytes; }) {
      return mechanism_.bytes;
    } else {
      return 0;
    }
  }

  WEFT_DEVICE void Advance() {
    window_.Advance();
    mechanism_ = {};
  }

 private:
  static constexpr unsigned kThreads = kSplit.threads;
  static constexpr int kPieces =
      kSplit.RunVectors() * kSplit.vector_elements / Mechanism::kElements;
  static constexpr Deal kDeal = kSplit.MakeDeal();
  static constexpr bool kIsSeparable = kSplit.IsSeparable();

  // A separable split starts from the thread's first element, and the way from
  // there to any other is a constant.
  WEFT_DEVICE Coord Origin() const {
    constexpr Deal kLocal = kDeal;
    return kIsSeparable ? kLocal.Locate(thread_, 0) : Coord{};
  }

  template <class Visitor>
  WEFT_DEVICE void ForEachPiece(int task, Destination to, Visitor visit) {
    constexpr Deal kLocal = kDeal;
    if (!kLocal.IsActive(thread_, task)) return;
    const Coord run = kLocal.Locate(kIsSeparable ? 0 : thread_, task);
    WEFT_UNROLL
    for (int piece = 0; piece < kPieces; ++piece) {
      const Coord at =
          run + Oriented(kLocal.order.major, {0, piece * Mechanism::kElements});
      visit(
          task * kPieces + piece,
          Transfer<Window>{window_, at, cursor_.At(to.stage, at), to.barrier});
    }
  }

  template <bool kIsFirst>
  WEFT_DEVICE void Issue(int task, Destination to) {
    ForEachPiece(task, to, [&](int i, const auto& transfer) WEFT_INLINE {
      if constexpr (Mechanism::kIsStaged) {
        held_[i] = kIsFirst ? mechanism_.StartEdge(transfer)
                            : mechanism_.Start(transfer);
      } else {
        kIsFirst ? mechanism_.StartEdge(transfer) : mechanism_.Start(transfer);
      }
    });
  }

  WEFT_DEVICE void Store(int task, Destination to) {
    ForEachPiece(task, to, [&](int i, const auto& transfer) WEFT_INLINE {
      Mechanism::Land(transfer, held_[i]);
    });
  }

  int thread_;
  Window window_;
  StageCursor<kSplit.layout, kIsSeparable> cursor_;
  Mechanism mechanism_;
  HeldPieces<Mechanism, kStarts * kPieces> held_;
};

}  // namespace weft

#endif  // WEFT_MATMUL_GLOBAL_SPLIT_JOB_H_
