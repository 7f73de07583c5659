# Programs to read and run. Each checks its own result, so each is also a test.

load("@rules_cc//cc:defs.bzl", "cc_test")
load("//third_party:cc.bzl", "WARNINGS")

cc_test(
    name = "quickstart",
    size = "small",
    srcs = ["quickstart.cc"],
    copts = WARNINGS,
    deps = [
        "//matmul",
        "//matmul:simulator",
        "//runtime:status",
    ],
)

exports_files(
    ["quickstart.cc"],
    visibility = ["//tests/docs:__pkg__"],
)
