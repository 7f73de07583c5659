# What Weft is timed against, put together from the peer's calls.

load("//third_party:cc.bzl", "weft_library")
load("//third_party:kernel.bzl", "weft_kernel")

weft_library(
    name = "baselines",
    srcs = ["baselines.cc"],
    hdrs = ["baselines.h"],
    visibility = ["//bench:users"],
    deps = [
        ":calls",
        ":gate_pass",
        "//bench:rig",
        "//bench/check:workload",
        "//bench/input:variant",
    ],
)

weft_library(
    name = "calls",
    srcs = ["calls.cc"],
    hdrs = ["calls.h"],
    deps = [
        "//bench/check:workload",
        "//bench/input:routing",
        "//bench/peer:interface",
    ],
)

weft_library(
    name = "gate_pass",
    srcs = ["gate_pass.cc"],
    hdrs = ["gate_pass.h"],
    deps = [
        ":gate_arguments",
        ":gate_kernel",
        ":gate_kernel_sim",
        "//bench/input:product",
        "//matmul/global:pass_arguments",
        "//runtime:device",
    ],
)

weft_library(
    name = "gate_arguments",
    hdrs = ["gate_arguments.h"],
    deps = [
        "//matmul/global:activation",
        "//matmul/global:divisor",
        "//platform:numeric",
    ],
)

weft_kernel(
    name = "gate_kernel",
    src = "gate_kernel.cc",
    deps = [
        ":gate_arguments",
        "//matmul/global:activate",
        "//matmul/global:pass_items",
    ],
)
