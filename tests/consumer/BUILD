# A project outside Weft, built by .ci/consumers.

load("@rules_cc//cc:defs.bzl", "cc_binary")

# The API and the portable kernels, with no other family.
cc_binary(
    name = "app",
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
