# The C examples. CMakeLists.txt builds the same sources against //:package.

load("@rules_cc//cc:defs.bzl", "cc_test")
load("//third_party:cc.bzl", "WARNINGS")

C23 = WARNINGS + [
    "-std=c23",
    "-pedantic",
]

cc_test(
    name = "multiply",
    size = "small",
    srcs = [
        "multiply.c",
        "support.h",
    ],
    copts = C23,
    deps = [
        "//c_api",
        "//matmul/kernels:portable",
        "//matmul/kernels:portable_sim",
    ],
)

cc_test(
    name = "quantized",
    size = "small",
    srcs = [
        "quantized.c",
        "support.h",
    ],
    copts = C23,
    deps = [
        "//c_api",
        "//matmul",
        "//matmul:simulator",
    ],
)

exports_files(glob(["*.c"]))
