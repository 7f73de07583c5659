#!/usr/bin/env bash
# What ./bazelw installs, refuses and runs, on mock machines.
set -euo pipefail
source tests/tools/mock_machine.sh

fail() {
  printf '%s: %s\n-- output\n%s\n-- calls\n%s\n' "$case" "$1" "$output" "$calls"
  exit 1
}
exited() { ((status == $1)) || fail "exit status $status, not $1"; }
said() { [[ $output == *"$1"* ]] || fail "did not say '$1'"; }
called() { for text; do [[ $calls == *"$text"* ]] || fail "no call has '$text'"; done; }
never_called() { for text; do [[ $calls != *"$text"* ]] || fail "a call has '$text'"; done; }

test_a_bare_machine_is_set_up_once() {
  bazelw run //bench:matmul -- 'two words' ''
  exited 0
  said 'missing: bazel g++'
  called 'apt-get [update]' '[libabsl-dev]' 'micromamba [create]' '[bazel=7.7.1]' '[cuda-nvcc-tools='
  called '[run][//bench:matmul][--][two words][]'
  never_called amdhip clang-tidy
  bazelw test //...
  called '[test][//...]'
  never_called apt-get micromamba
}

test_plain_bazel_works_afterwards() {
  on_machine "WEFT_TOOLS=$machine/my tools" "$machine/weft/bazelw" version
  on_machine bazel build 'two words'
  said "java=$machine/my tools/lib/jvm"
  called "[--output_user_root=$machine/my tools/share/bazel][build][two words]"
  on_machine bazel --version
  called 'bazel-real [--version]'
}

test_rocm_adds_only_its_own_packages() {
  bazelw version
  never_called nvcc amdhip
  bazelw build --config rocm //...
  called '[libamdhip64-dev]' 'micromamba [install]' '[rocm-device-libs='
  never_called nvcc libabsl
  bazelw build //...
  never_called micromamba
}

test_the_last_vendor_before_program_arguments_counts() {
  bazelw run --config=rocm --config=nogpu //bench:matmul -- --config=cuda
  exited 0
  never_called nvcc amdhip
}

test_an_installed_toolkit_is_used() {
  mock "$machine/cuda/bin/nvcc"
  on_machine "CUDA_HOME=$machine/cuda" "$machine/weft/bazelw" build //...
  called cuda-cuobjdump
  never_called cuda-nvcc
}

test_a_suitable_bazel_is_used() {
  mock "$machine/bin/bazel" 'echo bazel 7.4.1'
  bazelw test //...
  called 'bazel [test]'
  never_called bazel=
}

test_an_unsuitable_bazel_is_left_alone() {
  mock "$machine/bin/bazel" 'echo bazel 4.2.3'
  bazelw test //...
  called bazel-real
  on_machine bazel
  said 4.2.3
}

test_without_root_the_command_is_named() {
  mock "$machine/bin/id" 'echo 1000'
  bazelw test //...
  exited 1
  never_called apt-get micromamba bazel
  on_machine bash -c "${output##*sudo }"
  bazelw test //...
  exited 0
}

test_without_micromamba_the_command_is_named() {
  rm "$machine/bin/micromamba"
  bazelw test //...
  exited 1
  said 'micromamba create'
  never_called apt-get
}

test_without_apt_the_packages_are_named() {
  rm "$machine/bin/apt-get"
  bazelw test //...
  exited 1
  said 'equivalents of: g++'
}

test_a_failed_install_stops_the_build() {
  mock "$machine/bin/micromamba" 'exit 1'
  bazelw test //...
  exited 1
  said 'micromamba failed'
  mock "$machine/bin/micromamba"
  bazelw test //...
  exited 1
  said 'bazel is still missing'
}

test_bazels_status_is_returned() {
  bazelw install cuda
  mock "$machine/home/.cache/weft/tools/bin/bazel-real" 'exit 3'
  bazelw test //...
  exited 3
}

test_unknown_names_are_refused() {
  bazelw install metal
  exited 1
  said "not 'metal'"
  bazelw locate nvcc
  exited 1
  said './bazelw install cuda'
  never_called apt-get
}

for case in $(compgen -A function test_); do
  new_machine
  $case
  echo "ok $case"
done
