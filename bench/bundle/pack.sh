#!/usr/bin/env bash
# Packs the bundle: pack.sh ARCHIVE [FOLDER/ FILE...]...
set -euo pipefail

archive=$1
shift
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
root=$stage/weft-bundle
mkdir -p "$root/lib"

for argument; do
  if [[ $argument == */ ]]; then
    folder=$root/$argument
    mkdir -p "$folder"
  elif [[ $argument == *.sh || $argument == *.csv || $argument == *.txt ]]; then
    cp "$argument" "$folder"
  else
    strip -o "$folder/${argument##*/}" "$argument"
    # Every machine has the C library, and a GPU's has its vendor's.
    ldd "$argument" | awk '$1 ~ /^lib(benchmark|absl|gtest|gmock|stdc|gcc_s)/ { print $3 }' |
      xargs -r install -st "$root/lib"
  fi
done

# The programs hold the same kernels, which a window this wide stores once.
tar --create --file="$archive" --directory="$stage" --sort=name \
  --use-compress-program="xz --threads=1 --lzma2=preset=1,dict=64MiB" \
  --mtime=2000-01-01 --owner=0 --group=0 --numeric-owner --mode=u+w weft-bundle
bytes=$(stat --format=%s "$archive")
((bytes < 40 << 20)) || { echo "The bundle has $bytes bytes, which is over 40 MiB." >&2 && exit 1; }
