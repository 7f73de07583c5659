#include "weft/matmul/launch/cost_model.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "weft/runtime/rules.h"

namespace weft::launch {
namespace {

// For one multiprocessor.
constexpr double kSharedBytesPerCycle = 128;
constexpr double kL2BytesPerCycle = 47;
constexpr double kAccessesPerCycle = 16;  // With their address arithmetic.
constexpr double kElementWritesPerCycle = 4;
constexpr double kPackedWritesPerCycle = 24;
constexpr double kMemoryLatencyCycles = 700;
constexpr int kSectorBytes = 32;  // The least that memory delivers.

double MultiplyAddsPerCycle(const Spec& spec) {
  const int bytes = spec.ElementBytes();
  if (spec.IsWarpgroup()) return 4096.0 / bytes;
  const bool matrix = spec.blueprint.tile == TileKind::kWarpMatrix;
  if (matrix && (bytes < 4 || spec.input.tf32)) return 2048.0 / bytes;
  // At full width a matrix unit has the rate of plain FMAs, and comes closer.
  return (matrix ? 512.0 : 384.0) / spec.SumBytes();
}

// Each partition reads its own rows of both stages from shared memory.
double MultiplyCycles(const Spec& spec) {
  const Shape block = spec.blueprint.block;
  const Shape partition = spec.PartitionShape();
  const double read_bytes = 1.0 * spec.blueprint.partitions.Count() *
                            (partition.m + partition.n) * block.k *
                            spec.ElementBytes();
  return std::max(
      1.0 * block.m * block.n * block.k / MultiplyAddsPerCycle(spec),
      read_bytes / kSharedBytesPerCycle);
}

double Clipped(int64_t extent, int block) {
  return static_cast<double>(Min<int64_t>(extent, block));
}

// The share of whole blocks' extent that is not padding.
double Filled(int64_t extent, int64_t blocks, int block) {
  return extent == 0 ? 1
                     : static_cast<double>(extent) /
                           (static_cast<double>(blocks) * block);
}

}  // namespace

KernelModel::KernelModel(const Spec& spec, const LoadedKernel& kernel)
    : spec_(&spec),
      multiprocessors_(kernel.device->info().multiprocessors),
      resident_blocks_(kernel.resident_blocks),
      max_blocks_(MaxBlocks(kernel.device->info(), kernel.kernel->info)),
      multiply_cycles_(MultiplyCycles(spec)) {}

Estimate KernelModel::Cover(const Product& product, const Accesses& accesses,
                            int max_multiprocessors) const {
  const Blueprint& blueprint = spec_->blueprint;
  const Shape block = blueprint.block;
  const Grid cluster = blueprint.cluster;
  Estimate estimate = {
      .places = {product.batches(),
                 CeilDiv(product.m.extent, block.m * cluster.m),
                 CeilDiv(product.n.extent, block.n * cluster.n)}};
  const auto [batches, rows, cols] = estimate.places;
  const int64_t blocks = batches * rows * cols * cluster.Count();
  const int64_t steps = CeilDiv(product.k.extent, block.k);

  // Blocks spread over the chip before they share a multiprocessor, so only a
  // small grid keeps to a part of it.
  const bool capped =
      max_multiprocessors > 0 && max_multiprocessors < multiprocessors_;
  const int resident =
      capped ? Min(resident_blocks_,
                   max_multiprocessors / cluster.Count() * cluster.Count())
             : resident_blocks_;
  const bool persistent = capped || spec_->IsSpecialized();
  estimate.blocks = Min<int64_t>(blocks, persistent ? resident : max_blocks_);

  const int used = Min(resident, multiprocessors_);
  const auto waves = static_cast<double>(CeilDiv(blocks, used));
  // Waits for memory are shared among the stages and blocks that overlap.
  const double latency =
      kMemoryLatencyCycles / std::min(waves, 1.0 * resident / used);
  const double step =
      std::max({multiply_cycles_,
                LoadCycles(product, accesses, kLhs) +
                    LoadCycles(product, accesses, kRhs),
                (latency + multiply_cycles_) / blueprint.stages});
  const double fill = spec_->IsSpecialized() ? latency / waves : latency;
  estimate.cycles = waves * (fill + static_cast<double>(steps) * step +
                             WriteCycles(product, accesses));
  estimate.busy = static_cast<double>(blocks) / (waves * multiprocessors_) *
                  Filled(product.m.extent, rows * cluster.m, block.m) *
                  Filled(product.n.extent, cols * cluster.n, block.n) *
                  Filled(product.k.extent, steps, block.k);
  return estimate;
}

BlockOrder KernelModel::Order(const Estimate& estimate) const {
  const Blueprint& blueprint = spec_->blueprint;
  // Blocks that share an L2 cache should cover a square.
  const double area = Clipped(estimate.blocks, resident_blocks_) /
                      spec_->architecture.chiplets * blueprint.block.m *
                      blueprint.block.n;
  const int64_t band_rows =
      std::lround(std::sqrt(area) / (blueprint.block.m * blueprint.cluster.m));
  return BlockOrder::Snake(estimate.places, Max<int64_t>(1, band_rows));
}

// Padding costs instructions but no traffic.
double KernelModel::LoadCycles(const Product& product, const Accesses& accesses,
                               Role input) const {
  const Side side = input == kLhs ? Side::kLhs : Side::kRhs;
  const Operand& operand = spec_->OperandOf(side);
  const Shape block = spec_->blueprint.block;
  const int rows = input == kLhs ? block.m : block.n;
  const int element_bytes = spec_->ElementBytes();
  const int fetched_bytes = accesses.Of(input, operand.major).contiguous
                                ? element_bytes
                                : kSectorBytes;
  const double traffic = Clipped(product.rows(input).extent, rows) * block.k *
                         fetched_bytes /
                         (spec_->Sharers(side) * kL2BytesPerCycle);
  if (operand.copy == Copy::kTensorMap) return traffic;
  const double copies = 1.0 * rows * block.k * element_bytes /
                        Max(element_bytes, operand.vector_bytes);
  return std::max(traffic, copies / kAccessesPerCycle);
}

double KernelModel::WriteCycles(const Product& product,
                                const Accesses& accesses) const {
  const Blueprint& blueprint = spec_->blueprint;
  const bool packed =
      blueprint.writer != Writer::kElement &&
      IsPackable(product, accesses.out, blueprint.writer == Writer::kTensorMap);
  return Clipped(product.m.extent, blueprint.block.m) *
         Clipped(product.n.extent, blueprint.block.n) /
         (packed ? kPackedWritesPerCycle : kElementWritesPerCycle);
}

}  // namespace weft::launch
