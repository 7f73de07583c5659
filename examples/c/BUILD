# The C example. CMakeLists.txt builds the same source against //:package.

load("@rules_cc//cc:defs.bzl", "cc_test")
load("//third_party:cc.bzl", "WARNINGS")

cc_test(
    name = "multiply",
    size = "small",
    srcs = ["multiply.c"],
    copts = WARNINGS + [
        "-std=c99",
        "-pedantic",
    ],
    deps = [
        "//c_api",
        "//matmul/kernels:portable",
        "//matmul/kernels:portable_sim",
    ],
)

exports_files(["multiply.c"])
