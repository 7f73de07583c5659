# shellcheck shell=bash
# Assertions for the shell tests.

# run CODE COMMAND... must exit with CODE. Its text goes to the file `printed`.
run() {
  local code=0
  "${@:2}" >printed 2>&1 || code=$?
  ((code == $1)) || { cat printed && echo "FAILED: exit $code, not $1, from ${*:2}" && exit 1; }
}

# has FILE PATTERN...
has() {
  local pattern
  for pattern in "${@:2}"; do
    grep -qE -e "$pattern" "$1" || { cat "$1" && echo "FAILED: $1 lacks $pattern" && exit 1; }
  done
}
