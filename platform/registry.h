// Lists that the linker assembles: a program holds just the kernels it links.

#ifndef WEFT_PLATFORM_REGISTRY_H_
#define WEFT_PLATFORM_REGISTRY_H_

namespace weft {

// A namespace-scope object of this type adds its value to the list of all T.
// The list is complete when main starts. Hidden, so that two shared libraries
// that each hold Weft keep their own.
template <class T>
class __attribute__((visibility("hidden"))) Registered {
 public:
  explicit Registered(const T& value) noexcept : value_(value), next_(first_) {
    first_ = this;
  }
  Registered(const Registered&) = delete;
  Registered& operator=(const Registered&) = delete;

  const T& value() const { return value_; }

  template <class Visitor>
  static void ForEach(Visitor visit) {
    for (const Registered* at = first_; at != nullptr; at = at->next_) {
      visit(at->value_);
    }
  }

 private:
  static inline const Registered* first_ = nullptr;

  T value_;
  const Registered* next_;
};

}  // namespace weft

#endif  // WEFT_PLATFORM_REGISTRY_H_
