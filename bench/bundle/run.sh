#!/usr/bin/env bash
# Checks and benchmarks Weft on this machine's GPU within a time budget. Every
# step has its own process and time limit, and reports are written as it goes.
#
#   --device=gpu:0   or a simulator such as sim:sm90, to rehearse
#   --budget=540     seconds for the whole run
#   --limit=30       seconds after which one step counts as hung
#   --out=FOLDER     for the reports; by default a new one here
#   --phases=A,B     some of probes, kernels, tests, sanitizer, benchmark,
#                    inference, host_cost, sustained, dependent and race
#   --shapes=FILE    products to benchmark instead of shapes.csv
#   --dtype=bf16     their input type
set -euo pipefail

here=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
# shellcheck source=bench/bundle/steps.sh
source "$here/steps.sh"
# shellcheck source=bench/bundle/phases.sh
source "$here/phases.sh"

refuse() { echo "Error: $*" >&2 && exit 2; }

device=gpu:0 budget=540 limit=30 dtype=bf16 shapes='' phases=("${all_phases[@]}")
printf -v out 'weft-report-%(%Y%m%d-%H%M%S)T' -1
for flag; do
  case $flag in
    --device=?* | --budget=?* | --limit=?* | --out=?* | --shapes=?* | --dtype=?*)
      flag=${flag#--}
      printf -v "${flag%%=*}" %s "${flag#*=}"
      ;;
    --phases=?*) IFS=, read -ra phases <<<"${flag#*=}" ;;
    --help) sed -n '2,/^set /s/^# \?//p' "${BASH_SOURCE[0]}" && exit ;;
    *) refuse "\"$flag\" is no flag; see --help" ;;
  esac
done
[[ $budget,$limit =~ ^[1-9][0-9]{0,5},[1-9][0-9]{0,5}$ ]] ||
  refuse "--budget and --limit take whole seconds, from 1 to 999999"
for name in "${phases[@]}"; do
  [[ -n $name && -n ${weights[$name]:-} ]] || refuse "\"$name\" is none of the phases: ${all_phases[*]}"
done
[[ ! -e $out/steps.csv ]] || refuse "$out already holds a run's reports"

case $device in
  sim:*) case_filter="*sim_${device#sim:}*" ;;
  gpu:0) case_filter='*gpu*' shapes=${shapes:-$here/shapes.csv} ;;
  *) refuse "the tests use gpu:0; choose a card with CUDA_VISIBLE_DEVICES or HIP_VISIBLE_DEVICES" ;;
esac

# The toolkit's folder is for cuBLASLt, which not every installer registers.
export LD_LIBRARY_PATH=$here/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}:${CUDA_HOME:-/usr/local/cuda}/lib64
ulimit -c 0

# A missing GPU or a bad shapes file ends the run here, with its own message.
listed=$(timeout --kill-after=2 "$limit" "$here/bin/matmul" "--device=$device" \
  "--dtype=$dtype" "--shapes=$shapes" --list_kernels) || refuse "the benchmark did not start on $device"
mapfile -t kernels <<<"$listed"

mkdir -p -- "$out"
# The tests read their data from the working directory.
out=$(realpath -- "$out")
[[ -z $shapes ]] || shapes=$(realpath -- "$shapes")
cd "$here/data"
product_flags=("--dtype=$dtype" "--shapes=$shapes")

scratch=$(mktemp -d)
output=$scratch/output
monitor=
trap 'kill $child $monitor 2>/dev/null || true; rm -rf "$scratch"' EXIT
trap 'exit 130' INT TERM
echo phase,step,outcome,seconds >"$out/steps.csv"

{
  date
  uname -a
  sha256sum "$here/bin/matmul"
  for tool in 'nvidia-smi -q' 'nvcc --version' 'rocm-smi --showallinfo'; do
    # shellcheck disable=SC2086 # A program and its flag.
    timeout 10 $tool || true
  done
} >"$out/log.txt" 2>&1
if [[ $device == gpu:* ]] && command -v nvidia-smi >/dev/null; then
  nvidia-smi --format=csv --loop-ms=500 \
    --query-gpu=timestamp,index,clocks.sm,clocks.mem,power.draw,temperature.gpu >"$out/clocks.csv" 2>&1 &
  monitor=$!
fi

run_phases "${phases[@]}"
summarize "${phases[@]}"
