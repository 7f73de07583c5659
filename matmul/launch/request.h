// A checked problem as the planner sees it, and why a kernel may decline it.

#ifndef WEFT_MATMUL_LAUNCH_REQUEST_H_
#define WEFT_MATMUL_LAUNCH_REQUEST_H_

#include <cstdint>
#include <string>

#include "weft/matmul/launch/access.h"
#include "weft/matmul/launch/catalogue.h"
#include "weft/matmul/launch/product.h"
#include "weft/matmul/problem.h"

namespace weft::launch {

struct Request {
  Request() = default;
  // `problem` has passed CheckProblem, and its out is not empty.
  Request(const Problem& problem, const Options& options);

  // The caller's name for an input of the product.
  const char* NameOf(Role input) const {
    return (input == kLhs) != product.transposed ? "lhs" : "rhs";
  }

  Product product;
  Accesses accesses;
  bool alpha_on_device = false;  // And read by the kernel.
  bool beta_on_device = false;
  Precision precision = Precision::kFull;
  int max_multiprocessors = 0;
  bool batch_invariant = false;
};

// A reason costs nothing until it is put into words.
struct Objection {
  enum Kind : uint8_t {
    kNone,
    kInputType,
    kPrecision,
    kCluster,
    kNoInputs,
    kMajor,
    kLineOrder,
    kLineStride,
    kAlignment,
    kMap,
  };

  explicit operator bool() const { return kind != kNone; }

  Kind kind = kNone;
  Role input = kLhs;
};

Objection ObjectionOf(const Candidate& candidate, const Request& request);

// "needs lhs aligned to 16 bytes, and its address or a stride allows only 2"
std::string Text(Objection objection, const Candidate& candidate,
                 const Request& request);

}  // namespace weft::launch

#endif  // WEFT_MATMUL_LAUNCH_REQUEST_H_
