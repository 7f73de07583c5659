#!/usr/bin/env python3
"""Prints how many test cases passed, failed and were skipped in one Bazel run.

Reads the file that `--build_event_json_file` wrote, and the reports it names.
"""

import collections
import json
import sys
import urllib.parse
from typing import Any
from xml.etree import ElementTree


def outcome(case: ElementTree.Element) -> str:
    if case.find("failure") is not None or case.find("error") is not None:
        return "failed"
    if case.find("skipped") is not None or case.get("status") == "notrun":
        return "skipped"
    return "passed"


def count(result: dict[str, Any]) -> collections.Counter[str]:
    counts: collections.Counter[str] = collections.Counter()
    for output in result.get("testActionOutput", []):
        if output["name"] == "test.xml":
            path = urllib.parse.unquote(urllib.parse.urlparse(output["uri"]).path)
            counts.update(map(outcome, ElementTree.parse(path).iter("testcase")))
    # A binary can fail after it has reported every case as passed.
    if result["status"] != "PASSED":
        counts["failed"] = max(counts["failed"], 1)
    return counts


def main(path: str) -> None:
    with open(path, encoding="utf-8") as lines:
        results = [event["testResult"] for event in map(json.loads, lines) if "testResult" in event]
    total: collections.Counter[str] = sum(map(count, results), collections.Counter())
    print(total["passed"], total["failed"], total["skipped"])


if __name__ == "__main__":
    main(*sys.argv[1:])
