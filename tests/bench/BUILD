load("@rules_shell//shell:sh_test.bzl", "sh_test")
load("//third_party:cc.bzl", "weft_binary", "weft_library", "weft_test")

weft_library(
    name = "host_peer",
    testonly = True,
    hdrs = ["host_peer.h"],
    deps = [
        "//bench/peer:column_major",
        "//bench/peer:interface",
        "//platform:convert",
    ],
)

weft_test(
    name = "parts_test",
    srcs = [
        "baseline_test.cc",
        "input_test.cc",
        "library_test.cc",
        "reference_test.cc",
        "timing_test.cc",
    ],
    data = [
        "//bench:inference_shapes.csv",
        "//bench:shapes.csv",
    ],
    deps = [
        ":host_peer",
        "//bench/baseline:baselines",
        "//bench/check:reference",
        "//bench/input:csv",
        "//bench/input:parse",
        "//bench/input:shapes_file",
        "//bench/peer:lt",
        "//bench/timing:contest",
        "//platform:convert",
    ],
)

weft_test(
    name = "measure_test",
    srcs = [
        "choices_test.cc",
        "measure_test.cc",
        "tuner_test.cc",
    ],
    data = [
        "//bench:inference_shapes.csv",
        "//bench:shapes.csv",
        "//bench/bundle:small_inference_shapes.csv",
    ],
    deps = [
        ":host_peer",
        "//bench:ceilings_text",
        "//bench:measure",
        "//bench:tuner",
        "//bench/input:csv",
        "//bench/input:shapes_file",
        "//bench/report:columns",
        "//bench/report:table",
        "//matmul:simulator",
        "//matmul/kernels:entry",
    ],
)

weft_binary(
    name = "faulty_matmul",
    testonly = True,
    srcs = ["idle_kernel.cc"],
    deps = [
        "//bench:main",
        "//matmul/global:arguments",
        "//matmul/kernels:entry",
    ],
)

sh_test(
    name = "command_test",
    size = "small",
    timeout = "moderate",
    srcs = ["command_test.sh"],
    data = [
        "expect.sh",
        ":faulty_matmul",
        "//bench:host_cost",
        "//bench:matmul",
        "//bench/bundle:small_inference_shapes.csv",
    ],
)

sh_test(
    name = "bundle_test",
    size = "small",
    timeout = "moderate",
    srcs = ["bundle_test.sh"],
    data = [
        "expect.sh",
        "//bench:bundle",
    ],
)

sh_test(
    name = "summarize_test",
    size = "small",
    srcs = ["summarize_test.sh"],
    data = [
        "expect.sh",
        "//bench:matmul",
        "//bench/report:summarize.py",
    ],
)
