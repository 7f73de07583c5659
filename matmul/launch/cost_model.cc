#include "weft/matmul/launch/cost_model.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include "weft/matmul/launch/step_cost.h"

namespace weft::launch {
namespace {

// From one barrier through a chain of multiplies to the next.
constexpr float kLeastStepCycles = 160;
// With this many, writing is limited by issue and no longer by latency.
constexpr float kMostWritingLanes = 256;

// What memory would lose if only one multiprocessor were asking.
constexpr float kIdleMemoryShare = 0.25F;
// What it loses if a product with few rows reads its long operand again.
constexpr int kMostTokens = 128;
constexpr float kRereadWeights = 1.5F;
// A long run is limited by power, some of which idle multiprocessors hand on.
constexpr int kLongRunTiles = 8;
constexpr float kIdlePowerShare = 0.5F;

// What one output costs the lane that writes it, by Writing.
constexpr float kWritingCycles[] = {8, 24, 20, 48, 56, 96};

// A cluster meets, sends its parts, and adds them one after another.
constexpr float kClusterMeetingCycles = 600;
constexpr float kClusterPartCycles = 200;
constexpr float kClusterOutputsPerCycle = 8;

// Registers hold one step on its way, and a ring all but one.
int StepsInFlight(const Spec& spec) {
  return spec.Uses(Copy::kRegisters) || spec.Uses(Copy::kLoop)
             ? 1
             : Max(1, spec.blueprint.stages - 1);
}

}  // namespace

KernelModel::KernelModel(const Chip& chip, const Spec& spec,
                         const std::array<int, kClusterShifts>& resident_blocks)
    : chip_(&chip),
      spec_(&spec),
      block_{spec.blueprint.block.m, spec.blueprint.block.n, spec.StepDepth()},
      cluster_(spec.blueprint.cluster),
      place_rows_{block_.m * cluster_.m, block_.n * cluster_.n},
      majors_{static_cast<int>(spec.blueprint.lhs.major),
              static_cast<int>(spec.blueprint.rhs.major)},
      rings_(spec.Rings()),
      teams_(spec.blueprint.teams),
      specialized_(spec.IsSpecialized()),
      packs_(spec.blueprint.writer != Writer::kElement),
      fuses_(spec.FusesPacked()),
      transposes_(packs_ && spec.OutMajor() == Major::kMn),
      row_cycles_{RowCycles(spec, Side::kLhs), RowCycles(spec, Side::kRhs)},
      scattering_(kSectorBytes / Float(spec.ElementBytes())),
      multiply_cycles_(MultiplyCycles(chip, spec)),
      copy_cycles_(CopyCycles(spec, Side::kLhs) + CopyCycles(spec, Side::kRhs)),
      step_wait_cycles_(std::max(
          chip.latency_cycles / Float(StepsInFlight(spec)), kLeastStepCycles)),
      // Only a producer that holds no values loads ahead into the next tile.
      refill_cycles_(specialized_ && !spec.Uses(Copy::kRegisters)
                         ? 0
                         : chip.latency_cycles),
      lane_share_(Float(spec.blueprint.loop.depth_splits) /
                  Float(spec.ConsumerThreads())) {
  // Large clusters strand some multiprocessors.
  const int blocks_each = CeilDiv(resident_blocks[0], chip.multiprocessors);
  for (int shift = 0; shift < kClusterShifts; ++shift) {
    rooms_[shift] = {CeilDiv(resident_blocks[shift], blocks_each), blocks_each};
  }
  // Only a warpgroup's multiplies leave the issue slots to a neighbour's
  // writing.
  write_share_ = spec.IsWarpgroup()
                     ? 0
                     : std::min(1.0F, 1 / (lane_share_ * kMostWritingLanes));
  if (spec.blueprint.pipeline == Pipeline::kSimple) {
    step_wait_cycles_ += copy_cycles_ + multiply_cycles_;
  }
  const float area = Float(block_.m) * Float(block_.n);
  cycles_per_multiply_add_ =
      Overlapped(multiply_cycles_, copy_cycles_) / (area * Float(block_.k));
  reread_bytes_ = 2 * Float(spec.ElementBytes()) /
                  std::sqrt(area * Float(resident_blocks[0]) * Float(rings_));
}

// Either one tile takes all of k, or some split has to be added up.
float KernelModel::LeastCycles(const Work& work, bool has_workspace) const {
  const float area = Float(block_.m * block_.n);
  const float memory = work.memory_bytes * chip_->cycles_per_memory_byte;
  const float spread = Float(Max<int64_t>(work.rows[0], place_rows_[0])) *
                       Float(Max<int64_t>(work.rows[1], place_rows_[1])) *
                       work.depth_share * cycles_per_multiply_add_;
  const float whole = area * Float(work.k) * cycles_per_multiply_add_;
  const float split = BesideMemory(spread, memory);
  const float write = WriteCycles(area / 4, &work);
  float least = BesideMemory(std::max(spread, whole), memory) + write;
  if (rooms_[1].multiprocessors > 0) {
    least = std::min(least, split + write + ClusterCycles(1));
  }
  if (has_workspace) {
    least = std::min(
        least, split + chip_->pass_cycles + WriteCycles(area / 4, nullptr));
  }
  return chip_->latency_cycles + least;
}

Cover KernelModel::CoverOf(const Work& work,
                           std::array<bool, 2> repacks) const {
  const auto [m, n] = work.rows;
  Cover cover = {.places = {work.batches, CeilDiv(m, place_rows_[0]),
                            CeilDiv(n, place_rows_[1])},
                 .steps = CeilDiv(work.k, block_.k)};
  cover.tiles = work.batches * cover.places.rows * cover.places.cols;
  float readers = Float(m < n ? cover.places.rows : cover.places.cols);
  // On average, an uneven group leaves half of its last place empty.
  for (const int side : {0, 1}) {
    if (!work.is_uneven[side]) continue;
    const float places = std::max(
        1.0F, Float(work.rows[side]) / Float(place_rows_[side]) + 0.5F);
    readers = places;
    cover.tiles =
        std::llround(Float(work.batches * (side == 0 ? cover.places.cols
                                                     : cover.places.rows)) *
                     places);
    (side == 0 ? cover.places.rows : cover.places.cols) =
        std::llround(std::ceil(places));
  }
  cover.tiles *= cluster_.Count();
  const float rows = Float(m) / Float(cover.places.rows * cluster_.m);
  const float cols = Float(n) / Float(cover.places.cols * cluster_.n);
  const auto row_cycles = [&](int input) {
    const bool dense = repacks[input] || work.contiguous[input][majors_[input]];
    return row_cycles_[input] * (dense ? 1 : scattering_);
  };
  const float fetch_cycles = rows * row_cycles(0) + cols * row_cycles(1);
  cover.step_cycles =
      Overlapped(multiply_cycles_, std::max(fetch_cycles, copy_cycles_));
  // Lanes that hold padding are of no help in writing the rest.
  cover.tile_outputs = (Float(block_.m) + rows) * (Float(block_.n) + cols) / 4;
  const float reread_bytes =
      work.outgrows_cache ? work.multiply_adds * reread_bytes_ : 0;
  cover.memory_cycles =
      std::max(work.memory_bytes, reread_bytes) * chip_->cycles_per_memory_byte;
  // Weights that several blocks need must outlast their own stream in L2.
  if (Min(m, n) <= kMostTokens) {
    cover.memory_cycles *=
        1 + (kRereadWeights - 1) * std::min(1.0F, readers - 1);
  }
  const float spread =
      chip_->latency_cycles +
      BesideMemory(Float(cover.tiles) * Float(cover.steps) * cover.step_cycles /
                       Float(work.multiprocessors),
                   cover.memory_cycles);
  cover.least_cycles = spread + WriteCycles(cover.tile_outputs, &work);
  cover.least_cycles_to_workspace =
      spread + WriteCycles(cover.tile_outputs, nullptr);
  return cover;
}

// The busiest multiprocessor is held up by the rate at which it takes steps,
// or else by the time that each round of tiles takes from start to end. The
// first wait for memory and the last tile's way out overlap with nothing.
float KernelModel::Cycles(const Work& work, const Cover& cover,
                          Parts parts) const {
  const Room room = RoomFor(work, parts);
  const int64_t tiles = BusiestTiles(cover.tiles * parts.count(), room);
  const float steps = Float(CeilDiv(cover.steps, parts.count()));
  const float rounds = Float(CeilDiv(tiles, room.blocks_each * teams_));
  const float tail =
      ClusterCycles(parts.cluster_shift) +
      WriteCycles(cover.tile_outputs, parts.in_workspace > 1 ? nullptr : &work);
  const float streaming = Float(tiles) * steps * cover.step_cycles +
                          Float(tiles - 1) * write_share_ * tail;
  // The first step's wait is the refill.
  const float stall =
      Overlapped(cover.step_cycles, step_wait_cycles_) - cover.step_cycles;
  // A cluster adds up in its stages, so nothing is loaded meanwhile.
  const float refill =
      parts.cluster_shift > 0 ? chip_->latency_cycles : refill_cycles_;
  const float waiting =
      rounds * (steps * cover.step_cycles + std::max(0.0F, steps - 1) * stall) +
      (rounds - 1) * (tail + refill);
  const float idle = 1 - Float(cover.tiles * parts.count()) /
                             (Float(tiles) * Float(work.multiprocessors));
  const float pace = tiles >= kLongRunTiles ? 1 - kIdlePowerShare * idle : 1;
  // Clusters that start together also add up together, and then ask for
  // nothing.
  const float memory = cover.memory_cycles * (1 + kIdleMemoryShare * idle) +
                       (rounds - 1) * ClusterCycles(parts.cluster_shift);
  return chip_->latency_cycles + tail +
         BesideMemory(pace * std::max(streaming, waiting), memory);
}

Schedule KernelModel::ScheduleOf(const Work& work, const Cover& cover,
                                 Parts parts, int64_t max_blocks) const {
  const Room room = RoomFor(work, parts);
  const int cluster_blocks = cluster_.Count() * parts.in_cluster();
  const int resident =
      Max(1, room.multiprocessors * room.blocks_each / cluster_blocks) *
      cluster_blocks;
  const bool persistent = specialized_ || work.is_grouped ||
                          work.multiprocessors < chip_->multiprocessors;
  const int64_t tiles = cover.tiles * parts.count();
  Schedule schedule = {
      // Real routing may make more tiles than the model's.
      .blocks = Min(CeilDiv(tiles, rings_) * (work.is_grouped ? 2 : 1),
                    persistent ? resident : max_blocks),
      .part_steps = CeilDiv(cover.steps, parts.count())};

  // Tiles that run together and share an L2 cache should cover a square.
  const float area = Float(Min<int64_t>(schedule.blocks, resident) * rings_) *
                     Float(block_.m) * Float(block_.n) /
                     Float(spec_->architecture.chiplets << parts.cluster_shift);
  BlockOrder::Extent places = cover.places;
  places.batches *= parts.in_workspace;
  schedule.order = BlockOrder::Snake(
      places, Max(1L, std::lround(std::sqrt(area) / Float(place_rows_[0]))));

  const auto real = [](int64_t value) { return static_cast<double>(value); };
  const double offered = real(chip_->multiprocessors) *
                         real(BusiestTiles(tiles, room)) * block_.m * block_.n;
  schedule.busy = real(work.batches * work.rows[0] * work.rows[1]) / offered;
  if (work.k > 0) {
    schedule.busy *= real(work.k) / real(schedule.part_steps * block_.k);
  }
  return schedule;
}

// Blocks spread over the chip before they share a multiprocessor, so only a
// small grid keeps to a part of it.
KernelModel::Room KernelModel::RoomFor(const Work& work, Parts parts) const {
  const Room whole = rooms_[parts.cluster_shift];
  if (work.multiprocessors == chip_->multiprocessors) return whole;
  const int cluster_blocks = cluster_.Count() * parts.in_cluster();
  return {Min(whole.multiprocessors,
              work.multiprocessors / cluster_blocks * cluster_blocks),
          1};
}

int64_t KernelModel::BusiestTiles(int64_t tiles, Room room) const {
  return Min(tiles, CeilDiv(tiles, room.multiprocessors * rings_) * rings_);
}

Writing KernelModel::WritingOf(const Work& work) const {
  if (transposes_ && work.transposed_writing <= Writing::kPeeled) {
    return work.transposed_writing;
  }
  const bool can =
      work.writing == Writing::kFused ? fuses_ : packs_ && !transposes_;
  return can ? work.writing : Max(work.writing, Writing::kByElement);
}

float KernelModel::WriteCycles(float outputs, const Work* work) const {
  const Writing writing =
      work == nullptr ? Writing::kByElement : WritingOf(*work);
  return outputs * lane_share_ *
         (kWritingCycles[static_cast<int>(writing)] +
          (work == nullptr ? 0 : work->activation_cycles));
}

float KernelModel::ClusterCycles(int cluster_shift) const {
  if (cluster_shift == 0) return 0;
  return kClusterMeetingCycles +
         Float(1 << cluster_shift) * kClusterPartCycles +
         Float(block_.m * block_.n) / kClusterOutputsPerCycle;
}

}  // namespace weft::launch
