// Stands in for the CUDA runtime and driver, so that the GPU device can be run
// on a machine that has neither. GPU 0 is an H100 and GPU 1 an sm86 part.

#ifndef WEFT_TESTS_RUNTIME_FAKE_CUDA_H_
#define WEFT_TESTS_RUNTIME_FAKE_CUDA_H_

#include <cstdint>
#include <string>
#include <vector>

namespace weft::test {

// The GPU whose context is current in this thread, or -1.
int& CurrentGpu();

// Whether this thread's next cudaGetLastError would report an error.
bool HasLastError();

// A pointer to one of these is described as its value says.
enum class FakeMemory : uint8_t {
  kReachable,
  kPageable,
  kUnknown,
  kAfterFault
};

// Takes this thread's calls so far, each as "<gpu>: <call> <arguments>".
std::vector<std::string> TakeCudaCalls();

}  // namespace weft::test

#endif  // WEFT_TESTS_RUNTIME_FAKE_CUDA_H_
