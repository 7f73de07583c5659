# The catalogue: the kernels that the planner chooses from.

load("//third_party:cc.bzl", "weft_library")

package(default_visibility = ["//visibility:public"])

weft_library(
    name = "entry",
    hdrs = ["entry.h"],
    deps = [
        "//matmul/global:spec",
        "//platform:kernel",
    ],
)

weft_library(name = "kernels")

weft_library(name = "kernels_sim")
