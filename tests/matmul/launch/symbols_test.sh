#!/bin/bash
# A shared library that holds Weft must export none of Weft's own functions or
# kernels, or a second such library would call into the first.
set -euo pipefail

nm --demangle --defined-only "$1" >"$TEST_TMPDIR/held"
grep -q 'weft::Matmul(' "$TEST_TMPDIR/held"
nm --demangle --defined-only --dynamic "$1" >"$TEST_TMPDIR/exported"
! grep 'weft::' "$TEST_TMPDIR/exported"
