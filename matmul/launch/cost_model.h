// How one kernel would cover a product, and roughly how long it would take.
// docs/planner.md gives the reasoning. The times serve to rank plans and no
// more: no rate has been fitted to a measurement.

#ifndef WEFT_MATMUL_LAUNCH_COST_MODEL_H_
#define WEFT_MATMUL_LAUNCH_COST_MODEL_H_

#include <array>
#include <cstdint>

#include "weft/matmul/global/block_order.h"
#include "weft/matmul/global/spec.h"
#include "weft/matmul/launch/chip.h"

namespace weft::launch {

// The best way in which a kernel's sums could leave.
enum class Writing : uint8_t {
  kPacked,     // In vectors, if the kernel packs.
  kPeeled,     // The same, with the ends of each row peeled off.
  kFused,      // With an acc, an activation or a gate, if the kernel fuses.
  kByElement,  // A warp's lanes write neighbours.
  kByRun,      // Each lane writes whole vectors to a sector of its own.
  kScattered,  // The same, but by element.
};

// A product in one orientation, as far as its cost depends on it.
struct Work {
  std::array<int64_t, 2> rows = {};  // Of lhs and of rhs: m and n.
  int64_t k = 0;
  int64_t batches = 1;
  std::array<std::array<bool, 2>, 2> contiguous = {};  // By input and Major.
  Writing writing = Writing::kByElement;
  Writing transposed_writing =
      Writing::kByElement;      // For a packed writer that transposes.
  float activation_cycles = 0;  // What each sum costs its lane on top.
  float multiply_adds = 0;
  float depth_share = 0;   // k times the batches, over the multiprocessors.
  float memory_bytes = 0;  // If each were moved once.
  bool outgrows_cache = false;  // Do the inputs of one matrix of out?
  int multiprocessors = 0;      // That it may use.
  bool is_grouped = false;
  std::array<bool, 2> is_uneven = {};  // Whether `rows` is the mean of groups.
};

// How k is cut.
struct Parts {
  int in_cluster() const { return 1 << cluster_shift; }
  int count() const { return in_workspace << cluster_shift; }

  int cluster_shift = 0;
  int in_workspace = 1;
};

inline constexpr int kClusterShifts = 4;

// What a kernel makes of some work, however k is cut. A tile is one block of
// out.
struct Cover {
  BlockOrder::Extent places;
  int64_t tiles = 0;
  int64_t steps = 0;
  float step_cycles = 0;
  float tile_outputs = 0;
  float memory_cycles = 0;
  // No cut takes less, where the kernel writes out and where it writes parts.
  float least_cycles = 0;
  float least_cycles_to_workspace = 0;
};

// How it is launched.
struct Schedule {
  BlockOrder order;
  int64_t blocks = 0;
  int64_t part_steps = 0;
  double busy = 0;  // Plan::modelled_busy.
};

class KernelModel {
 public:
  // `resident_blocks` is by cluster shift, and 0 where there is no such launch.
  KernelModel(const Chip& chip, const Spec& spec,
              const std::array<int, kClusterShifts>& resident_blocks);

  // Of lhs, which is 0, or of rhs, for a whole cluster.
  int place_rows(int side) const { return place_rows_[side]; }
  // With every multiprocessor full, and no padding.
  float cycles_per_multiply_add() const { return cycles_per_multiply_add_; }
  // A bound on Cycles plus any reduction, which is quicker than a cover.
  float LeastCycles(const Work& work, bool has_workspace) const;
  // How long a tile waits for each step if nothing else holds it up.
  float step_wait_cycles() const { return step_wait_cycles_; }

  Cover CoverOf(const Work& work, std::array<bool, 2> repacks) const;
  // What a cluster takes to add up a tile, beyond the cover's least.
  float ClusterCycles(int cluster_shift) const;
  // Of the product's kernel, without its launch. Here and below, the work's
  // multiprocessors are enough for one cluster.
  float Cycles(const Work& work, const Cover& cover, Parts parts) const;
  Schedule ScheduleOf(const Work& work, const Cover& cover, Parts parts,
                      int64_t max_blocks) const;

 private:
  // Where a launch's blocks can be.
  struct Room {
    int multiprocessors = 0;
    int blocks_each = 0;
  };

  Room RoomFor(const Work& work, Parts parts) const;
  int64_t BusiestTiles(int64_t tiles, Room room) const;
  Writing WritingOf(const Work& work) const;
  // To out, or to the workspace if there is no `work` to finish.
  float WriteCycles(float outputs, const Work* work) const;

  const Chip* chip_;
  const Spec* spec_;
  Shape block_;
  Grid cluster_;
  std::array<int, 2> place_rows_;
  std::array<int, 2> majors_;
  std::array<Room, kClusterShifts> rooms_;
  int rings_;
  int teams_;
  bool specialized_;
  bool packs_;
  bool fuses_;
  bool transposes_;
  std::array<float, 2> row_cycles_;  // For L2 to send one row of a step.
  float scattering_;  // By which that grows if each element takes a sector.
  float multiply_cycles_;  // These three are of one step.
  float copy_cycles_;
  float step_wait_cycles_;
  float refill_cycles_;  // Between one tile and the next.
  float lane_share_;     // Of a tile's outputs.
  float write_share_;    // Of a tile's writing, what holds up the other tiles.
  float cycles_per_multiply_add_;
  float reread_bytes_;  // For each multiply-add, where inputs outgrow L2.
};

}  // namespace weft::launch

#endif  // WEFT_MATMUL_LAUNCH_COST_MODEL_H_
