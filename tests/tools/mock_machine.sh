#!/usr/bin/env bash
# A machine for the launcher to set up, inside one folder: the real list of
# packages with its paths moved there, and installers that only make files.

# Writes a program that logs its call, each argument in brackets, and runs $2.
mock() {
  mkdir -p "$(dirname "$1")"
  # shellcheck disable=SC2016
  printf '#!%s\n{ printf %%s "${0##*/} "; printf "[%%s]" "$@"; echo; } >>%q\n%s\n' \
    "$BASH" "$machine/calls" "${2:-}" >"$1"
  chmod +x "$1"
}

# Creates the last place of each row whose first package is an argument.
provide() {
  local name packages places place
  # shellcheck disable=SC2162
  while read name _ _ packages places; do
    [[ $name == [a-z]* && " $* " == *" ${packages%%,*} "* ]] || continue
    place=${places##* }
    place=${place/\$WEFT_TOOLS/${WEFT_TOOLS:-}}
    [[ $place == /* ]] || place=$machine/bin/$place
    # shellcheck disable=SC2016
    mock "$place" 'echo "java=${JAVA_HOME:-}"'
  done <"$machine/weft/third_party/packages.txt"
}

# Makes a bare machine with root, apt-get and micromamba, and sets $machine.
new_machine() {
  local tool library
  machine=$(mktemp -d "$TEST_TMPDIR/machine.XXXXXX")
  mkdir -p "$machine"/{bin,home,weft/third_party}
  cp bazelw "$machine/weft"
  sed "s| /| $machine/|g" third_party/packages.txt >"$machine/weft/third_party/packages.txt"
  for tool in bash cat chmod dirname env grep mkdir; do ln -s "$(type -P $tool)" "$machine/bin"; done
  library="machine=$machine; source $(realpath "${BASH_SOURCE[0]}")"
  mock "$machine/bin/id" 'echo 0'
  mock "$machine/bin/apt-get" "$library"'; provide "$@"'
  # shellcheck disable=SC2016
  mock "$machine/bin/micromamba" "$library"'; mkdir -p "$WEFT_TOOLS/conda-meta"; provide "$@"'
}

# Runs a command there, and sets $status, $output and the $calls that it made.
# shellcheck disable=SC2034
on_machine() {
  : >"$machine/calls"
  status=0
  output=$(env -i "HOME=$machine/home" "PATH=$machine/bin:$machine/home/.local/bin" "$@" 2>&1) || status=$?
  calls=$(<"$machine/calls")
}

bazelw() { on_machine "$machine/weft/bazelw" "$@"; }
