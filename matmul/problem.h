// What to compute, and how it may be run.

#ifndef WEFT_MATMUL_PROBLEM_H_
#define WEFT_MATMUL_PROBLEM_H_

#include <cstdint>
#include <optional>
#include <string_view>
#include <type_traits>

#include "absl/types/span.h"
#include "weft/matmul/global/activation.h"
#include "weft/matmul/view.h"
#include "weft/platform/numeric.h"
#include "weft/runtime/handles.h"

namespace weft {

// A number, or a pointer to one in device memory that is read when the kernel
// runs.
struct Scalar {
  template <class Number>
    requires std::is_arithmetic_v<Number>
  Scalar(Number number) : value(static_cast<double>(number)) {}
  Scalar(const float* pointer) : on_device(true), data(pointer) {}
  Scalar(const double* pointer)
      : on_device(true), dtype(DType::kF64), data(pointer) {}

  bool Is(double number) const { return !on_device && value == number; }

  double value = 0;
  bool on_device = false;
  DType dtype = DType::kF32;  // Of what `data` points to.
  const void* data = nullptr;
};

// Where a problem's operands are. `alpha` and `beta` are for those scalars that
// the problem keeps in device memory.
struct Pointers {
  const void* lhs = nullptr;
  const void* rhs = nullptr;
  void* out = nullptr;
  const void* acc = nullptr;
  const void* bias = nullptr;
  const void* alpha = nullptr;
  const void* beta = nullptr;
};

// out = activation(alpha * lhs * rhs + beta * acc + bias)
//
// The batch axes of lhs and rhs, and all the axes of acc and bias, broadcast to
// those of out as in NumPy.
struct Problem {
  // An operand that is never read may be null.
  bool reads_inputs() const { return !alpha.Is(0) && !lhs.empty(); }
  bool reads_acc() const { return acc.has_value() && !beta.Is(0); }

  Pointers pointers() const {
    return {lhs.data,
            rhs.data,
            out.mutable_data(),
            acc ? acc->data : nullptr,
            bias ? bias->data : nullptr,
            alpha.data,
            beta.data};
  }

  View lhs;  // [..., m, k]
  View rhs;  // [..., k, n]
  MutableView out;
  std::optional<View> acc;
  std::optional<View> bias;
  Scalar alpha = 1;
  Scalar beta = 1;
  Activation activation = Activation::kNone;
};

// Device memory that a call may overwrite, whatever it holds.
struct Workspace {
  Workspace() = default;
  Workspace(void* start, int64_t size) : data(start), bytes(size) {}
  Workspace(const Buffer& buffer) : Workspace(buffer.data(), buffer.bytes()) {}
  template <class T>
  Workspace(absl::Span<T> span)
      : Workspace(span.data(), static_cast<int64_t>(span.size() * sizeof(T))) {}

  void* data = nullptr;
  int64_t bytes = 0;
};

enum class Precision : uint8_t {
  kFull,
  kTf32,  // f32 inputs may be shortened to 10 fraction bits.
};

// How a kernel is put to work. The planner decides whatever is left open.
struct Tactic {
  friend bool operator==(const Tactic&, const Tactic&) = default;

  static constexpr int kMaxClusterParts = 8;
  static constexpr int kMaxWorkspaceParts = 4096;

  // Whether lhs and rhs change places, so that out is written across its grain.
  std::optional<bool> swapped;
  // k is cut into the product of these two. A cluster adds up 1, 2, 4 or 8
  // parts, and a second kernel adds up those in the workspace. 0 is open.
  int cluster_parts = 0;
  int workspace_parts = 0;
};

class Tuning;

struct Options {
  Stream stream;
  Workspace workspace;
  Precision precision = Precision::kFull;
  // Leaves the rest of the chip to other work. 0 means no limit.
  int max_multiprocessors = 0;
  // The bits of an output row do not depend on how many rows there are.
  bool batch_invariant = false;
  // Forces one of KernelNames(device), which may decline with a reason.
  std::string_view kernel;
  // Where the device can, the kernel sets itself up while the stream's previous
  // one is ending. It still touches no memory until that one is done.
  bool dependent_launch = false;
  // Forces a split or an orientation, for tests and tuning.
  Tactic tactic;
  // Timed winners, which take the cost model's place where they fit the call.
  const Tuning* tuning = nullptr;
};

}  // namespace weft

#endif  // WEFT_MATMUL_PROBLEM_H_
