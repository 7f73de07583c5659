"""Lists the symbols that a kernel source defines both for a GPU and for its simulator."""

load("@rules_cc//cc:defs.bzl", "cc_library")
load("//third_party:gpu_object.bzl", "gpu_object")

_ARCHITECTURES = {"amd": "gfx942", "nvidia": "sm90"}

_INTERSECT = """
export LC_ALL=C
for objects in '$(locations %s)' '$(locations %s)'; do
  $(NM) --defined-only --extern-only --demangle $$objects | cut -s -d ' ' -f 3- | sort -u
done | sort | uniq -d >$@
"""

def shared_symbols(name, src, deps = []):
    """Compiles the host code of `src` unoptimised, so that nothing is inlined away.

    Args:
      name: the list, with one demangled symbol a line. A build with no GPU has none.
      src: a source as `weft_kernel` takes it.
      deps: header libraries that `src` includes.
    """
    for vendor, architecture in _ARCHITECTURES.items():
        stem = "%s_%s" % (name, vendor)
        target = ["WEFT_TARGET=" + architecture.capitalize()]
        gpu_object(
            name = stem + "_gpu",
            src = src,
            architecture = architecture,
            defines = target,
            optimise_host = False,
            tags = ["manual"],
            deps = deps + ["//platform:target", "//platform/%s:target" % vendor],
        )
        cc_library(
            name = stem + "_sim",
            srcs = [src],
            copts = ["-O0"],
            linkstatic = True,
            local_defines = target + ["WEFT_SIMULATE_" + vendor.upper()],
            tags = ["manual"],
            deps = deps + ["//platform:target", "//platform/sim:%s_target" % vendor],
        )
        native.genrule(
            name = stem,
            srcs = [stem + "_gpu", stem + "_sim"],
            outs = [stem + ".symbols"],
            cmd = _INTERSECT % (stem + "_gpu", stem + "_sim"),
            tags = ["manual"],
            toolchains = ["@bazel_tools//tools/cpp:current_cc_toolchain"],
        )
    native.filegroup(
        name = name,
        srcs = select({
            "//platform:gpu_cuda": [name + "_nvidia"],
            "//platform:gpu_none": [],
            "//platform:gpu_rocm": [name + "_amd"],
        }),
    )
