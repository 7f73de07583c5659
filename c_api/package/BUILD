# The archive for people without Bazel.

FILES = [
    "//c_api:libweft.so",
    "//c_api:weft.h",
    "weft.pc",
    "weft-config.cmake",
]

genrule(
    name = "package",
    srcs = FILES,
    outs = ["weft.tar.gz"],
    cmd = "$(location pack.sh) $@ " + " ".join(["$(location %s)" % file for file in FILES]),
    tools = ["pack.sh"],
    visibility = ["//:__pkg__"],
)
