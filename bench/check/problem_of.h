// A product in the terms of the public API.

#ifndef WEFT_BENCH_CHECK_PROBLEM_OF_H_
#define WEFT_BENCH_CHECK_PROBLEM_OF_H_

#include "weft/bench/input/product.h"
#include "weft/matmul/problem.h"

namespace weft::bench {

// The pointers are a Workload's, or null for planning.
Problem ProblemOf(const Product& product, const Pointers& pointers = {});

}  // namespace weft::bench

#endif  // WEFT_BENCH_CHECK_PROBLEM_OF_H_
