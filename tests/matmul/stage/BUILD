load("//third_party:cc.bzl", "weft_test")

weft_test(
    name = "stage_test",
    deps = [
        "//matmul/stage:partition",
        "//matmul/tile",
        "//platform:architecture",
    ],
)
