"""Declares families of kernels."""

load("@rules_cc//cc:defs.bzl", "cc_library")
load("//third_party:kernel.bzl", "weft_kernel")

HALF = ["Bf16", "F16"]
EVERY_TYPE = HALF + ["Tf32", "float", "double", "int8_t"]

def family(name, types, blueprints = [], src = None, **kwargs):
    """A `weft_kernel` of `src` or `<name>.cc`, compiled for each type as WEFT_INPUT."""
    weft_kernel(
        name = name,
        src = src or name + ".cc",
        variants = {type.lower(): ["WEFT_INPUT=" + type] for type in types},
        deps = [":catalogue"] + [":%s_blueprints" % header for header in blueprints],
        **kwargs
    )

def family_group(name, families, **kwargs):
    """Declares the three targets of a `weft_kernel` for several at once."""
    cc_library(name = name, deps = families, **kwargs)
    cc_library(name = name + "_sim", deps = [family + "_sim" for family in families], **kwargs)
    native.filegroup(name = name + "_machine_code", srcs = [family + "_machine_code" for family in families], **kwargs)
