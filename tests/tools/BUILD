load("@rules_shell//shell:sh_test.bzl", "sh_test")

sh_test(
    name = "launcher_test",
    size = "small",
    srcs = ["launcher_test.sh"],
    data = [
        "mock_machine.sh",
        "//:bazelw",
        "//third_party:packages.txt",
    ],
)
