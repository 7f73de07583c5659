// The consumer's own header, at a path that Weft has too.

#ifndef RUNTIME_DEVICE_H_
#define RUNTIME_DEVICE_H_  // NOLINT(readability-identifier-naming)

namespace consumer {

inline constexpr char kArchitecture[] = "sm90";

}  // namespace consumer

#endif  // RUNTIME_DEVICE_H_
