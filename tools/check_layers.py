#!/usr/bin/env python3
"""Fails if a target depends on a layer above or beside its own.

The layers are public, so visibility cannot say this. Every branch of a select
is read, and nothing is built.
"""

import json
import pathlib
import re
import subprocess
import sys
from collections.abc import Iterator
from typing import Any

ROOT = pathlib.Path(__file__).resolve().parent.parent

# Each layer, with those right below it.
BELOW: dict[str, list[str]] = {
    "c_api": ["api"],
    "api": ["launch", "weights"],
    "weights": ["global"],
    "launch": ["kernels", "runtime"],
    "kernels": ["global", "quantize"],
    "quantize": ["global"],
    "global": ["stage"],
    "stage": ["tile"],
    "tile": ["platform"],
    "runtime": ["platform"],
    "platform": [],
}

# Single targets that a layer may use from one that is not below it.
BORROWED = {"weights": ["//matmul:problem", "//runtime:status"]}

# Targets in another layer than their folder: the public types that the planner
# reads, the header of the weights, and the quantizer's host side.
ELSEWHERE = {
    "//matmul:problem": "launch",
    "//matmul:tuning": "launch",
    "//matmul:weights": "weights",
    "//matmul/quantize:job": "launch",
    "//matmul/quantize:tiling": "launch",
}

BACK_END = r"platform/(amd|hip|nvidia|sim)\b"
ADDED_BY_WEFT_KERNEL = r"//platform/((amd|nvidia):target|sim:\w+_target|hip:toolkit)"


def layer_of(label: str) -> str:
    top, inner, *_ = re.split("[/:]", label.removeprefix("//"))
    if top != "matmul":
        return top
    if label in ELSEWHERE:
        return ELSEWHERE[label]
    return inner if inner in BELOW and label.startswith("//matmul/") else "api"


def reaches(upper: str, lower: str) -> bool:
    return upper == lower or any(reaches(layer, lower) for layer in BELOW[upper])


def macro_call(rule: dict[str, Any]) -> tuple[str, ...]:
    """Where the rule was declared, with a name to tell a loop's calls apart."""
    names = [a.get("stringValue") for a in rule["attribute"] if a["name"] == "generator_name"]
    return rule["location"], *names


def violations(rule: dict[str, Any], is_kernel: bool) -> Iterator[str]:
    layer = layer_of(rule["name"])
    may_name_a_vendor = layer in ["platform", "runtime"]
    for label in rule.get("ruleInput", []):
        if not label.startswith(("//", "@weft//")):
            continue
        label = label.removeprefix("@weft")
        path = ROOT / label.removeprefix("//").replace(":", "/")
        if path.is_file():
            text = path.read_text(errors="replace")
            if not may_name_a_vendor and re.search(f'#include "weft/{BACK_END}', text):
                yield f"{label} includes a back end's header"
        elif not reaches(layer, layer_of(label)) and label not in BORROWED.get(layer, []):
            yield f"{rule['name']} depends on {label}, which is not below {layer}"
        elif not may_name_a_vendor and re.match("//" + BACK_END, label):
            if not (is_kernel and re.fullmatch(ADDED_BY_WEFT_KERNEL, label)):
                yield f"{rule['name']} depends on the back end {label}"


def main() -> None:
    product = "//c_api/... + //matmul/... + //runtime/... + //platform/..."
    query = [str(ROOT / "bazelw"), "query", "--output=streamed_jsonproto", "--noimplicit_deps"]
    lines = subprocess.check_output([*query, "--noshow_progress", product], cwd=ROOT, text=True)
    rules = [json.loads(line)["rule"] for line in lines.splitlines()]
    kernels = {macro_call(rule) for rule in rules if rule["ruleClass"] == "gpu_object"}
    found = {text for rule in rules for text in violations(rule, macro_call(rule) in kernels)}
    if found:
        sys.exit("\n".join(sorted(found)))
    print(f"{len(rules)} targets keep the order of the layers.")


if __name__ == "__main__":
    main()
