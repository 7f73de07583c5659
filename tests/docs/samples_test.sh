#!/usr/bin/env bash
# Every C, C++ or Starlark sample in the given pages must come from one of the given
# sources. White space may differ, and a blank line may stand for lines left out.
set -euo pipefail

pages=() sources=()
squeeze() { tr -d '[:space:]'; }
for file; do
  if [[ $file == *.md ]]; then pages+=("$file"); else sources+=("$(squeeze <"$file")"); fi
done

# Whether the arguments all appear, in order, in one source.
is_compiled() {
  local rest paragraph
  for rest in "${sources[@]}"; do
    for paragraph; do
      [[ $rest == *"$paragraph"* ]] || continue 2
      rest=${rest#*"$paragraph"}
    done
    return 0
  done
  return 1
}

# Prints a line for each sample: where it starts, and its squeezed paragraphs.
samples() {
  awk '/^ *```/ && open { print text; open = 0; next }
       tolower($0) ~ /^ *``` *(c|cc|cpp|c\+\+|cuda|hip|starlark) *$/ { open = 1; text = FILENAME ":" FNR " "; next }
       open { gsub(/[ \t\r]/, ""); text = text ($0 == "" ? " " : $0) }' "$@"
}

check() {
  local words status=0
  while read -ra words; do
    is_compiled "${words[@]:1}" && continue
    echo "${words[0]}: this sample is in none of the SOURCES of tests/docs/BUILD." && status=1
  done < <(samples "$@")
  return $status
}

[[ $(samples "${pages[@]}") ]] || { echo "No sample was found." && exit 1; }
# shellcheck disable=SC2016  # The backquotes are Markdown.
if printf '```cpp\n#include\n\nNoSuchCall();\n```\n' | check - >/dev/null; then
  echo "A made-up sample was accepted." && exit 1
fi
check "${pages[@]}"
