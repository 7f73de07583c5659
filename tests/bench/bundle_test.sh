#!/usr/bin/env bash
# Rehearses the bundle on a simulator, unpacked away from the build.
set -euo pipefail
# shellcheck source=tests/bench/expect.sh
source tests/bench/expect.sh

tar -xf bench/weft-bundle.tar.xz -C "$TEST_TMPDIR"
cd "$TEST_TMPDIR"
rehearse=(weft-bundle/run.sh --device=sim:sm90)
printf '%s\n' name,m,n,k one,8,8,8 'two words,8,16,8' three,8,8,16 >shapes.csv

# Each packed test program starts, and has cases to rehearse.
for program in weft-bundle/*/*_test; do
  run 0 "$program" --gtest_list_tests
  has printed sim_sm90
done

# The tests find their data. The others take minutes.
mkdir slow && mv weft-bundle/tests/* slow && mv slow/product_test weft-bundle/tests
run 0 "${rehearse[@]}" --phases=tests,inference --out=kinds
has printed '^tests: [0-9]+ passed$' '^inference: 19 passed$'
has kinds/inference.csv '^name,.*,baseline,' '^experts_int4,grouped,.*,ok,'

# A crash costs the benchmark one row.
mv weft-bundle/bin/matmul weft-bundle/bin/real
cat >weft-bundle/bin/matmul <<'MOCK'
#!/usr/bin/env bash
[[ $* != *filter=^2/* ]] || kill -SEGV $$
exec "${0%/*}/real" "$@"
MOCK
chmod +x weft-bundle/bin/matmul
run 1 "${rehearse[@]}" --phases=sanitizer,benchmark,race --shapes=shapes.csv --out=first
has printed '^benchmark: 2 passed, 1 crashed$' '^crashed: benchmark 2/two words$' '^sanitizer: 1 skipped$'
has first/benchmark.csv '^name,' '^one,.*,ok,' '^three,.*,ok,'
has first/race.csv '^two words,.*,fma,ok,' '^two words,.*,wgmma,ok,'
run 2 "${rehearse[@]}" --out=first
has printed 'already holds'

# A hang, a crash and a failure cost the tests one row each.
rm weft-bundle/probes/*
cat >weft-bundle/probes/mock <<'MOCK'
#!/usr/bin/env bash
case $1 in
  --gtest_list_tests) printf 'sim_sm90.\n' && printf '  %s  # GetParam()\n' hangs crashes fails skips passes ;;
  *hangs) exec sleep 1000 ;;
  *crashes) kill -ABRT $$ ;;
  *fails) echo the reason && exit 1 ;;
  *skips) echo '[  PASSED  ] 0 tests.' ;;
esac
MOCK
chmod +x weft-bundle/probes/mock
printf '#!/bin/sh\n' >weft-bundle/bin/matmul
run 1 "${rehearse[@]}" --phases=probes --limit=3 --out=second
has second/steps.csv 'hangs",hung,' 'crashes",crashed,' 'fails",failed,' 'skips",skipped,' 'passes",passed,'
has second/log.txt '^the reason$'

# The budget ends a run, and what it left out is listed.
run 1 "${rehearse[@]}" --phases=probes --budget=2 --out=third
has printed '^probes: [0-9]+ out_of_time$' '^Nothing passed'

# A phase that overran its share gets the time that others left, and repeats no step.
cat >weft-bundle/probes/mock <<'MOCK'
#!/usr/bin/env bash
case $1 in
  --gtest_list_tests) printf '%s\n' sim_sm90. '  first' '  slow' '  last' ;;
  *slow) [[ -e slept ]] || { touch slept && exec sleep 1000; } ;;
esac
MOCK
rm weft-bundle/{kernels,tests}/*
cp weft-bundle/bin/matmul weft-bundle/kernels/
run 0 "${rehearse[@]}" --phases=probes,kernels,benchmark,sustained --budget=20 --out=spare
has printed '^probes: 3 passed$'

# On a GPU a kernel that fails its suite goes to the sanitizer and stays out of
# the race, and the roofline is measured once. Every program here is a mock.
rm -f weft-bundle/kernels/* weft-bundle/bin/*
mkdir tools
cat >tools/mock <<'MOCK'
#!/usr/bin/env bash
echo "${0##*/} $*" >>"$TEST_TMPDIR/calls"
case $* in
  *--list_kernels) printf '%s\n' good bad ;;
  --gtest_list_tests*) printf '%s\n' Suite. '  Passes/gpu_sm90_good' '  Passes/gpu_sm90_bad' ;;
  --gtest_filter=*_bad) exit 1 ;;
  *--benchmark_list_tests) printf '%s/iterations:1/manual_time\n' 1/one 2/two ;;
  *filter=^1/*) echo 'Ceilings: bf16=798.0,e4m3=1400.0 TFLOP/s, 3.000 TB/s' ;;
esac
MOCK
chmod +x tools/mock
for copy in weft-bundle/{kernels/suite,bin/matmul,bin/race} tools/{compute-sanitizer,nvidia-smi}; do
  cp tools/mock "$copy"
done
run 1 env "PATH=$PWD/tools:$PATH" weft-bundle/run.sh --phases=kernels,sanitizer,inference,sustained,race --out=fourth
has calls '^compute-sanitizer --tool memcheck .*/suite --gtest_filter=Suite.Passes/gpu_sm90_bad$' \
  '^compute-sanitizer --tool racecheck .* --once .*--skip_kernels=bad$' \
  '^compute-sanitizer --tool memcheck .*/small_inference_shapes.csv' \
  '^matmul --device=gpu:0 --shapes=[^ ]*/inference_shapes.csv --ceilings' \
  '^matmul .*--sustained --ceilings=bf16=798.0,e4m3=1400.0,3.000 --benchmark_filter=\^2/' \
  '^race .*--race --skip_kernels=bad --ceilings'
