load("//third_party:cc.bzl", "weft_test")

weft_test(
    name = "convert_test",
    deps = ["//platform:convert"],
)
