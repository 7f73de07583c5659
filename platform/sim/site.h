// The source line of a simulated instruction.

#ifndef WEFT_PLATFORM_SIM_SITE_H_
#define WEFT_PLATFORM_SIM_SITE_H_

namespace weft::sim {

// As a last parameter, `Site site = {}` is the caller's line.
struct Site {
  constexpr Site(const char* path = __builtin_FILE(),
                 int number = __builtin_LINE())
      : file(path), line(number) {}

  const char* file;
  int line;
};

}  // namespace weft::sim

#endif  // WEFT_PLATFORM_SIM_SITE_H_
