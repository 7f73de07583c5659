# The simulator's faults, silent behaviour and counts.

load("//third_party:cc.bzl", "weft_library", "weft_test")

weft_library(
    name = "rig",
    testonly = True,
    srcs = ["rig.cc"],
    hdrs = [
        "rig.h",
        "tiny_kernel.h",
    ],
    deps = [
        "//platform/sim:access",
        "//platform/sim:nvidia",
        "//runtime:simulator",
    ],
)

weft_test(
    name = "fault_test",
    srcs = [
        "barrier_cases.cc",
        "bulk_copy_cases.cc",
        "fault_test.cc",
        "memory_cases.cc",
        "warpgroup_cases.cc",
    ],
    deps = [
        ":rig",
        "@abseil-cpp//absl/strings",
    ],
)

weft_test(
    name = "behaviour_test",
    deps = [
        ":rig",
        "//platform/sim:matrix_unit",
    ],
)

weft_test(
    name = "simulator_test",
    deps = [":rig"],
)

weft_test(
    name = "mutation_test",
    deps = [
        "//matmul:core",
        "//matmul/kernels:ranged_sim",
        "//matmul/kernels:skinny_sim",
        "//matmul/kernels:strategies_sim",
        "//matmul/kernels:warpgroup_sim",
        "//runtime:simulator",
        "//tests/support:style",
        "//tests/support:trial",
        "@abseil-cpp//absl/strings",
    ],
)

weft_test(
    name = "traffic_test",
    deps = [
        "//matmul:simulator",
        "//matmul/kernels:entry",
        "//tests/support:devices",
        "//tests/support:status_matchers",
        "//tests/support:style",
        "//tests/support:trial",
    ],
)
