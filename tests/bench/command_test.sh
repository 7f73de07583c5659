#!/usr/bin/env bash
# Runs //bench:matmul as a user does.
set -euo pipefail
# shellcheck source=tests/bench/expect.sh
source tests/bench/expect.sh

matmul=$PWD/bench/matmul faulty=$PWD/tests/bench/faulty_matmul host_cost=$PWD/bench/host_cost
inference=$PWD/bench/bundle/small_inference_shapes.csv
mkdir "$TEST_TMPDIR/runfiles" && cd "$TEST_TMPDIR"
sim=("$matmul" --device=sim:sm90)

# Relative paths are the user's under `bazel run`, and an unsupported row costs only itself.
printf '%s\r\n' 'Name;Class;Batch;M;N;K;Trans A' 'experts;grouped;4;8;8;8;1' '=layer;;1;136;264;200;0' >shapes.csv
run 0 env --chdir=runfiles "BUILD_WORKING_DIRECTORY=$PWD" "${sim[@]}" --shapes=shapes.csv --report=report.csv
has printed '1/2 experts .*unsupported: .*grouped' '2/2 =layer .* ok +wgmma' '^1 ok, 1 unsupported$'
has report.csv '^name,class,device,kernel,instruction,status,modelled_busy,us,peer_us,' \
  "^'=layer,mid,sim:sm90,[^,]+,wgmma,ok,0\.[0-9]+,,," '^experts,grouped,sim:sm90,,,unsupported,'

run 0 "${sim[@]}" --shape=65536x65536x65536 --explain --report=report.csv
has report.csv ',wgmma,planned,'

run 0 "${sim[@]}" --list_kernels
mv printed kernels
run 0 "${sim[@]}" --shape=16x24x32 --layout=tn --batch=2 --dtype=f16 --race --report=race.csv
has printed '\(chosen\)'
has race.csv ',wgmma,ok,[^,]+,,,' ',fma,ok,[^,]+,,,'
forced=$(awk -F, '$5 == "fma" { print $4; exit }' race.csv)
has kernels "^$forced$"
run 0 "${sim[@]}" --shape=16x24x32 --layout=tn --dtype=f16 "--kernel=$forced"
has printed " ok +fma .* $forced$"

# Every kind of product, on every kernel that accepts it.
for architecture in sm90 sm80 gfx942; do
  run 0 "$matmul" "--device=sim:$architecture" "--shapes=$inference" --race --report=kinds.csv
  has printed '^[0-9]+ ok$'
  has kinds.csv '^int4_decode,[^,]+,[^,]+,[^,]+_int4_.*,int4,bf16,128,' '^fast_f32,.*_terms_.*,ok,' \
    '^experts_fp8,grouped,.*,ok,.*,e4m3,,,block,swiglu,stacked,'
done
while IFS=: read -r variant flags; do
  # shellcheck disable=SC2086 # Several flags.
  run 0 "${sim[@]}" --shape=9x48x160 $flags
  has printed "^$variant on sim:sm90" '^1 ok$'
done <<'CASES'
int8w f16 32:--dtype=int8w --activations=f16 --group=32
e4m3 block geglu interleaved:--dtype=e4m3 --scaling=block --gate=geglu --pairs=interleaved --experts=3
f32 fast:--dtype=f32 --precision=fast
CASES
run 0 "${sim[@]}" --benchmark_filter=experts
has printed '4\*24x128x128 nt +bf16 +ok'
run 0 "${sim[@]}" --dtype=mxfp4 --explain
has printed '^mxfp4 bf16 32 on' '^4 planned$'

run 0 env CUDA_VISIBLE_DEVICES=-1 HIP_VISIBLE_DEVICES=-1 "$matmul" --shape=8x8x8
has printed 'no GPU' '^Using sim:sm90' 'on sim:sm90' '^1 ok$'

run 0 "$host_cost" --device=sim:sm90 --benchmark_list_tests
has printed '^MakePlan'

while read -r message flags; do
  # shellcheck disable=SC2086 # Several flags.
  run 2 "${sim[@]}" $flags
  has printed "$message"
done <<'CASES'
not.MxNxK --shape=8x8
not.both --shape=8x8x8 --shapes=shapes.csv
go.with.--shape --layout=nn
none.of.bf16 --dtype=int3
scaling.goes.with --scaling=row
not.both --shape=8x8x8 --batch=2 --experts=2
pairs.columns.up --shape=8x9x8 --gate=swiglu
i32.offset --shape=4611686018427387904x8x8 --experts=4 --explain
ceilings.takes --shape=8x8x8 --ceilings=bf16=798
no.kernel."absent" --kernel=absent
neither.like.gpu:0 --device=cpu
sm75 --device=sim:sm75
is.no.flag 8x8x8
too.slow.to.simulate --shape=8192x8192x8192
over.16.GiB --shape=1000000x1000000x1
cannot.write --shape=8x8x8 --report=absent/report.csv
No.space.left --shape=8x8x8 --report=/dev/full
would.overwrite --shapes=shapes.csv --report=./shapes.csv
takes.none.of.--report --sweep=sweep.csv --report=report.csv
takes.none.of.*--sustained --sweep=sweep.csv --sustained
matches.no.product --benchmark_filter=absent
CASES
has shapes.csv '^experts'

run 1 "$faulty" --device=sim:sm90 --shape=8x8x8 --kernel=idle --report=report.csv
has report.csv ',idle,[a-z]+,wrong,.*64 of 64 outputs are wrong'
