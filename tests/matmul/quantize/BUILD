load("//third_party:cc.bzl", "weft_library", "weft_test")

exports_files(
    ["sample.cc"],
    visibility = ["//tests/docs:__pkg__"],
)

# The manual's sample, which has only to compile.
weft_library(
    name = "sample",
    testonly = True,
    srcs = ["sample.cc"],
    deps = [
        "//matmul:core",
        "//matmul:quantize",
    ],
)

weft_test(
    name = "quantize_test",
    srcs = [
        "checks_test.cc",
        "quantize_test.cc",
    ],
    visibility = ["//bench:__pkg__"],
    deps = [
        ":sample",
        "//matmul:quantize",
        "//matmul/kernels:quantize",
        "//matmul/kernels:quantize_sim",
        "//tests/support:devices",
        "//tests/support:guarded_tensor",
        "//tests/support:recording_device",
        "//tests/support:status_matchers",
    ],
)
