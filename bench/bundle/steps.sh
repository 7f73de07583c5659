# shellcheck shell=bash
# Runs steps, each in its own process under a time limit, and records how each
# ended. run.sh sets the variables that are only read here.
# shellcheck disable=SC2004,SC2154

declare -A tally recorded lists unfinished
last_pass=
problems=()
child=

# run_pass PHASE... gives each its share of the time that is left.
run_pass() {
  local weight_left=0
  for phase; do weight_left=$((weight_left + weights[$phase])); done
  for phase; do
    phase_end=$((SECONDS + (budget - SECONDS) * weights[$phase] / weight_left))
    weight_left=$((weight_left - weights[$phase]))
    echo "== $phase"
    "phase_$phase"
  done
}

# run_phases PHASE... returns with any spare time to those that ran short.
run_phases() {
  local name again=()
  run_pass "$@"
  for name; do [[ -z ${unfinished[$name]:-} ]] || again+=("$name"); done
  last_pass=yes
  run_pass "${again[@]}"
}

# Prints how a process ended, from its CODE and the seconds it TOOK of ALLOWED.
outcome_of() {
  local code=$1 took=$2 allowed=$3
  if ((code == 0)); then
    if grep -qF '[  PASSED  ] 0 tests' "$output"; then echo skipped; else echo passed; fi
  elif ((code == 124 || (code == 137 && took >= allowed))); then
    # Only a step that had its whole limit can be said to hang.
    if ((allowed == limit)); then echo hung; else echo out_of_time; fi
  elif ((code > 128)); then
    echo crashed
  else
    echo failed
  fi
}

# step NAME COMMAND... leaves the command's text in $output and sets $outcome.
# One called "list ..." only finds other steps, and is recorded if it fails.
step() {
  local name=$1 start=$SECONDS code=0 allowed=$((phase_end - SECONDS))
  shift
  ((allowed < limit)) || allowed=$limit
  : >"$output"
  if [[ -n ${lists[$phase $name]:-} ]]; then
    outcome=passed
    echo "${lists[$phase $name]}" >"$output"
    return
  fi
  outcome=done_earlier
  [[ -z ${recorded[$phase $name]:-} ]] || return 0
  outcome=out_of_time
  if ((allowed > 0)); then
    timeout --kill-after=2 "$allowed" "$@" >"$output" 2>&1 </dev/null &
    child=$!
    wait "$child" 2>>"$output" || code=$?
    child=
    outcome=$(outcome_of "$code" $((SECONDS - start)) "$allowed")
  fi
  # A hang's time comes out of the whole budget, not out of the next steps'.
  if [[ $outcome == hung ]]; then
    phase_end=$((phase_end + limit < budget ? phase_end + limit : budget))
  fi
  if [[ $outcome == out_of_time && -z $last_pass ]]; then
    unfinished[$phase]=yes
  elif [[ $outcome == passed && $name == list\ * ]]; then
    lists[$phase $name]=$(<"$output")
  else
    record "$name" $((SECONDS - start)) "$*"
  fi
}

# record NAME SECONDS COMMAND. Names start with a letter or a digit, so a
# spreadsheet takes none for a formula.
record() {
  [[ -z ${recorded[$phase $1]:-} ]] || return 0
  recorded[$phase $1]=yes
  printf '%s,"%s",%s,%d\n' "$phase" "${1//\"/\"\"}" "$outcome" "$2" >>"$out/steps.csv"
  tally[$phase $outcome]=$((${tally[$phase $outcome]:-0} + 1))
  case $outcome in failed | crashed | hung) problems+=("$outcome: $phase $1") ;; esac
  [[ $outcome != out_of_time || -s $output ]] || return 0
  printf '%-8s %3d s  %s\n' "$outcome" "$2" "$1"
  {
    printf '\n==== %s %s: %s, at %(%T)T\n$ %s\n' "$phase" "$1" "$outcome" -1 "$3"
    head --bytes=32K "$output"
  } >>"$out/log.txt"
}

# summarize PHASE... fails if a step did, or if none passed.
summarize() {
  local name ending counts
  echo "== summary after $SECONDS s; reports are in $out"
  for name; do
    counts=
    for ending in passed failed crashed hung skipped out_of_time; do
      if [[ -n ${tally[$name $ending]:-} ]]; then counts+=", ${tally[$name $ending]} $ending"; fi
    done
    echo "$name: ${counts#, }"
  done
  ((${#problems[@]} == 0)) || { printf '%s\n' "${problems[@]}" && return 1; }
  [[ ${!tally[*]} == *passed* ]] || { echo "Nothing passed." && return 1; }
}
