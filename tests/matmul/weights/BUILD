load("//third_party:cc.bzl", "weft_library", "weft_test")

package(default_testonly = True)

weft_library(
    name = "vectors",
    srcs = ["vectors.cc"],
    hdrs = ["vectors.h"],
    data = [":vector_files"],
    deps = [
        "//matmul:weights",
        "//platform:convert",
        "@googletest//:gtest",
    ],
)

weft_library(
    name = "layers",
    srcs = ["layers.cc"],
    hdrs = ["layers.h"],
    deps = ["//matmul:weights"],
)

weft_library(
    name = "decoder",
    srcs = ["decoder.cc"],
    hdrs = ["decoder.h"],
    deps = [
        "//platform:convert",
        "@googletest//:gtest",
    ],
)

# One program, since it links no kernel and runs in a second.
weft_test(
    name = "host_test",
    srcs = [
        "import_test.cc",
        "pack_test.cc",
        "stored_test.cc",
    ],
    data = ["packed_version_1.txt"],
    deps = [
        ":decoder",
        ":layers",
        ":vectors",
        "//matmul/weights:checksum",
        "//tests/support:status_matchers",
    ],
)

weft_test(
    name = "memory_test",
    deps = [
        "//matmul:weights",
        "//tests/support:status_matchers",
    ],
)

weft_test(
    name = "product_test",
    visibility = ["//bench:__pkg__"],
    deps = [
        ":layers",
        ":vectors",
        "//matmul:core",
        "//matmul/kernels:passes",
        "//matmul/kernels:passes_sim",
        "//matmul/kernels:weight_only",
        "//matmul/kernels:weight_only_sim",
        "//tests/support:devices",
        "//tests/support:status_matchers",
    ],
)

filegroup(
    name = "vector_files",
    srcs = glob(["vectors/*.txt"]),
    visibility = ["//bench:__pkg__"],
)
