# shellcheck shell=bash
# What each phase runs. run.sh and steps.sh set the variables that are only read
# here.
# shellcheck disable=SC2034,SC2154

# What matters most comes first. A weight is a share of the budget.
all_phases=(probes kernels tests sanitizer benchmark inference host_cost sustained dependent race)
declare -A weights=([probes]=3 [kernels]=4 [tests]=1 [sanitizer]=2
  [benchmark]=5 [inference]=5 [host_cost]=1 [sustained]=2 [dependent]=1 [race]=1)

ceilings=()
broken_cases=() # Each is a program followed by a case's name.
broken_kernels=()

skip() {
  outcome=skipped
  : >"$output"
  record "$1" 0 ""
}

# Runs each GoogleTest case for this device, of each program in a folder.
run_cases() {
  local program name names kernel
  for program in "$here/$1"/*; do
    step "list ${program##*/}" "$program" --gtest_list_tests "--gtest_filter=$case_filter"
    [[ $outcome == passed ]] || continue
    mapfile -t names < <(awk '/^[^ ]/ { suite = $1 } /^  / { print suite $1 }' "$output")
    ((${#names[@]})) || skip "${program##*/} has no case for $device"
    for name in "${names[@]}"; do
      step "$name" "$program" "--gtest_filter=$name"
      [[ $outcome == hung || $outcome == crashed || $outcome == failed ]] || continue
      broken_cases+=("$program" "$name")
      for kernel in "${kernels[@]}"; do
        if [[ $name =~ /(gpu|sim)_[a-z0-9]+_"$kernel"$ ]]; then broken_kernels+=("$kernel"); fi
      done
    done
  done
}

# run_products MOST FLAG... benchmarks the first MOST products, one a process,
# and gathers their rows in the phase's report.
run_products() {
  local most=$1 name names report=$out/$phase.csv row=$scratch/row.csv
  shift
  local command=("$here/bin/${program:-matmul}" "--device=$device" "${product_flags[@]}" "$@")
  step "list products" "${command[@]}" --benchmark_list_tests
  [[ $outcome == passed ]] || return 0
  mapfile -t -n "$most" names < <(sed -n 's|^\([0-9]\+/.*\)/iterations:.*|\1|p' "$output")
  for name in "${names[@]}"; do
    : >"$row"
    step "$name" "${command[@]}" "${ceilings[@]}" "--benchmark_filter=^${name%%/*}/" "--report=$row"
    [[ $outcome != out_of_time ]] || continue
    if [[ -s $report ]]; then tail -n +2 "$row"; else cat "$row"; fi >>"$report"
    grep -m 1 -E '^ *[0-9]+/[0-9]+ ' "$output" || true
    # The first process that needs a type's roofline measures it for all.
    if [[ $(<"$output") =~ Ceilings:\ ([^ ]+)\ TFLOP/s,\ ([0-9.]+) ]]; then
      ceilings=("--ceilings=${BASH_REMATCH[1]},${BASH_REMATCH[2]}")
    fi
  done
}

# Prints the flag that keeps a kernel that failed its suite from costing the
# rows of the others.
skip_broken() { (IFS=, && echo "--skip_kernels=${broken_kernels[*]}"); }

phase_probes() { run_cases probes; }
phase_kernels() { run_cases kernels; }
phase_tests() { run_cases tests; }
phase_benchmark() { run_products 0; }

phase_inference() {
  local product_flags=("--shapes=$here/inference_shapes.csv")
  if [[ $device == sim:* ]]; then product_flags=("--shapes=$here/small_inference_shapes.csv"); fi
  run_products 0
}

# sanitize TOOL NAME COMMAND...
sanitize() { step "$1 $2" compute-sanitizer --tool "$1" --error-exitcode 1 "${@:3}"; }

phase_sanitizer() {
  local tool dtype at limit=$((2 * limit))
  if [[ $device == sim:* ]] || ! command -v compute-sanitizer >/dev/null; then
    skip "compute-sanitizer needs a GPU, and to be on PATH"
    return
  fi
  # For the first three cases that broke, memcheck may name the instruction.
  for ((at = 0; at < ${#broken_cases[@]} && at < 6; at += 2)); do
    sanitize memcheck "${broken_cases[at + 1]}" "${broken_cases[at]}" "--gtest_filter=${broken_cases[at + 1]}"
  done
  local every_kernel=("$here/bin/matmul" --race --once "--shapes=$here/sanitizer_shapes.csv")
  for dtype in bf16 f32 f16; do
    for tool in memcheck racecheck; do
      sanitize "$tool" "$dtype" "${every_kernel[@]}" "--dtype=$dtype" --device=gpu:0 "$(skip_broken)"
      sanitize "$tool" "$dtype sm80" "${every_kernel[@]}" "--dtype=$dtype" --device=gpu:0/sm80
      [[ $dtype == bf16 ]] || continue
      sanitize "$tool" inference "$here/bin/matmul" --race --once \
        "--shapes=$here/small_inference_shapes.csv" --device=gpu:0 "$(skip_broken)"
    done
  done
}

phase_host_cost() {
  step "host cost" "$here/bin/host_cost" "--device=$device" \
    "--benchmark_out=$out/host_cost.json"
}

phase_sustained() {
  if [[ $device == sim:* ]]; then skip "a simulator has no speed"; else run_products 10 --sustained; fi
}

phase_dependent() { run_products 14 --dependent_launch; }

phase_race() {
  local program=race limit=$((2 * limit))
  run_products 0 --race "$(skip_broken)"
}
