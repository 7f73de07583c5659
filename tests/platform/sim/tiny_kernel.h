// What the simulator's test kernels are written with.

#ifndef WEFT_TESTS_PLATFORM_SIM_TINY_KERNEL_H_
#define WEFT_TESTS_PLATFORM_SIM_TINY_KERNEL_H_

#include <cstdint>

#include "weft/platform/registry.h"
#include "weft/platform/sim/fault.h"
#include "weft/platform/sim/nvidia_sm90.h"

namespace weft::sim {

using Arch = Sm90;

// A kernel's parameters.
struct Scene {
  static constexpr int kWords = 4096;
  static constexpr int kBoxBytes = 1024;

  // `words` as rows of 64 16-bit items, in swizzled boxes of 8 rows.
  TensorMap map;
  int32_t* words;
  bool faulty;
};

using Body = void (*)(const Scene& scene);

struct Grid {
  int threads = 32;
  int blocks = 1;
  int cluster_blocks = 1;
  int shared_bytes = 16384;
  bool dependent = false;
};

// A kernel that is right until Scene::faulty is set.
struct FaultCase {
  const char* name;
  Rule rule;
  const char* instruction;  // The fault names it, at its line.
  Grid grid;
  Body body;
};

// Registers a case, whose body follows. The last arguments fill in its Grid.
#define FAULT_CASE(name, rule, instruction, ...)              \
  void name(const Scene& scene);                              \
  const Registered<FaultCase> k##name(                        \
      {#name, Rule::rule, instruction, {__VA_ARGS__}, name}); \
  void name(const Scene& scene)

// Two mbarriers, and 8 KiB aligned for any swizzle.
inline SharedAddress Full() { return Arch::SharedBase(); }
inline SharedAddress Empty() { return Arch::SharedBase() + 8; }
inline SharedAddress Stage() {
  return {RoundUp(Arch::SharedBase().bytes + 16, 1024)};
}

inline int Tid() { return Arch::ThreadIndex(); }

// The whole cluster calls this.
inline void InitBarriers(int full_arrivals, int empty_arrivals = 1) {
  if (Tid() == 0) {
    Arch::InitBarrier(Full(), full_arrivals);
    Arch::InitBarrier(Empty(), empty_arrivals);
    Arch::FenceBarrierInit();
  }
  Arch::SyncCluster();
}

// Starts loading the first box into Stage().
inline void StartLoad(const Scene& scene, int expected = Scene::kBoxBytes) {
  Arch::ArriveExpecting(Full(), expected);
  Arch::LoadBox(Stage(), scene.map, {}, Full());
}

}  // namespace weft::sim

#endif  // WEFT_TESTS_PLATFORM_SIM_TINY_KERNEL_H_
