#!/usr/bin/env python3
"""Writes compile_commands.json, for clangd and clang-tidy, with no C++ build.

It covers the default configuration, and then the sources that only the named
ones build, as in `tools/compile_commands.py rocm`. A kernel source appears
once, as one of its simulator builds.
"""

import itertools
import json
import pathlib
import subprocess
import sys

ROOT = pathlib.Path(__file__).resolve().parent.parent

# The simulator builds that stand for a kernel source, best first.
PREFERRED = ["-DWEFT_TARGET=Sm90", "-DWEFT_TARGET=Gfx942"]


def bazel(command: str, *arguments: str) -> str:
    """Returns what Bazel prints, and stops with its messages if it fails."""
    result = subprocess.run(
        [ROOT / "bazelw", command, *arguments],
        cwd=ROOT,
        text=True,
        capture_output=True,
        check=False,
    )
    if result.returncode:
        sys.exit(result.stderr)
    return result.stdout


def include_flags(output_base: pathlib.Path) -> list[str]:
    """Makes `weft/...` name the checkout's headers, and the generated ones."""
    generated = bazel("query", r'filter("\.(h|inc|cc)$", kind("generated file", //...))').split()
    if generated:
        bazel("build", *generated)
    built = pathlib.Path(bazel("info", "bazel-bin").strip())
    flags = []
    for name, tree in [("source", ROOT), ("generated", built)]:
        link = output_base / "compile_commands" / name / "weft"
        link.parent.mkdir(parents=True, exist_ok=True)
        link.unlink(missing_ok=True)
        link.symlink_to(tree)
        flags.append(f"-I{link.parent}")
    return flags


def portable_flags(arguments: list[str], output_base: pathlib.Path) -> list[str]:
    """Keeps the flags that decide what a source means, and drops GCC's own."""
    flags = []
    for flag, value in itertools.pairwise(arguments):
        if flag.startswith(("-D", "-U", "-std=")):
            flags.append(flag)
        elif flag in ("-isystem", "-iquote") and value.startswith("external/"):
            flags += ["-isystem", str(output_base / value)]
    return flags


def library_flag(compiler: str) -> str:
    """Gives clang the C++ library of the GCC that builds, which need not be the system's."""
    libgcc = subprocess.check_output([compiler, "-print-libgcc-file-name"], text=True)
    return f"--gcc-install-dir={pathlib.Path(libgcc.strip()).resolve().parent}"


def compile_commands(*options: str) -> list[list[str]]:
    graph = bazel(
        "aquery", *options, "--output=jsonproto", "--noinclude_artifacts", 'mnemonic("CppCompile", //...)'
    )
    return sorted(
        (action["arguments"] for action in json.loads(graph)["actions"]),
        key=lambda command: ([flag not in command for flag in PREFERRED], command),
    )


def main(configurations: list[str]) -> None:
    output_base = pathlib.Path(bazel("info", "output_base").strip())
    includes = include_flags(output_base)
    commands = compile_commands()
    includes.append(library_flag(commands[0][0]))
    for configuration in configurations:
        commands += compile_commands(f"--config={configuration}")
    entries: dict[str, dict[str, object]] = {}
    for command in commands:
        source = command[command.index("-c") + 1]
        arguments = ["clang++", *portable_flags(command, output_base), *includes, "-c", source]
        entries.setdefault(source, {"directory": str(ROOT), "file": source, "arguments": arguments})
    (ROOT / "compile_commands.json").write_text(json.dumps(list(entries.values()), indent=1) + "\n")


if __name__ == "__main__":
    main(sys.argv[1:])
