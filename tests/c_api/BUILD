load("//third_party:cc.bzl", "weft_library", "weft_test")

weft_library(
    name = "fixture",
    testonly = True,
    hdrs = ["fixture.h"],
    deps = [
        "//c_api",
        "//platform:convert",
        "@googletest//:gtest",
    ],
)

weft_test(
    name = "c_api_test",
    srcs = [
        "c_api_test.cc",
        "extras_test.cc",
        "options_test.cc",
        "weights_test.cc",
    ],
    deps = [
        ":fixture",
        "//c_api:arguments",
        "//c_api:boundary",
        "//c_api:device",
        "//matmul:simulator",
        "//tests/support:recording_device",
    ],
)
