# shellcheck shell=bash
# Runs steps, each in its own process under a time limit, and records how each
# ended. run.sh sets the variables that are only read here.
# shellcheck disable=SC2154

declare -A tally
problems=()
child=

# Gives a phase its share of the time that is left: WEIGHT of TOTAL.
begin_phase() {
  phase=$1
  phase_end=$((SECONDS + (budget - SECONDS) * $2 / $3))
  echo "== $phase"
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
step() {
  local name=$1 start=$SECONDS code=0 allowed=$((phase_end - SECONDS))
  shift
  ((allowed < limit)) || allowed=$limit
  : >"$output"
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
  record "$name" $((SECONDS - start)) "$*"
}

# record NAME SECONDS COMMAND. Names start with a letter or a digit, so a
# spreadsheet takes none for a formula.
record() {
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
