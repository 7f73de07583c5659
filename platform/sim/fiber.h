// A stack and a place in it. Boost's own fiber class unwinds a fiber that is
// dropped; these can simply be started again, as a faulty launch needs.

#ifndef WEFT_PLATFORM_SIM_FIBER_H_
#define WEFT_PLATFORM_SIM_FIBER_H_

#include <boost/context/detail/fcontext.hpp>
#include <cstddef>

namespace weft::sim {

// Where a flow of control left off.
using Context = boost::context::detail::fcontext_t;

// Leaves off at `from`, and goes on from `to`.
inline void Switch(Context& from, Context to) {
  const auto back = boost::context::detail::jump_fcontext(to, &from);
  *static_cast<Context*>(back.data) = back.fctx;
}

class Stack {
 public:
  // `number` staggers the stacks, which would otherwise share cache sets.
  explicit Stack(int number);
  Stack(const Stack&) = delete;
  Stack& operator=(const Stack&) = delete;
  ~Stack();

  // False if the host had no room.
  bool mapped() const { return memory_ != nullptr; }

  // A context that calls kBody, which must never return.
  template <void (*kBody)()>
  Context Start() const {
    return boost::context::detail::make_fcontext(
        top_, top_ - memory_, [](boost::context::detail::transfer_t back) {
          *static_cast<Context*>(back.data) = back.fctx;
          kBody();
        });
  }

 private:
  std::byte* memory_ = nullptr;
  std::byte* top_ = nullptr;
};

}  // namespace weft::sim

#endif  // WEFT_PLATFORM_SIM_FIBER_H_
