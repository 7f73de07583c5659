"""Build settings that choose the GPU vendor and the architectures."""

load("@bazel_skylib//lib:selects.bzl", "selects")
load("@bazel_skylib//rules:common_settings.bzl", "bool_flag", "string_flag")
load("@weft_cuda//:tools.bzl", "NVCC")
load("@weft_rocm//:tools.bzl", "CLANG")
load(":architectures.bzl", "ALL", "DEFAULT", "NVIDIA")

def _switch(name, setting, default):
    bool_flag(name = name, build_setting_default = default)
    native.config_setting(name = setting, flag_values = {name: "true"})

def build_settings(name):
    """Declares the flags, with `simulate_<architecture>` and `build_<architecture>` to select on.

    Args:
      name: the flag that names the vendor.
    """
    vendors = ["cuda", "rocm", "none"]
    string_flag(name = name, values = vendors, build_setting_default = "cuda" if NVCC else "rocm" if CLANG else "none")
    for vendor in vendors:
        native.config_setting(name = "%s_%s" % (name, vendor), flag_values = {name: vendor})
    _switch("full", "full_build", False)
    _switch("werror", "warnings_are_errors", False)
    for architecture in ALL:
        _switch(architecture, architecture + "_requested", architecture in DEFAULT)
        selects.config_setting_group(
            name = "simulate_" + architecture,
            match_any = [architecture + "_requested", "full_build"],
        )
        selects.config_setting_group(
            name = "build_" + architecture,
            match_all = ["simulate_" + architecture, name + ("_cuda" if architecture in NVIDIA else "_rocm")],
        )
