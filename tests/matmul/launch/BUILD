load("@rules_shell//shell:sh_test.bzl", "sh_test")
load("//tests/support:long_run.bzl", "LONG_RUN")
load("//third_party:cc.bzl", "FOR_SHARED_LIBRARY", "weft_binary", "weft_library", "weft_test")

package(default_testonly = True)

# The catalogue, for the GPU and for the simulator.
EVERY_KERNEL = [
    "//matmul",
    "//matmul:simulator",
]

weft_test(
    name = "checks_test",
    deps = [
        "//matmul:simulator",
        "//matmul/launch:overlap",
        "//tests/support:guarded_tensor",
        "//tests/support:recording_device",
        "//tests/support:status_matchers",
    ],
)

weft_library(
    name = "made_up",
    hdrs = ["made_up.h"],
    deps = ["//matmul:problem"],
)

weft_test(
    name = "planner_test",
    srcs = [
        "features_test.cc",
        "planner_test.cc",
        "tactics_test.cc",
    ],
    deps = [
        ":made_up",
        "//matmul:simulator",
        "//matmul:tuning",
        "//matmul:weights",
        "//matmul/global:shared_plan",
        "//matmul/launch:product",
        "//matmul/launch:search",
        "//matmul/launch:tuning_key",
        "//tests/support:recording_device",
        "//tests/support:status_matchers",
    ],
)

weft_test(
    name = "kernel_test",
    size = "large",
    srcs = [],
    env = LONG_RUN,
    shard_count = 4,
    visibility = ["//bench:__pkg__"],
    deps = EVERY_KERNEL + ["//tests/support:kernel_suite"],
)

weft_test(
    name = "call_test",
    size = "large",
    srcs = [
        "call_test.cc",
        "fast_f32_test.cc",
        "grouped_test.cc",
        "quantized_test.cc",
        "split_test.cc",
    ],
    env = LONG_RUN,
    visibility = ["//bench:__pkg__"],
    deps = EVERY_KERNEL + [
        "//matmul:quantize",
        "//tests/support:devices",
        "//tests/support:known_faults",
        "//tests/support:status_matchers",
        "//tests/support:trial",
    ],
)

weft_test(
    name = "tuning_test",
    data = ["tuning_version_1.txt"],
    deps = [
        ":made_up",
        "//matmul:simulator",
        "//matmul:tune",
        "//tests/support:status_matchers",
        "//tests/support:trial",
    ],
)

weft_library(
    name = "random_case",
    srcs = ["random_case.cc"],
    hdrs = ["random_case.h"],
    deps = ["//tests/support:case"],
)

weft_test(
    name = "property_test",
    size = "large",
    env = LONG_RUN,
    visibility = ["//bench:__pkg__"],
    deps = EVERY_KERNEL + [
        ":random_case",
        "//tests/support:devices",
        "//tests/support:status_matchers",
        "//tests/support:trial",
        "@abseil-cpp//absl/flags:flag",
        "@abseil-cpp//absl/flags:parse",
    ],
)

weft_library(
    name = "blas",
    srcs = ["blas.cc"],
    deps = ["//matmul:simulator"],
    alwayslink = True,
)

weft_binary(
    name = "libweft_blas.so",
    linkshared = True,
    deps = FOR_SHARED_LIBRARY + [":blas"],
)

[sh_test(
    name = "netlib_%sgemm_test" % precision,
    size = "large",
    srcs = ["netlib_test.sh"],
    args = [
        "$(rootpath :libweft_blas.so)",
        precision,
    ],
    data = [":libweft_blas.so"],
    env = LONG_RUN,
) for precision in [
    "s",
    "d",
]]

weft_binary(
    name = "libweft_whole.so",
    linkshared = True,
    deps = FOR_SHARED_LIBRARY + EVERY_KERNEL + [":blas"],
)

sh_test(
    name = "symbols_test",
    size = "small",
    srcs = ["symbols_test.sh"],
    args = ["$(rootpath :libweft_whole.so)"],
    data = [":libweft_whole.so"],
)
