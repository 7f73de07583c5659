#include "weft/matmul/launch/request.h"

#include <cstdint>
#include <cstdlib>
#include <utility>

#include "weft/matmul/launch/overlap.h"
#include "weft/runtime/rules.h"

namespace weft::launch {
namespace {

// About where a product stops waiting for memory, so that a plan for this many
// rows is not far off for fewer or for more.
constexpr int64_t kNominalRows = 256;

// An axis of extent 1 has no stride to go by, and suits more kernels than the
// same rows would in a longer matrix. Such a product is planned as if it had
// a second row, laid out as the caller's strides say.
Product WithTwoRows(Product product, const Problem& problem) {
  Axis& rows = product.rows(product.tokens());
  if (rows.extent == 1 && problem.reads_inputs()) {
    rows.extent = 2;
    rows.strides[product.tokens()] =
        problem.lhs.strides[problem.lhs.shape.rank() - 2] % kSizeLimit;
  }
  return product;
}

// Of one element of an input.
float BytesEach(const Product& product, Role input) {
  if (!product.is_packed() || input != product.weights()) {
    return static_cast<float>(BytesOf(product.dtypes[input]));
  }
  return static_cast<float>(
             SlabLayout{product.packing.format}.Bytes(product.packing.group)) /
         (SlabLayout::kRows * SlabLayout::kDepth);
}

// The routing is not known yet, so groups are taken for a batch of their mean
// size. Fewer rows than groups leave some groups unread.
Product AsBatch(Product product) {
  Axis& cut = product.groups == Groups::Along::kDepth
                  ? product.k
                  : product.rows(product.tokens());
  Axis& groups = product.batch[0];
  if (product.groups == Groups::Along::kRows) {
    groups.extent = Min(groups.extent, cut.extent);
  }
  cut.extent = CeilDiv(cut.extent, groups.extent);
  groups.strides[kLhs] = groups.strides[kRhs] = 1;
  return product;
}

// By Activation: its instructions, for the two warps that share a scheduler.
constexpr float kActivationCycles[] = {0, 2, 60, 40, 40};

// Of out, if lanes run along `axis`.
Writing ElementWriting(const Axis& axis) {
  return std::abs(axis.strides[kOut]) > 1 ? Writing::kScattered
                                          : Writing::kByElement;
}

Writing SwappedWriting(const Product& product, const Access& out) {
  const DType dtype = product.dtypes[kOut];
  const bool has_vectors = out.vector_bytes == kWidestAccessBytes &&
                           (BytesOf(dtype) == 2 || dtype == DType::kF32);
  return has_vectors && product.m.extent > 1 ? Writing::kByRun
                                             : ElementWriting(product.m);
}

Writing WritingOf(const Product& product, const Access& out, Finish finish) {
  if (finish == Finish::kByElement) return ElementWriting(product.n);
  if (finish == Finish::kFused) return Writing::kFused;
  return IsPackable(product, Major::kK, out, /*mapped=*/false)
             ? Writing::kPacked
             : Writing::kPeeled;
}

}  // namespace

Request::Request(const Problem& problem, const Options& options)
    : product(Normalize(problem, options.batch_invariant)),
      precision(options.precision),
      max_multiprocessors(options.max_multiprocessors),
      batch_invariant(options.batch_invariant),
      workspace_bytes(batch_invariant ? 0 : options.workspace.bytes),
      tactic(options.tactic) {
  const Addresses addresses = AddressesOf(product, problem.pointers());
  accesses = batch_invariant
                 ? Accesses(WithTwoRows(product, problem), addresses)
                 : Accesses(product, addresses);
  for (int input = 0; batch_invariant && input < 2; ++input) {
    const View& view = input == product.tokens() ? problem.lhs : problem.rhs;
    for (Access& access : accesses.inputs[input]) {
      AllowForAnyBatch(view, access);
    }
  }
  writing = WritingOf(
      product, accesses.out,
      FinishOf(product, Major::kK, problem.activation, addresses[kAcc]));
  activation_cycles = kActivationCycles[static_cast<int>(problem.activation)] /
                      (product.gate == Gate::kNone ? 1.0F : 2.0F);
}

Work Request::WorkOn(const Chip& chip, bool swapped) const {
  if (!product.groups) return WorkOf(product, chip, swapped);
  Work work = WorkOf(AsBatch(product), chip, swapped);
  work.is_grouped = true;
  if (product.groups == Groups::Along::kRows && product.batches() > 1) {
    work.is_uneven[Swapped(product.tokens(), swapped)] = true;
  }
  return work;
}

Work Request::WorkOf(const Product& even, const Chip& chip,
                     bool swapped) const {
  Work work = {
      .k = even.k.extent,
      .batches = even.batches(),
      .writing = swapped ? SwappedWriting(even, accesses.out) : writing,
      .transposed_writing = swapped ? writing : Writing::kScattered,
      .activation_cycles = activation_cycles,
      .multiprocessors = chip.multiprocessors};
  if (const int limit =
          MultiprocessorLimit(chip.multiprocessors, max_multiprocessors);
      limit > 0) {
    work.multiprocessors = limit;
  }

  const auto k = static_cast<float>(work.k);
  const auto outputs =
      static_cast<float>(work.batches * even.m.extent * even.n.extent);
  work.multiply_adds = outputs * k;
  work.depth_share = k * static_cast<float>(work.batches) /
                     static_cast<float>(work.multiprocessors);
  work.memory_bytes = outputs * static_cast<float>(BytesOf(even.dtypes[kOut]));
  float matrix_bytes = 0;
  for (const Role input : {kLhs, kRhs}) {
    const Role side = Swapped(input, swapped);
    work.rows[side] = even.rows(input).extent;
    const float bytes =
        static_cast<float>(work.rows[side]) * k * BytesEach(even, input);
    matrix_bytes += bytes;
    work.memory_bytes += bytes * static_cast<float>(even.MatricesOf(input));
    work.contiguous[side] = {accesses.Of(input, Major::kK).contiguous,
                             accesses.Of(input, Major::kMn).contiguous};
  }
  work.outgrows_cache = matrix_bytes > chip.cached_bytes;
  return work;
}

Work Request::RankedWorkOn(const Chip& chip, bool swapped) const {
  if (!batch_invariant) return WorkOn(chip, swapped);
  Request nominal = *this;
  Product& fixed = nominal.product;
  fixed.rows(fixed.tokens()).extent = kNominalRows;
  fixed.batch_rank = 0;
  fixed.groups.reset();
  Work work = nominal.WorkOn(chip, swapped);
  work.writing = swapped ? Writing::kScattered : Writing::kPacked;
  work.transposed_writing = swapped ? Writing::kPacked : Writing::kScattered;
  return work;
}

}  // namespace weft::launch
