#!/usr/bin/env bash
# Rehearses the bundle on a simulator, unpacked away from the build.
set -euo pipefail
# shellcheck source=tests/bench/expect.sh
source tests/bench/expect.sh

tar -xzf bench/weft-bundle.tar.gz -C "$TEST_TMPDIR"
cd "$TEST_TMPDIR"
rehearse=(weft-bundle/run.sh --device=sim:sm90)
printf '%s\n' name,m,n,k one,8,8,8 'two words,8,16,8' three,8,8,16 >shapes.csv

# Each packed test program starts, and has cases both for a GPU and to rehearse.
for program in weft-bundle/*/*_test; do
  run 0 "$program" --gtest_list_tests
  has printed sim_sm90
done

# A crash costs the benchmark one row.
mv weft-bundle/bin/matmul weft-bundle/bin/real
cat >weft-bundle/bin/matmul <<'MOCK'
#!/usr/bin/env bash
[[ $* != *filter=^2/* ]] || kill -SEGV $$
exec "${0%/*}/real" "$@"
MOCK
chmod +x weft-bundle/bin/matmul
run 1 "${rehearse[@]}" --phases=sanitizer,benchmark,race --shapes=shapes.csv --out=first
has printed '^benchmark: 3 passed, 1 crashed$' '^crashed: benchmark 2/two words$' '^sanitizer: 1 skipped$'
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
run 0 "${rehearse[@]}" --phases=probes --budget=4 --out=third
has third/steps.csv 'hangs",out_of_time,' 'passes",out_of_time,0$'
