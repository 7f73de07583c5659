#!/bin/bash
# Runs netlib's level-3 BLAS tester for SGEMM or DGEMM against a library that
# multiplies on the simulator. Usage: netlib_test.sh LIBRARY s|d
set -euo pipefail

library=$(realpath "$1")
routine=${2^^}GEMM
testers=(/usr/lib/*/blas/xblat3"$2")
if [[ ! -x ${testers[0]} ]]; then
  echo "netlib's testers are missing: install libblas-test, as ./bazelw test does." >&2
  exit 1
fi

sizes=(0 1 7 65)
if [[ -v WEFT_LONG_RUN ]]; then sizes=(0 1 2 3 5 9 33 65); fi
# Every m, n and k, with 3 operations on each input, 3 alphas and 3 betas.
calls=$((${#sizes[@]} ** 3 * 81))

cd "$TEST_TMPDIR"
# In order: the report and its unit, no snapshot, do not stop at a failure, test
# bad arguments, the tester's usual threshold, sizes, alphas, betas, routines.
printf '%s\n' "'report'" 7 "'snapshot'" -1 F F T 16.0 \
  "${#sizes[@]}" "${sizes[*]}" 3 '0.0 1.0 0.7' 3 '0.0 1.0 1.3' "$routine  T" |
  LD_PRELOAD=$library "${testers[0]}" >output
cat report output

# The tester exits 0 whatever it finds, and would also pass on the system's BLAS.
grep -Eq "$routine +PASSED THE TESTS OF ERROR-EXITS" report
grep -Eq "$routine +PASSED THE COMPUTATIONAL TESTS \( *$calls CALLS\)" report
grep -qx "calls received: $calls" output
