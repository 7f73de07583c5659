// SGEMM and DGEMM on the simulator, for netlib's testers to call. On exit it
// prints how many valid calls it received.

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <memory>
#include <utility>

#include "weft/matmul/matmul.h"
#include "weft/runtime/simulator.h"
#include "weft/runtime/status.h"

// The tester's own, through which it checks that bad arguments are reported.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" void xerbla_(const char* name, const int* argument, size_t length);

namespace weft::test {
namespace {

struct Session {
  ~Session() { std::cout << "calls received: " << calls << '\n' << std::flush; }

  absl::StatusOr<std::unique_ptr<Device>> device = OpenSimulator("sm80");
  int calls = 0;
};

// A column-major matrix in the host's memory, and how it is used.
template <class T>
struct Matrix {
  bool Valid() const { return transposed || std::toupper(operation) == 'N'; }
  bool PitchTooSmall() const {
    return pitch < std::max(1, transposed ? cols : rows);
  }
  int64_t Bytes() const {
    if (rows == 0 || cols == 0) return 0;
    const auto [inner, outer] =
        transposed ? std::pair(cols, rows) : std::pair(rows, cols);
    return (int64_t{pitch} * (outer - 1) + inner) * sizeof(T);
  }

  absl::StatusOr<MutableView> Upload(Device& device) {
    WEFT_ASSIGN_OR_RETURN(buffer, device.Allocate(Bytes()));
    WEFT_RETURN_IF_ERROR(device.CopyToDevice(buffer.data(), data, Bytes()));
    return Strided(kDTypeOf<T>, buffer.data(), {rows, cols},
                   transposed ? Extents{pitch, 1} : Extents{1, pitch});
  }

  char operation;
  int rows;
  int cols;
  const T* data;
  int pitch;
  bool transposed =
      std::toupper(operation) == 'T' || std::toupper(operation) == 'C';
  Buffer buffer;
};

template <class T>
absl::Status Multiply(T alpha, Matrix<T>& a, Matrix<T>& b, T beta, Matrix<T>& c,
                      Session& session) {
  WEFT_RETURN_IF_ERROR(session.device.status());
  Device& device = **session.device;
  Problem problem = {.alpha = alpha, .beta = beta};
  WEFT_ASSIGN_OR_RETURN(problem.lhs, a.Upload(device));
  WEFT_ASSIGN_OR_RETURN(problem.rhs, b.Upload(device));
  WEFT_ASSIGN_OR_RETURN(problem.out, c.Upload(device));
  problem.acc = problem.out;
  WEFT_RETURN_IF_ERROR(Matmul(device, problem));
  return device.CopyToHost(const_cast<T*>(c.data), c.buffer.data(), c.Bytes());
}

template <class T>
void Gemm(const char* name, T alpha, Matrix<T> a, Matrix<T> b, T beta,
          Matrix<T> c) {
  // BLAS reports the position of the first bad argument.
  const std::pair<bool, int> checks[] = {
      {!a.Valid(), 1},         {!b.Valid(), 2},        {c.rows < 0, 3},
      {c.cols < 0, 4},         {a.cols < 0, 5},        {a.PitchTooSmall(), 8},
      {b.PitchTooSmall(), 10}, {c.PitchTooSmall(), 13}};
  for (const auto& [bad, position] : checks) {
    if (bad) return xerbla_(name, &position, 6);
  }
  static Session session;
  ++session.calls;
  if (const absl::Status status = Multiply(alpha, a, b, beta, c, session);
      !status.ok()) {
    std::cerr << name << status << '\n';
    std::abort();
  }
}

}  // namespace
}  // namespace weft::test

#define WEFT_DEFINE_GEMM(symbol, name, T)                                  \
  extern "C" [[gnu::visibility("default")]] void symbol(                   \
      const char* a_operation, const char* b_operation, const int* m,      \
      const int* n, const int* k, const T* alpha, const T* a,              \
      const int* a_pitch, const T* b, const int* b_pitch, const T* beta,   \
      std::add_pointer_t<T> c, const int* c_pitch) {                       \
    weft::test::Gemm<T>(name, *alpha, {*a_operation, *m, *k, a, *a_pitch}, \
                        {*b_operation, *k, *n, b, *b_pitch}, *beta,        \
                        {'N', *m, *n, c, *c_pitch});                       \
  }

WEFT_DEFINE_GEMM(sgemm_, "SGEMM ", float)
WEFT_DEFINE_GEMM(dgemm_, "DGEMM ", double)
