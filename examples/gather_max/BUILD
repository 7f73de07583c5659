# A kernel of one's own. This folder builds unchanged in any project that
# depends on Weft.

load("@rules_cc//cc:defs.bzl", "cc_library", "cc_test")
load("@weft//third_party:cc.bzl", "WARNINGS")
load("@weft//third_party:kernel.bzl", "weft_kernel")

cc_library(
    name = "params",
    hdrs = ["gather_max.h"],
    deps = ["@weft//matmul/global:view"],
)

weft_kernel(
    name = "gather_max",
    src = "gather_max.cc",
    deps = [
        ":params",
        "@weft//matmul/global:engine",
        "@weft//matmul/global:validate",
    ],
)

cc_test(
    name = "gather_max_test",
    size = "small",
    srcs = ["gather_max_test.cc"],
    copts = WARNINGS,
    deps = [
        ":gather_max",
        ":gather_max_sim",
        "@weft//platform:convert",
        "@weft//runtime",
        "@weft//runtime:simulator",
        "@weft//runtime:status",
    ],
)

exports_files(glob(["*.cc"]) + ["BUILD"])
