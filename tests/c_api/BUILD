load("//third_party:cc.bzl", "weft_test")

weft_test(
    name = "c_api_test",
    deps = [
        "//c_api",
        "//c_api:boundary",
        "//matmul/kernels:passes_sim",
        "//matmul/kernels:portable_sim",
        "//platform:convert",
    ],
)
