"""A test that a kernel source is refused with exactly one error, in given words."""

load("@rules_cc//cc:defs.bzl", "CcInfo", "cc_common")

_TOOLCHAIN = Label("@bazel_tools//tools/cpp:toolchain_type")

_CHECK = """#!/bin/sh
[ "$(grep -c 'error:' {log})" = 1 ] && grep 'error:' {log} | grep -qF "{message}" && exit
cat {log}
exit 1
"""

def _compile_failure_test_impl(ctx):
    host = ctx.toolchains[_TOOLCHAIN].cc
    context = cc_common.merge_cc_infos(cc_infos = [dep[CcInfo] for dep in ctx.attr.deps]).compilation_context
    log = ctx.actions.declare_file(ctx.label.name + ".log")
    flags = ["-std=c++23", "-fsyntax-only", ctx.file.src.path]
    flags += ["-I" + directory for directory in context.includes.to_list()]
    flags += ["-D" + define for define in ctx.attr.defines]
    ctx.actions.run_shell(
        command = 'log=$1; shift; LC_ALL=C "$@" >"$log" 2>&1 || true',
        arguments = [log.path, host.compiler_executable] + flags,
        inputs = depset([ctx.file.src], transitive = [context.headers, host.all_files]),
        outputs = [log],
        use_default_shell_env = True,
    )
    ctx.actions.write(ctx.outputs.executable, _CHECK.format(log = log.short_path, message = ctx.attr.message))
    return [DefaultInfo(runfiles = ctx.runfiles([log]))]

compile_failure_test = rule(
    implementation = _compile_failure_test_impl,
    test = True,
    attrs = {
        "defines": attr.string_list(),
        "deps": attr.label_list(providers = [CcInfo]),
        "message": attr.string(mandatory = True),
        "src": attr.label(allow_single_file = True, mandatory = True),
    },
    toolchains = [_TOOLCHAIN],
)
