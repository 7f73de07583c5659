load("//third_party:cc.bzl", "weft_library", "weft_test")

weft_test(
    name = "rules_test",
    deps = [
        "//runtime:architecture_choice",
        "//tests/support:recording_device",
        "//tests/support:status_matchers",
    ],
)

# It defines every CUDA function that the runtime calls, so the linker takes
# nothing from the real library.
weft_library(
    name = "fake_cuda",
    testonly = True,
    srcs = select({
        "//platform:gpu_cuda": ["fake_cuda.cc"],
        "//conditions:default": [],
    }),
    hdrs = ["fake_cuda.h"],
    deps = [
        "//platform/hip:toolkit",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/types:span",
    ],
    alwayslink = True,
)

weft_test(
    name = "gpu_test",
    srcs = select({
        "//platform:gpu_cuda": ["gpu_test.cc"],
        "//conditions:default": ["not_cuda_test.cc"],
    }),
    deps = [
        ":fake_cuda",
        "//runtime",
        "//tests/support:status_matchers",
    ],
)
