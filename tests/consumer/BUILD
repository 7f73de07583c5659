# A project outside Weft, built by .ci/consumers.

load("@rules_cc//cc:defs.bzl", "cc_test")

# The API and the portable kernels, with no other family.
cc_test(
    name = "app",
    size = "small",
    srcs = [
        "app.cc",
        "runtime/device.h",
    ],
    deps = [
        "@weft//matmul:core",
        "@weft//matmul/kernels:portable",
        "@weft//matmul/kernels:portable_sim",
        "@weft//runtime:simulator",
    ],
)
