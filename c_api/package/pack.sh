#!/usr/bin/env bash
# Packs an archive that works wherever it is unpacked:
# pack.sh ARCHIVE LIBRARY HEADER PKG_CONFIG_FILE CMAKE_FILE
# shellcheck disable=SC2016  # $ORIGIN is for the loader.
set -euo pipefail

stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
lib=$stage/weft/lib
install -Ds -t "$lib" "$2"
install -Dm644 -t "$stage/weft/include" "$3"
install -Dm644 -t "$lib/pkgconfig" "$4"
install -Dm644 -t "$lib/cmake/weft" "$5"

# An installed Abseil is linked as shared libraries, which the user may lack.
ldd "$2" | awk '$1 ~ /^libabsl/ { print $3 }' | while read -r library; do
  install -D -t "$lib/weft" "$library"
  patchelf --set-rpath '$ORIGIN' "$lib/weft/${library##*/}"
done
patchelf --set-rpath '$ORIGIN/weft' "$lib/libweft.so"

tar -czf "$1" -C "$stage" --sort=name --mtime=2000-01-01 --owner=0 --group=0 --numeric-owner weft
