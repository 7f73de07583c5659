# The script that drives the bundle, and the one that packs it.

package(default_visibility = ["//bench:users"])

exports_files(["pack.sh"])

filegroup(
    name = "driver",
    srcs = [
        "phases.sh",
        "run.sh",
        "sanitizer_shapes.csv",
        "steps.sh",
    ],
)
