// Takes one product through the benchmark: plan, run, check, then count or
// time.

#ifndef WEFT_BENCH_MEASURE_H_
#define WEFT_BENCH_MEASURE_H_

#include <optional>
#include <vector>

#include "weft/bench/ceilings.h"
#include "weft/bench/entrants.h"
#include "weft/bench/report/row.h"
#include "weft/bench/rig.h"

namespace weft::bench {

struct Settings {
  Selection selection;
  bool plan_only = false;
  bool once = false;
  bool sustained = false;
  Ceilings ceilings;
};

// Returns a row for each kernel, fastest first, or one that says why none ran.
// Errors go into the rows, so that they cost no other product.
std::vector<Row> Measure(const Rig& rig, const Product& product,
                         const Settings& settings);

}  // namespace weft::bench

#endif  // WEFT_BENCH_MEASURE_H_
