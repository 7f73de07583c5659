// Simulated wgmma. The members and their contracts are those of nvidia/wgmma.h,
// with registers that check each use.

#ifndef WEFT_PLATFORM_SIM_NVIDIA_WGMMA_H_
#define WEFT_PLATFORM_SIM_NVIDIA_WGMMA_H_

#include <cstdint>
#include <type_traits>

#include "weft/platform/language.h"
#include "weft/platform/numeric.h"
#include "weft/platform/nvidia/fragments.h"
#include "weft/platform/sim/site.h"

namespace weft::sim {

// What last happened to an array of registers.
struct RegisterState {
  enum Phase : uint8_t {
    kFresh,
    kUsed,     // By ordinary code, first after `mark` fences.
    kPinned,   // Then pinned, after `mark` fences.
    kIssued,   // By the warp's wgmma number `mark`.
    kRetired,  // Then waited for and pinned.
  };

  Phase phase = kFresh;
  uint32_t mark = 0;
};

// One thread's part of a wgmma.
struct WgmmaOperands {
  DType dtype;
  int columns;
  bool lhs_transposed;
  bool rhs_transposed;
  bool accumulate;
  uint64_t rhs_descriptor;
  void* sums;
  RegisterState* sums_state;
  // The descriptor, or else the other two.
  uint64_t lhs_descriptor = 0;
  const uint32_t* lhs = nullptr;
  RegisterState* lhs_state = nullptr;
};

namespace execute {
void UseRegisters(RegisterState& state, Site site);
void Pin(RegisterState& state, Site site);
void Wgmma(WgmmaOperands& operands, Site site);
void FenceWgmma(Site site);
void CommitWgmma(Site site);
void WaitWgmma(int pending, Site site);
}  // namespace execute

// An index that knows the line where it is used.
struct RegisterIndex {
  template <class Index>
  constexpr RegisterIndex(Index index, Site where = {})
      : value(static_cast<int>(index)), site(where) {}

  int value;
  Site site;
};

template <class Register, int kCount>
class CheckedRegisters {
 public:
  static constexpr int kSize = kCount;

  CheckedRegisters() = default;
  CheckedRegisters(const CheckedRegisters& other) { *this = other; }
  CheckedRegisters& operator=(const CheckedRegisters& other) {
    if (this == &other) return *this;
    for (int i = 0; i < kCount; ++i) (*this)[i] = other[i];
    return *this;
  }

  Register& operator[](RegisterIndex index) {
    Use(index.site);
    return items_[index.value];
  }
  const Register& operator[](RegisterIndex index) const {
    Use(index.site);
    return items_[index.value];
  }

 private:
  template <class, int>
  friend struct WarpgroupMma;
  friend struct WarpgroupMatrix;

  void Use(Site site) const {
    if (state_.phase != RegisterState::kUsed) {
      execute::UseRegisters(state_, site);
    }
  }

  Register items_[kCount];
  mutable RegisterState state_;
};

template <class T, int kColumns>
struct WarpgroupMma : nvidia::WgmmaFragments<T, kColumns> {
  using Sums = CheckedRegisters<SumOf<T>, kColumns / 2>;
  using LhsRegisters = CheckedRegisters<uint32_t, 4>;

  template <bool kLhsTransposed, bool kRhsTransposed, class Lhs>
  static void Multiply(const Lhs& lhs, uint64_t rhs, Sums& sums,
                       bool accumulate, Site site = {}) {
    nvidia::CheckWgmmaForm<T, kColumns, Lhs, kLhsTransposed, kRhsTransposed>();
    WgmmaOperands operands = {.dtype = kDTypeOf<T>,
                              .columns = kColumns,
                              .lhs_transposed = kLhsTransposed,
                              .rhs_transposed = kRhsTransposed,
                              .accumulate = accumulate,
                              .rhs_descriptor = rhs,
                              .sums = sums.items_,
                              .sums_state = &sums.state_};
    if constexpr (std::is_integral_v<Lhs>) {
      operands.lhs_descriptor = lhs;
    } else {
      operands.lhs = lhs.items_;
      operands.lhs_state = &lhs.state_;
    }
    execute::Wgmma(operands, site);
  }
};

struct WarpgroupMatrix {
  template <class T, int kColumns>
  using Wgmma = WarpgroupMma<T, kColumns>;

  static void FenceWgmma(Site site = {}) { execute::FenceWgmma(site); }
  static void CommitWgmma(Site site = {}) { execute::CommitWgmma(site); }
  template <int kPending>
  static void WaitWgmma(Site site = {}) {
    static_assert(kPending >= 0);
    execute::WaitWgmma(kPending, site);
  }

  template <class Register, int kCount>
  static void Pin(CheckedRegisters<Register, kCount>& registers,
                  Site site = {}) {
    execute::Pin(registers.state_, site);
  }
  template <class Register, int kCount>
  static void Pin(Array<Register, kCount>& /*registers*/) {}
};

}  // namespace weft::sim

#endif  // WEFT_PLATFORM_SIM_NVIDIA_WGMMA_H_
