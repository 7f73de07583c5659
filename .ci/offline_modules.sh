#!/usr/bin/env bash
# Bazel modules made of what is installed, so that bzlmod runs with no registry.

# Makes the module $1, from the folder $2 if given.
make_module() {
  local folder=$modules/$1 dependency
  mkdir -p "$folder"
  [[ -z ${2:-} ]] || cp -rL "$2/." "$folder"
  rm -f "$folder"/{MODULE.bazel,WORKSPACE}
  echo "module(name = '$1')" >"$folder/MODULE.bazel"
  for dependency in bazel_skylib platforms rules_cc rules_license rules_python; do
    [[ $dependency == "$1" ]] || echo "bazel_dep(name = '$dependency')" >>"$folder/MODULE.bazel"
  done
  module_flags+=("--override_module=$1=$folder")
}

# Fills the folder $1, and sets `module_flags` to use it. `bazel` must have built
# a WORKSPACE that uses Weft. Abseil is conda-forge's, which is current.
make_offline_modules() {
  local modules=$1 external embedded name
  external=$(bazel info --noenable_bzlmod output_base)/external
  embedded=$(bazel info --noenable_bzlmod install_base)
  module_flags=(--lockfile_mode=off "--registry=file://$modules")

  # shellcheck disable=SC2154  # The caller's checkout.
  PKG_CONFIG_PATH=$(dirname "$("$root/bazelw" locate new-abseil)") \
    bazel query --noenable_bzlmod --noshow_progress @abseil-cpp//:installed >/dev/null
  for name in abseil-cpp bazel_skylib boost.context rules_cc rules_python; do
    make_module $name "$external/$name"
  done

  make_module platforms "$embedded/platforms"
  echo "use_repo(use_extension('//host:extension.bzl', 'host_platform'), 'host_platform')" \
    >>"$modules/platforms/MODULE.bazel"

  # Bazel's own tools name these, but a C++ build never reads them.
  for name in apple_support buildozer protobuf rules_java rules_license rules_proto zlib; do
    make_module $name
  done
}
